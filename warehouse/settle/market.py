"""Research firms' statements as figures. A restated one keeps every version, and one is current."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from warehouse.catalog import Catalog
from warehouse.database.tables import Table
from warehouse.figures.figure import EVIDENCE_GRADES, Figure, Interval, combine
from warehouse.records.entered import MarketFigure
from warehouse.records.periods import Span
from warehouse.records.provenance import Sourced
from warehouse.settle.hedges import stated_figure, stated_range
from warehouse.settle.succession import adds_nothing, entered_alike
from warehouse.stores.inputs import Inputs


@dataclass(frozen=True, slots=True)
class MarketStatement:
    record: MarketFigure
    figure: Figure
    """Money in whole units; growth, a multiple included, in percent."""
    is_current: bool

    @property
    def span(self) -> Span:
        return Span.parse(self.record.period)


class _Reading(NamedTuple):
    low: float
    high: float
    is_current: bool
    first_quarter: int
    last_quarter: int
    subject_name: str
    figure: Figure


def subject_name(catalog: Catalog, subject: str) -> str:
    """`celestica+nvidia` is "Celestica + NVIDIA", and `800g` is "800G"."""
    return " + ".join(
        part.upper() if part[:1].isdigit() else catalog.label(part) for part in subject.split("+")
    )


def market_key(row: MarketFigure) -> tuple[object, ...]:
    """Statements with one key are versions of one figure."""
    return (
        row.publisher,
        row.market,
        *sorted(row.subject.split("+")),
        row.measure,
        row.period,
        row.is_forecast,
    )


def settle_market(inputs: Inputs) -> list[MarketStatement]:
    versions: dict[tuple[object, ...], dict[str, tuple[Sourced[MarketFigure], Figure]]] = defaultdict(dict)
    # Identical rows are one version, and an override among them speaks for it.
    for sourced in sorted(inputs.of(MarketFigure), key=lambda row: row.override):
        row = sourced.record
        subject, market = subject_name(inputs.catalog, row.subject), inputs.catalog.label(row.market)
        label = f"{market}: {subject}, {inputs.catalog.noun(row.measure)}, {row.period}"
        figure = stated_figure(inputs.catalog.hedges, row, label)
        versions[market_key(row)][figure.figure_id] = sourced, figure
    statements = []
    for group in versions.values():
        (_, current), *later = sorted(
            group.values(), key=lambda version: (_strength(version[0]), version[1].figure_id)
        )
        for sourced, figure in later:
            if sourced.override or not adds_nothing(figure, current):
                current = figure
        statements += [
            MarketStatement(sourced.record, figure, figure is current) for sourced, figure in group.values()
        ]
    return sorted(statements, key=lambda statement: statement.figure.figure_id)


def contenders(versions: Sequence[Sourced[MarketFigure]]) -> tuple[Sourced[MarketFigure], ...]:
    """Those of one figure's versions that can be current."""
    return (max(versions, key=_strength),) if entered_alike(versions) else tuple(versions)


def _strength(sourced: Sourced[MarketFigure]) -> tuple[object, ...]:
    # A publisher restates itself, so its later word wins; a row with no date is not known to be later.
    dated = sourced.record.published_on is not None
    grade = -EVIDENCE_GRADES.index(sourced.record.evidence)
    return sourced.override, dated, sourced.public_from, sourced.sequence, grade


def market_tables(catalog: Catalog, statements: list[MarketStatement]) -> list[Table]:
    readings = []
    for item in statements:
        _, low, high = stated_range(catalog.hedges, item.record)
        name = subject_name(catalog, item.record.subject)
        readings.append(_Reading(low, high, item.is_current, *item.span, name, item.figure))
    return [
        Table("market_statements", MarketFigure, [item.record for item in statements]),
        Table("market_readings", _Reading, readings),
    ]


class _Share(NamedTuple):
    publisher: str
    market: str
    period: str
    fabric: str
    first_quarter: int
    last_quarter: int
    figure: Figure


def fabric_share_tables(catalog: Catalog, market: list[MarketStatement]) -> list[Table]:
    pairs = catalog.section("two_fabric_markets", dict[str, tuple[str, str]])
    stated = {
        (row.publisher, row.market, row.period, row.subject): item
        for item in market
        if item.is_current and (row := item.record).measure == "share"
        if row.subject in catalog.fabrics and not row.is_forecast
    }
    shares = [_Share(*key, *item.span, item.figure) for key, item in stated.items()]
    for (publisher, name, period, fabric), item in stated.items():
        pair = pairs.get(name, ())
        for other in pair if fabric in pair else ():
            if (publisher, name, period, other) not in stated:
                shares.append(_Share(publisher, name, period, other, *item.span, _rest(catalog, item, other)))
    return [Table("fabric_shares", _Share, shares)]


def _rest(catalog: Catalog, item: MarketStatement, fabric: str) -> Figure:
    row = item.record
    return combine(
        f"share.{row.publisher}.{row.market}.{fabric}.{row.period}",
        f"{catalog.label(row.market)}: {catalog.label(fabric)}, share, {row.period}",
        Interval.point(100).minus(item.figure.interval),
        "percent",
        "derived",
        f"100% − {catalog.label(row.subject)}'s share",
        [item.figure],
        "The publisher did not state this. It follows if the two fabrics are the whole market.",
    )
