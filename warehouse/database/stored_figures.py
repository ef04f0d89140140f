"""Figures read back from the warehouse, each with its whole tree."""

from difflib import get_close_matches
from pathlib import Path

import duckdb

from warehouse.database.query import column_names, connect, fetch, sql_text
from warehouse.errors import InputError
from warehouse.figures.figure import Figure, Interval

_TREES = """
WITH RECURSIVE links AS MATERIALIZED (SELECT figure_id, inputs FROM raw.figures WHERE inputs IS NOT NULL),
tree(figure_id) AS (
    SELECT figure_id FROM raw.figures WHERE {roots}
    UNION SELECT unnest(string_split(inputs, chr(10))) FROM links SEMI JOIN tree USING (figure_id)
)
FROM raw.figures SEMI JOIN tree USING (figure_id)
"""


class StoredFigures:
    """Every figure, or the trees of those that meet the SQL condition `roots`. It outlives its connection."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, roots: str | None = None) -> None:
        result = connection.execute(_TREES.format(roots=roots) if roots else "FROM raw.figures")
        self._columns = column_names(result)
        # A page shows few of them, so each stays a plain row, ID first, until it is asked for.
        self._rows = {row[0]: row for row in result.fetchall()}
        self._made: dict[str, Figure] = {}

    def __contains__(self, figure_id: object) -> bool:
        return figure_id in self._rows

    def __getitem__(self, figure_id: str) -> Figure:
        if figure_id not in self._made:
            row = dict(zip(self._columns, self._rows[figure_id], strict=True))
            interval = Interval(row.pop("value"), row.pop("low"), row.pop("high"))
            inputs = tuple(self[input_id] for input_id in (row.pop("inputs") or "").splitlines())
            # Trees are walked by identity, so of two threads' copies the first must stand.
            self._made.setdefault(figure_id, Figure(interval=interval, inputs=inputs, **row))
        return self._made[figure_id]


def load_figure(path: Path, figure_id: str) -> Figure:
    with connect(path) as connection:
        if figure_id in (tree := StoredFigures(connection, f"figure_id = {sql_text(figure_id)}")):
            return tree[figure_id]
        known = [row["figure_id"] for row in fetch(connection, "SELECT figure_id FROM figures")]
    hint = "".join(f" Did you mean {near}?" for near in get_close_matches(figure_id, known, 1, 0.85))
    raise InputError(f"No figure has the ID {figure_id!r}.{hint} The IDs are in each view's figure_id.")
