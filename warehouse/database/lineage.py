"""Every figure's tree, as tables."""

from collections.abc import Callable
from io import BytesIO
from itertools import islice

from warehouse.database.tables import StagedFigure, Table
from warehouse.errors import FabricscopeError
from warehouse.figures.figure import Figure, walk
from warehouse.home.cache import Cache
from warehouse.records.frozen import frozen


@frozen()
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
    quote: str | None
    is_edited: bool
    likely_low: float | None
    likely_high: float | None


@frozen()
class _Edge:
    figure_id: str
    position: int
    input_id: str


def reuse_tables(cache: Cache, function: Callable[..., list[Table]], *arguments: object) -> list[Table]:
    """`Cache.reuse` for a function that gives tables. They are kept staged, which is far quicker to load."""
    return cache.reuse(_stage, function, *arguments) if cache.folder else function(*arguments)


def _stage(function: Callable[..., list[Table]], *arguments: object) -> list[Table]:
    tables = function(*arguments)
    figures = _figures(tables)
    rows, edges = (BytesIO(table.lines()) for table in (Table("figures", _Node, figures), _edges(figures)))
    trees = {
        figure.figure_id: StagedFigure(
            tuple(figure.interval), row, b"".join(islice(edges, len(figure.inputs)))
        )
        for figure, row in zip(figures, rows, strict=True)
    }
    first, *rest = [Table(table.name, table.row_type, (), [table.lines()]) for table in tables]
    return [first._replace(staged_figures=trees), *rest]


def lineage_tables(tables: list[Table]) -> list[Table]:
    figures, staged = _figures(tables), dict[str, StagedFigure]()
    for table in tables:
        for figure_id, tree in (table.staged_figures or {}).items():
            _require_same(figure_id, tree, staged.setdefault(figure_id, tree))
    for figure in figures:
        _require_same(figure.figure_id, figure, staged.pop(figure.figure_id, figure))
    # A figure has every field of a node, so it serves as the row.
    return [
        Table("figures", _Node, figures, [tree.row for tree in staged.values()]),
        _edges(figures)._replace(staged=[tree.input_rows for tree in staged.values()]),
    ]


def _figures(tables: list[Table]) -> list[Figure]:
    figures: dict[str, Figure] = {}
    for figure in walk(root for table in tables for root in table.figures()):
        _require_same(figure.figure_id, figure, figures.setdefault(figure.figure_id, figure))
    return [figures[figure_id] for figure_id in sorted(figures)]


def _require_same(figure_id: str, one: Figure | StagedFigure, other: Figure | StagedFigure) -> None:
    if one.interval != other.interval:
        raise FabricscopeError(f"Two different figures have the ID {figure_id}; nothing was published.")


def _edges(figures: list[Figure]) -> Table:
    edges = [
        _Edge(figure.figure_id, position, item.figure_id)
        for figure in figures
        for position, item in enumerate(figure.inputs, start=1)
    ]
    return Table("figure_inputs", _Edge, edges)
