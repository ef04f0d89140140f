"""Rows that are possible but unlikely. They are stored, with a warning."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from datetime import date
from math import log
from statistics import median
from typing import NamedTuple

from pipelines.readers.tables.findings import Candidate, counted
from pipelines.readers.tables.names import Names
from warehouse.catalog import Catalog
from warehouse.figures.wording import amount
from warehouse.records.assumed import Assumed, Driver
from warehouse.records.entered import ExchangeRate, MarketFigure, Price, Record, VendorFigure
from warehouse.records.fields import money_unit, period_span
from warehouse.records.grouping import grouped
from warehouse.records.periods import quarter_end, quarter_index
from warehouse.settle.describe import describe
from warehouse.settle.limits import ACTUALS
from warehouse.settle.vendors.settled import SettledVendor
from warehouse.stores.inputs import Inputs

# Well under a hundred, so that a slip of two places still shows in a line that grows fast.
_SUSPECT_RATIO = 20
_NEIGHBOURS_EACH_SIDE = 2
_FARTHEST_NEIGHBOUR = 8
_SHOWN_OF_A_SORT, _AGREEMENTS_SHOWN = 25, 2
AGREES = "agrees"
_DEARER_THAN_A_DOLLAR = ("EUR", "GBP", "CHF", "KWD", "BHD", "OMR", "JOD")
# A rate this close to another, or to one, may be either way up.
_USUAL_DRIFT = 1.1
_PERCENT_SCALE = "Percentages run from 0 to 100, so a quarter is 25, not 0.25."


class _Point(NamedTuple):
    series: Hashable
    quarter: int
    value: float
    """For one quarter, so that a year or a run rate can be set beside a quarter."""
    unit: str


class Warnings:
    """The first few of each sort in full, and a count of the rest."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._shown: dict[str, list[str]] = defaultdict(list)
        self._counts: Counter[str] = Counter()

    def add(self, sort: str, item: Candidate, message: str) -> None:
        self._counts[sort] += 1
        if self._counts[sort] <= (_AGREEMENTS_SHOWN if sort == AGREES else _SHOWN_OF_A_SORT):
            self._shown[sort].append(item.place.says(f"{describe(self._catalog, item.record)} {message}"))

    def lines(self) -> list[str]:
        lines = []
        for sort, shown in self._shown.items():
            rest = self._counts[sort] - len(shown)
            lines += [*shown, f"The same goes for {counted(rest, 'more row')}."] if rest else shown
        return lines


def add_cautions(
    inputs: Inputs, new: Sequence[Candidate], settled_vendors: dict[str, SettledVendor], warnings: Warnings
) -> None:
    sorts = {
        "outlier": _outliers(inputs, new, settled_vendors),
        "early": _too_early(inputs, new, settled_vendors),
        "inverted": _inverted_rates(inputs, new),
        "odd": _oddities(inputs, new),
    }
    for sort, flagged in sorts.items():
        for item, message in flagged:
            warnings.add(sort, item, message)


def _point(inputs: Inputs, row: Record) -> _Point | None:
    if isinstance(row, ExchangeRate):
        return _Point(row.currency, quarter_index(row.quarter), float(row.per_usd), "")
    if isinstance(row, Price):
        return _Point((row.part_kind, row.part.casefold()), 0, float(row.price_low_usd), "USD")
    if not isinstance(row, VendorFigure | MarketFigure) or row.measure.startswith("change"):
        return None
    if not (money := money_unit(row.unit)) or row.value <= 0:
        return None
    currency, value, span = money[0], float(row.value) * money[1], period_span(row.period)
    if isinstance(row, MarketFigure):
        return _Point(
            (row.market, row.subject, row.measure, currency), span.last, value / span.length, currency
        )
    metric = inputs.catalog.metrics.get(row.metric)
    quarters = 4 if row.measure == "run_rate" else 1 if metric and metric.kind == "balance" else span.length
    return _Point((row.vendor, row.metric, currency), span.last, value / quarters, currency)


def _known_points(
    inputs: Inputs, models: set[type[Record]], settled_vendors: dict[str, SettledVendor]
) -> Iterator[_Point]:
    for model in models:
        yield from filter(None, (_point(inputs, row.record) for row in inputs.of(model)))
    for vendor, settled in settled_vendors.items():
        for (metric, span), figure in settled.levels.items():
            if figure.value > 0 and span.length == 1 and figure.evidence == "filed":
                yield _Point((vendor, metric, figure.unit), span.last, figure.value, figure.unit)


def _outliers(
    inputs: Inputs, new: Sequence[Candidate], settled_vendors: dict[str, SettledVendor]
) -> Iterator[tuple[Candidate, str]]:
    offered = [(item, point) for item in new if (point := _point(inputs, item.record))]
    known = _by_series(_known_points(inputs, {type(item.record) for item, _ in offered}, settled_vendors))
    together = _by_series(point for _, point in offered)
    for item, point in offered:
        # What is stored is the better judge: a whole file may be in the wrong unit.
        ratio = _ratio(point, known.get(point.series, [])) or _ratio(point, together[point.series])
        if ratio and not 1 / _SUSPECT_RATIO < ratio < _SUSPECT_RATIO:
            size = f"{ratio:,.0f} times" if ratio > 1 else f"1/{1 / ratio:,.0f} of"
            usual = amount(point.value / ratio, point.unit)
            yield item, f"is about {size} its neighbours (around {usual}). Check the value and its unit."


def _by_series(points: Iterator[_Point]) -> dict[Hashable, list[tuple[int, float]]]:
    series: dict[Hashable, list[tuple[int, float]]] = defaultdict(list)
    for point in points:
        series[point.series].append((point.quarter, point.value))
    for values in series.values():
        values.sort()
    return series


def _ratio(point: _Point, series: list[tuple[int, float]]) -> float | None:
    """The point over the median of the values nearest to it in time."""
    if not series:
        return None
    own = point.quarter, point.value
    at = bisect_left(series, own)
    after = at + 1 if series[at : at + 1] == [own] else at
    near = series[max(0, at - _NEIGHBOURS_EACH_SIDE) : at] + series[after : after + _NEIGHBOURS_EACH_SIDE]
    values = [value for quarter, value in near if abs(quarter - point.quarter) <= _FARTHEST_NEIGHBOUR]
    if not values:
        return None
    if len(values) > 2:
        return point.value / median(values)
    # Where two neighbours differ widely, one of them is the outlier, and not this.
    return min((point.value / value for value in values), key=lambda ratio: max(ratio, 1 / ratio))


def _too_early(
    inputs: Inputs, new: Sequence[Candidate], settled_vendors: dict[str, SettledVendor]
) -> Iterator[tuple[Candidate, str]]:
    ends: dict[tuple[str | None, str], date] = {}
    for item in new:
        row = item.record
        if isinstance(row, VendorFigure) and row.basis in ACTUALS:
            if (row.vendor, row.period) not in ends:
                ends[row.vendor, row.period] = settled_vendors[row.vendor].calendar.expected_end(
                    period_span(row.period).last
                )
            end, remedy = row.period_end or ends[row.vendor, row.period], "basis to guidance"
        elif isinstance(row, MarketFigure) and not row.is_forecast:
            end, remedy = quarter_end(period_span(row.period).last), "is_forecast to true"
        else:
            continue
        if end > inputs.today:
            yield (
                item,
                f"is an actual for a period that has not ended (it ends {end}). For a forecast, "
                f"set {remedy}.",
            )


def _inverted_rates(inputs: Inputs, new: Sequence[Candidate]) -> Iterator[tuple[Candidate, str]]:
    known = grouped((row.record for row in inputs.of(ExchangeRate)), lambda rate: rate.currency)
    for item in new:
        if isinstance(row := item.record, ExchangeRate) and _looks_inverted(row, known[row.currency]):
            meant = f"{1 / float(row.per_usd):,.5g}"
            yield item, f"looks upside down. Give what one US dollar buys in {row.currency}: perhaps {meant}."


def _looks_inverted(row: ExchangeRate, known: list[ExchangeRate]) -> bool:
    rate = float(row.per_usd)
    if not known:
        return rate > _USUAL_DRIFT if row.currency in _DEARER_THAN_A_DOLLAR else rate < 1 / _USUAL_DRIFT
    usual = median(float(other.per_usd) for other in known)
    as_given, inverted = abs(log(rate / usual)), abs(log(rate * usual))
    return inverted < as_given and as_given > log(_USUAL_DRIFT)


def _oddities(inputs: Inputs, new: Sequence[Candidate]) -> Iterator[tuple[Candidate, str]]:
    catalog, names = inputs.catalog, Names(inputs.catalog)
    for item in new:
        row = item.record
        if isinstance(row, Assumed | Driver) and 0 < row.high_pct <= 1:
            yield item, f"is 1% or less. {_PERCENT_SCALE}"
        elif (
            isinstance(row, VendorFigure | MarketFigure) and row.unit == "percent" and 0 < abs(row.value) < 1
        ):
            yield item, f"is under 1%. {_PERCENT_SCALE}"
        elif isinstance(row, VendorFigure):
            money, currency = money_unit(row.unit), catalog.vendors[row.vendor].currency
            if money and money[0] != currency:
                yield item, f"is in {money[0]}, but {catalog.label(row.vendor)} reports in {currency}."
            elif row.measure == "share" and row.value > 100:
                yield item, "is a share of more than 100%."
        elif isinstance(row, MarketFigure):
            if (owner := catalog.markets[row.market].publisher) != row.publisher:
                yield (
                    item,
                    f"is from {catalog.label(row.publisher)}, but that market is {catalog.label(owner)}'s.",
                )
            elif not all(map(names.is_known_subject, row.subject.split("+"))):
                yield item, "has a subject that is not in the catalog. It is kept under that name."
