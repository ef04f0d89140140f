from collections.abc import Callable
from typing import Annotated, Any, Literal

import typer

from pipelines.commands._money import amounts, chosen_quarter, say_if_out_of_date, say_provisional
from pipelines.commands._options import QuarterOption
from pipelines.console import Format, FormatOption, print_rows, say
from pipelines.load.rebuild import ensure_warehouse
from warehouse.figures.wording import amount
from warehouse.home.folder import Home

app = typer.Typer()
MoneyView = Literal["spend", "map", "totals", "kept", "gross-profit", "exposure"]

# Each view's title, its rows, and the columns that lead its table.
_VIEWS: dict[MoneyView, tuple[str, str, tuple[str, ...]]] = {
    "spend": ("Buyer spend", "(FROM who_gets_paid WHERE tier = 'direct')", ("fabric", "vendor", "line")),
    "map": ("Buyer spend by fabric, layer and seller", "money_map", ("fabric", "layer", "seller")),
    "totals": ("Buyer spend by fabric", "fabric_totals", ("fabric",)),
    "kept": ("Who keeps it, after paying suppliers", "who_keeps_it", ("fabric", "keeper")),
    "gross-profit": (
        "Gross profit on each vendor's own line, at its company-wide margin",
        "line_gross_profit",
        ("tier", "vendor", "line", "company_margin_pct", "margin_period"),
    ),
    "exposure": (
        "Exposure by layer (it has no total)",
        "exposure",
        ("layer_group", "vendor", "line", "fabric"),
    ),
}


@app.command()
def paid(
    quarter: QuarterOption = None,
    view: Annotated[
        MoneyView, typer.Option(help="Which view of the money. They are never added together.")
    ] = "spend",
    style: FormatOption = Format.TABLE,
) -> None:
    """Print who gets paid per fabric, with ranges."""
    from warehouse.database.labels import stored_labels
    from warehouse.database.query import connect, fetch
    from warehouse.money.coverage import left_out, slugs

    with connect(ensure_warehouse(Home.open())) as connection:
        state = chosen_quarter(connection, quarter)
        say_if_out_of_date(connection)
        chosen = state["quarter"]
        needed: list[MoneyView] = [view, "totals", "exposure"]
        rows, totals, lines = (fetch(connection, _query(shown), [chosen]) for shown in needed)
        name = stored_labels(connection)
        edited = {
            row["figure_id"] for row in fetch(connection, "SELECT figure_id FROM figures WHERE is_edited")
        }

    say(f"{_VIEWS[view][0]}, {chosen}")
    if style is not Format.TABLE:
        print_rows(rows, style)
    else:
        print_rows([_readable(row, view, name, edited) for row in rows], style)
        if view == "spend":
            print()
            print_rows([_readable(row, "totals", name, edited) for row in totals], style)
    say_provisional(state)
    if unconverted := sorted({name(row["vendor"]) for row in lines if row["is_unconverted"]}):
        say(f"Unconverted, for want of an exchange rate for {chosen}: {', '.join(unconverted)}.")
    if view in ("spend", "map", "totals", "kept"):
        say(left_out(totals, name))
    elif missing := slugs(state["missing_upstream"]):
        say(f"Missing, for want of a base in {chosen}: {', '.join(map(name, missing))}.")


def _query(view: MoneyView) -> str:
    _, source, (group, *_) = _VIEWS[view]
    largest_first = f"sum(mid_usd) OVER (PARTITION BY {group}) DESC, {group}, mid_usd DESC, figure_id"
    return f"FROM {source} WHERE quarter = ? ORDER BY {largest_first}"


def _readable(
    row: dict[str, Any], view: MoneyView, name: Callable[[str], str], edited: set[str]
) -> dict[str, object]:
    cells: dict[str, object] = {}
    for column in _VIEWS[view][2]:
        is_share, cell = column.endswith("_pct"), row[column]
        cells[column.removesuffix("_pct")] = amount(cell, "percent") if is_share else name(cell or "")
    marked = row | {"is_edited": row["figure_id"] in edited}
    return cells | amounts(marked, "total" if view == "totals" else "mid")
