from collections.abc import Callable

import typer

from pipelines.commands._money import Row, amounts, chosen_quarter, say_if_out_of_date, say_provisional
from pipelines.commands._options import QuarterOption
from pipelines.console import Format, FormatOption, print_rows, say
from pipelines.load.rebuild import ensure_warehouse
from warehouse.figures.wording import amount
from warehouse.home.folder import Home

app = typer.Typer()
_SELLERS = """
FROM switch_market WHERE quarter = ?
ORDER BY sum(mid_usd) OVER (PARTITION BY fabric) DESC, fabric, rank NULLS LAST, seller
"""
_TOTALS = "FROM switch_totals WHERE quarter = ? ORDER BY mid_usd DESC, fabric"
_SET_ASIDE = "FROM checks WHERE name = 'statement_holds' AND NOT passed ORDER BY quarter DESC, subject"


@app.command()
def market(quarter: QuarterOption = None, style: FormatOption = Format.TABLE) -> None:
    """Print scale-out switches by seller, like for like, with share and rank."""
    from warehouse.database.labels import stored_labels
    from warehouse.database.query import connect, fetch
    from warehouse.money.headline import places
    from warehouse.records.grouping import grouped

    with connect(ensure_warehouse(Home.open())) as connection:
        chosen = chosen_quarter(connection, quarter)
        say_if_out_of_date(connection)
        rows, totals = (fetch(connection, sql, [chosen["quarter"]]) for sql in (_SELLERS, _TOTALS))
        set_aside, name = fetch(connection, _SET_ASIDE), stored_labels(connection)

    say(f"Scale-out switches, {chosen['quarter']}")
    if style is Format.TABLE:
        by_fabric = grouped(rows, lambda row: row["fabric"])
        ranks = {fabric: places(sellers) for fabric, sellers in by_fabric.items()}
        print_rows([_seller(row, ranks[row["fabric"]].get(row["seller"]), name) for row in rows], style)
        print()
        print_rows([_total(row, name) for row in totals], style)
    else:
        print_rows(rows, style)
    say_provisional(chosen)
    for check in set_aside:
        say(check["detail"])
    say("The likely range rests on the assumed ranges. `fabricscope explain` names what moved a figure.")


def _seller(row: Row, rank: int | None, name: Callable[[str], str]) -> dict[str, object]:
    return {
        "fabric": name(row["fabric"]),
        "seller": name(row["seller"]),
        "rank": rank and f"{rank}{' (tied)' if row['is_tied'] else ''}",
        "of fabric": amount(row["fabric_share_pct"], "percent", 2),
        **amounts(row),
    }


def _total(row: Row, name: Callable[[str], str]) -> dict[str, object]:
    shares = {"share": row["share_pct"], "on the year": row["growth_yoy_pct"]}
    cells = {heading: amount(pct, "percent", 2) for heading, pct in shares.items()}
    return {"fabric": name(row["fabric"]), **cells, **amounts(row, "total")}
