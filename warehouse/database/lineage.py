"""Every figure's tree, as tables."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from warehouse.database.query import connect, fetch, sql_text
from warehouse.database.tables import Table
from warehouse.errors import FabricscopeError, InputError
from warehouse.figures.figure import Figure, Interval, walk


@dataclass(frozen=True, slots=True)
class _Node:
    figure_id: str
    label: str
    value: float
    low: float
    high: float
    unit: str
    status: str
    evidence: str | None
    hedged: bool
    formula: str
    words: str | None
    source: str | None
    source_url: str | None
    published_on: str | None
    note: str | None


@dataclass(frozen=True, slots=True)
class _Edge:
    figure_id: str
    position: int
    input_id: str


def lineage_tables(roots: Iterable[Figure]) -> list[Table]:
    figures: dict[str, Figure] = {}
    for figure in walk(roots):
        if figures.setdefault(figure.figure_id, figure).interval != figure.interval:
            raise FabricscopeError(
                f"Two different figures have the ID {figure.figure_id}; nothing was published."
            )
    ordered = [figures[figure_id] for figure_id in sorted(figures)]
    edges = [
        _Edge(figure.figure_id, position, item.figure_id)
        for figure in ordered
        for position, item in enumerate(figure.inputs, start=1)
    ]
    # A figure has every field of a node, so it serves as the row.
    return [Table("figures", _Node, ordered), Table("figure_inputs", _Edge, edges)]


_TREE = """
WITH RECURSIVE tree(figure_id) AS (
    SELECT {root}
    UNION
    SELECT input_id FROM raw.figure_inputs JOIN tree USING (figure_id)
)
SELECT figures.*, (
    SELECT list(input_id ORDER BY position) FROM raw.figure_inputs WHERE figure_id = figures.figure_id
) AS input_ids
FROM figures JOIN tree USING (figure_id)
"""


def load_figure(path: Path, figure_id: str) -> Figure:
    with connect(path) as connection:
        rows = {row["figure_id"]: row for row in fetch(connection, _TREE.format(root=sql_text(figure_id)))}
        if not rows:
            known = [row["figure_id"] for row in fetch(connection, "SELECT figure_id FROM figures")]
            hint = "".join(f" Did you mean {near}?" for near in get_close_matches(figure_id, known, 1, 0.85))
            raise InputError(
                f"No figure has the ID {figure_id!r}.{hint} The IDs are in each view's figure_id."
            )

    @cache
    def node(node_id: str) -> Figure:
        row = dict(rows[node_id])
        interval = Interval(row.pop("value"), row.pop("low"), row.pop("high"))
        inputs = tuple(map(node, row.pop("input_ids") or ()))
        return Figure(interval=interval, inputs=inputs, **row)

    return node(figure_id)
