"""Words to ranges, by the catalog's hedge table, and a stated record to its figure."""

from decimal import Decimal

from warehouse.catalog import Hedges
from warehouse.figures.figure import Figure, Interval
from warehouse.figures.wording import stated_share, stated_words
from warehouse.home.cache import digest
from warehouse.records.entered import MarketFigure, VendorFigure
from warehouse.records.fields import SCALES, Qualifier, money_unit

_NEVER_NEGATIVE = ("share", "port_share", "revenue", "cumulative_revenue", "ports", "run_rate")


def hedge_range(
    hedges: Hedges, qualifier: Qualifier, value: Decimal, value_high: Decimal | None = None, unit: str = ""
) -> Interval:
    """The range that the words allow, in the unit in which they were stated."""
    if value_high is not None:
        return Interval(float((value + value_high) / 2), float(value), float(value_high))
    size = abs(value)
    digit = Decimal(1).scaleb(int(value.as_tuple().exponent))
    if qualifier == "exact" and unit == "rank":
        low = high = size
    elif qualifier == "exact" and unit == "multiple" and digit >= 1:
        low, high = size * (1 - hedges.whole_multiple), size * (1 + hedges.whole_multiple)
    elif qualifier == "nearly":
        low, high = size * hedges.nearly, size
    elif qualifier == "more_than":
        low, high = size, max(size * hedges.more_than, size + digit)
    elif qualifier == "less_than":
        low, high = min(size * hedges.less_than, size - digit), size
    else:
        half = max(digit / 2, size * hedges.about if qualifier == "about" else 0)
        low, high = size - half, size + half
    if value < 0:
        low, high = -high, -low
    return Interval(float(value), float(low), float(high))


def stated_range(hedges: Hedges, row: VendorFigure | MarketFigure, *, signed: bool = True) -> Interval:
    """`hedge_range`, cut off where the measure must stop. A metric that is not `signed` stops at zero."""
    value, low, high = hedge_range(hedges, row.qualifier, row.value, row.value_high, row.unit)
    if row.unit == "rank":
        low = max(low, min(1.0, value))
    elif row.unit == "multiple" or row.measure in _NEVER_NEGATIVE or (row.measure == "level" and not signed):
        low = max(low, 0.0) if value >= 0 else low
    elif row.measure.startswith("growth") and value >= -100:
        low = max(low, -100.0)
    if row.measure.endswith("share") and value <= 100:
        high = min(high, 100.0)
    return Interval(value, low, high)


def stated_figure(
    hedges: Hedges, row: VendorFigure | MarketFigure, label: str, *, signed: bool = True
) -> Figure:
    """A statement as a leaf: money in whole units, and a multiple as growth in percent."""
    interval, unit = stated_range(hedges, row, signed=signed), row.unit
    if money := money_unit(unit):
        interval, unit = Interval(*(round(end * money[1], 4) for end in interval)), money[0]
    elif unit == "multiple":
        interval, unit = Interval(*(round(end * 100 - 100, 9) for end in interval)), "percent"
    elif unit.endswith("_ports"):
        interval, unit = interval.scaled(SCALES[unit.removesuffix("_ports")]), "ports"
    if row.measure.endswith("share") and row.unit == "percent":
        words = stated_share(row.qualifier, row.value, row.value_high, row.quote)
    else:
        words = stated_words(row.qualifier, row.value, row.value_high, row.unit)
    return Figure(
        f"stated.{digest(row.kind, row.model_dump_json(exclude_none=True))[:12]}",
        label,
        interval,
        unit,
        "reported",
        row.evidence,
        "as stated",
        words=words,
        source=row.source,
        source_url=row.source_url,
        published_on=row.published_on,
        note=row.note,
        hedged=row.qualifier != "exact",
        quote=row.quote,
    )
