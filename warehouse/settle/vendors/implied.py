"""What the settled levels say about a statement's subject: to judge guidance, and to check stated rates."""

from functools import reduce

from warehouse.figures.figure import Figure, Interval, combine
from warehouse.records.periods import Span
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.routes import earlier_span
from warehouse.settle.vendors.settled import Key, SettledVendor, level_key


def what_followed(naming: Naming, settled: SettledVendor, key: Key) -> Figure | None:
    """The actual for something that was guided, once there is one."""
    if key.measure == "level":
        return _level(naming, settled, key.metric, key.span)
    if stated := settled.winners.get(key):
        return stated.figure
    return None if key.measure == "run_rate" else implied_rate(naming, settled, key)


def implied_rate(naming: Naming, settled: SettledVendor, key: Key) -> Figure | None:
    """The growth, change or share that two levels give."""
    base = (key.of, key.span) if key.of else (key.metric, earlier_span(key))
    now, other = _level(naming, settled, key.metric, key.span), _level(naming, settled, *base)
    if not (now and other and now.unit == other.unit):
        return None
    if not key.of and not settled.comparable(key.metric, base[1].last, key.span.last):
        return None
    terms = naming.term(key.metric, key.span), naming.term(*base)
    if key.measure.startswith("change"):
        interval, unit, formula = now.interval.minus(other.interval), now.unit, " − ".join(terms)
    elif ratio := now.interval.over(other.interval):
        interval, unit = ratio.scaled(100, 0 if key.of else -100), "percent"
        formula = " ÷ ".join(terms) + ("" if key.of else " − 1")
    else:
        return None
    figure_id = naming.figure_id(".".join(filter(None, key[:3])), key.span)
    return combine(figure_id, naming.key_label(key), interval, unit, "derived", formula, (now, other))


def _level(naming: Naming, settled: SettledVendor, metric: str, span: Span) -> Figure | None:
    """The settled level, or else the sum of the period's quarters."""
    if level := settled.levels.get((metric, span)):
        return level
    parts = [part for quarter in span.quarters if (part := settled.level(metric, quarter))]
    if len(parts) < span.length or len({part.unit for part in parts}) > 1:
        return None
    if not all(settled.comparable(metric, span.first, quarter) for quarter in span.quarters):
        return None
    total, label = (
        reduce(Interval.plus, (part.interval for part in parts)),
        naming.key_label(level_key(metric, span)),
    )
    return combine(
        naming.figure_id(metric, span),
        label,
        total,
        parts[0].unit,
        "derived",
        "the sum of its quarters",
        parts,
    )
