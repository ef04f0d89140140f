from collections.abc import Callable
from typing import Annotated, Any, Literal

import typer

from pipelines.commands._options import QuarterOption, choose_quarter
from pipelines.console import Format, FormatOption, print_rows, say
from pipelines.load.rebuild import ensure_warehouse
from warehouse.figures.wording import amount
from warehouse.home.folder import Home

app = typer.Typer()
MoneyView = Literal["spend", "totals", "kept", "gross-profit", "exposure"]

# Each view's title, its rows, and the columns that lead its table.
_VIEWS: dict[MoneyView, tuple[str, str, tuple[str, ...]]] = {
    "spend": ("Buyer spend", "(FROM who_gets_paid WHERE tier = 'direct')", ("fabric", "vendor", "line")),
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
        quarters = {row["quarter"]: row for row in fetch(connection, "FROM paid_quarters ORDER BY quarter")}
        default = next((label for label, row in quarters.items() if row["is_default"]), None)
        chosen = choose_quarter(quarter, list(quarters), default)
        needed: list[MoneyView] = [view, "totals", "exposure"]
        rows, totals, lines = (fetch(connection, _query(shown), [chosen]) for shown in needed)
        name = stored_labels(connection)

    say(f"{_VIEWS[view][0]}, {chosen}")
    if style is not Format.TABLE:
        print_rows(rows, style)
    else:
        print_rows([_readable(row, view, name) for row in rows], style)
        if view == "spend":
            print()
            print_rows([_readable(row, "totals", name) for row in totals], style)
    if weak := quarters[chosen]["weak_bases"]:
        say(f"{'Provisional' if quarters[chosen]['is_provisional'] else 'Note'}: {weak}.")
    if unconverted := sorted({name(row["vendor"]) for row in lines if row["is_unconverted"]}):
        say(f"Unconverted, for want of an exchange rate for {chosen}: {', '.join(unconverted)}.")
    if view in ("spend", "totals", "kept"):
        say(left_out(totals, name))
    elif missing := slugs(quarters[chosen]["missing_upstream"]):
        say(f"Missing, for want of a base in {chosen}: {', '.join(map(name, missing))}.")


def _query(view: MoneyView) -> str:
    _, source, (group, *_) = _VIEWS[view]
    largest_first = f"sum(mid_usd) OVER (PARTITION BY {group}) DESC, {group}, mid_usd DESC, figure_id"
    return f"FROM {source} WHERE quarter = ? ORDER BY {largest_first}"


def _readable(row: dict[str, Any], view: MoneyView, name: Callable[[str], str]) -> dict[str, object]:
    cells: dict[str, object] = {}
    for column in _VIEWS[view][2]:
        is_share, cell = column.endswith("_pct"), row[column]
        cells[column.removesuffix("_pct")] = amount(cell, "percent") if is_share else name(cell or "")
    known = row["mid_usd"] is not None
    cells["total" if view == "totals" else "mid"] = (
        "unconverted" if row.get("is_unconverted") else amount(row["mid_usd"])
    )
    cells["range"] = f"{amount(row['low_usd'])} to {amount(row['high_usd'])}" if known else None
    return cells | {column: row[column] for column in ("status", "evidence", "figure_id")}
