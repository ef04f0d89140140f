"""Every figure's tree, as tables."""

from collections.abc import Iterable
from dataclasses import dataclass

from warehouse.database.tables import Table
from warehouse.errors import FabricscopeError
from warehouse.figures.figure import Figure, walk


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
