"""Every figure's tree, as a table."""

from collections.abc import Callable, Iterable, Iterator
from io import BytesIO

from warehouse.database.tables import Figures, Table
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
    inputs: Figures


def reuse_tables(cache: Cache, function: Callable[..., list[Table]], *arguments: object) -> list[Table]:
    """`Cache.reuse` for a function that gives tables. They are kept staged, which is far quicker to load."""
    return cache.reuse(_stage, function, *arguments) if cache.folder else function(*arguments)


def _stage(function: Callable[..., list[Table]], *arguments: object) -> list[Table]:
    tables = function(*arguments)
    figures = _figures(tables)
    rows = BytesIO(Table("figures", _Node, figures).lines())
    trees = {
        figure.figure_id: (tuple(figure.interval), row) for figure, row in zip(figures, rows, strict=True)
    }
    first, *rest = [Table(table.name, table.row_type, (), [table.lines()]) for table in tables]
    return [first._replace(staged_figures=trees), *rest]


def with_figures(batches: Iterable[list[Table]]) -> Iterator[list[Table]]:
    """Each batch, and a table of those of its figures that no earlier one had."""
    known: dict[str, tuple[float, ...]] = {}

    def is_new(figure_id: str, interval: tuple[float, ...]) -> bool:
        if (twin := known.get(figure_id)) is None:
            known[figure_id] = interval
        elif twin != interval:
            raise _clash(figure_id)
        return twin is None

    for tables in batches:
        # A figure has every field of a node, so it serves as the row.
        figures = [figure for figure in _figures(tables) if is_new(figure.figure_id, figure.interval)]
        trees = (tree for table in tables for tree in (table.staged_figures or {}).items())
        staged = [row for figure_id, (interval, row) in trees if is_new(figure_id, interval)]
        has_figures = any(table.figure_fields() for table in tables)
        yield [*tables, Table("figures", _Node, figures, staged)] if has_figures else tables


def _figures(tables: list[Table]) -> list[Figure]:
    figures: dict[str, Figure] = {}
    for figure in walk(root for table in tables for root in table.figures()):
        if figures.setdefault(figure.figure_id, figure).interval != figure.interval:
            raise _clash(figure.figure_id)
    return [figures[figure_id] for figure_id in sorted(figures)]


def _clash(figure_id: str) -> FabricscopeError:
    return FabricscopeError(f"Two different figures have the ID {figure_id}; nothing was published.")
