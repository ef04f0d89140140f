"""Whether the record is out of date: one rule and one sentence, for the commands, the pages and the brief."""

from collections.abc import Callable

from warehouse.database.query import Row
from warehouse.records.periods import quarter_index, quarter_of

_LATEST = "SELECT quarter, today FROM paid_quarters CROSS JOIN raw.today WHERE is_default"
_OLDEST_QUARTER = 2
"""Counted back from today's. Every seller has reported a quarter by the end of the next."""


def out_of_date(rows: Callable[[str], list[Row]]) -> str | None:
    """`rows` runs a query on the warehouse."""
    for row in rows(_LATEST):
        if quarter_of(row["today"]) - quarter_index(row["quarter"]) > _OLDEST_QUARTER:
            return f"Our record is out of date: we lack the main sellers' results after {row['quarter']}."
    return None
