"""What the commands on the money share: the quarter, amounts in words, and what is provisional or old."""

from typing import TYPE_CHECKING, Any

from pipelines.commands._options import choose_quarter
from pipelines.console import say
from warehouse.figures.wording import amount, footing

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

Row = dict[str, Any]


def chosen_quarter(connection: "DuckDBPyConnection", asked: str | None) -> Row:
    """Its row of `paid_quarters`."""
    from warehouse.database.query import fetch

    quarters = {row["quarter"]: row for row in fetch(connection, "FROM paid_quarters ORDER BY quarter")}
    default = next((label for label, row in quarters.items() if row["is_default"]), None)
    return quarters[choose_quarter(asked, list(quarters), default)]


def amounts(row: Row, heading: str = "mid") -> dict[str, object]:
    """From a row that has its figure's `is_edited`."""

    def span(low: str, high: str) -> str | None:
        return None if row[low] is None else f"{amount(row[low])} to {amount(row[high])}"

    likely = {"likely": span("likely_low_usd", "likely_high_usd")} if "likely_low_usd" in row else {}
    return {
        heading: "unconverted" if row.get("is_unconverted") else amount(row["mid_usd"]),
        **likely,
        "bounds": span("low_usd", "high_usd"),
        "rests on": row["status"] and footing(row["status"], row["evidence"], row["is_edited"]),
        "figure_id": row["figure_id"],
    }


def say_if_out_of_date(connection: "DuckDBPyConnection") -> None:
    from warehouse.database.query import fetch
    from warehouse.money.age import out_of_date

    if words := out_of_date(lambda sql: fetch(connection, sql)):
        say(f"{words} Run `fabricscope refresh`, or add them with `fabricscope ingest`.")


def say_provisional(quarter: Row) -> None:
    if quarter["weak_bases"]:
        say(f"Provisional: {quarter['weak_bases']}.")
