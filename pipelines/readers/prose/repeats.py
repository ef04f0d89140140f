"""A fact that a document gives twice counts once; two figures for one fact stand side by side."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import compress

from pipelines.readers.prose.findings import Doubt, FoundFigure
from warehouse.catalog import Hedges
from warehouse.figures.figure import Interval
from warehouse.records.fields import money_unit
from warehouse.settle.hedges import hedge_range


def without_repeats(items: Iterable[FoundFigure | Doubt], hedges: Hedges) -> Iterator[FoundFigure | Doubt]:
    items = list(items)
    findings = [item for item in items if isinstance(item, FoundFigure)]
    in_body = {_gist(item) for item in findings if item.standing != "headline"}
    facts: dict[tuple[object, ...], list[FoundFigure]] = defaultdict(list)
    for item in findings:
        # A headline is short of words for its period and market, so the body's version of it is the one kept.
        if item.standing != "headline" or _gist(item) not in in_body:
            facts[_fact(item)].append(item)
    for versions in facts.values():
        yield from _settled(versions, hedges)
    read_in_full = {item.sentence for item in findings if item.standing == "headline"}
    yield from (item for item in items if isinstance(item, Doubt) and item.sentence not in read_in_full)


def _gist(item: FoundFigure) -> tuple[object, ...]:
    return item.key.get("subject"), item.quantity.value, item.quantity.unit


def _fact(item: FoundFigure) -> tuple[object, ...]:
    return tuple(value == "guidance" if name == "basis" else value for name, value in item.key.items())


def interval_of(item: FoundFigure, hedges: Hedges) -> Interval:
    value, unit, qualifier, high = item.quantity
    interval = hedge_range(hedges, qualifier, value, high, unit)
    if money := money_unit(unit):
        return interval.scaled(money[1])
    return interval.scaled(100, -100) if unit == "multiple" else interval


def _settled(versions: list[FoundFigure], hedges: Hedges) -> Iterator[FoundFigure | Doubt]:
    """The most precise of each set of versions that agree. Where sets conflict, a table's comes first."""
    left = [item for item in versions if item.standing != "headline"] or versions
    candidates: list[list[FoundFigure]] = []
    while left:
        best = min(left, key=lambda item: (interval_of(item, hedges).width, item.standing == "table"))
        best = _range_around(best, left, hedges) or best
        span = interval_of(best, hedges)
        agrees = [interval_of(item, hedges).overlaps(span) for item in left]
        agreeing = list(compress(left, agrees))
        repeats = tuple((item.sentence, item.quantity) for item in agreeing if item is not best)
        candidates.append([best._replace(repeats=repeats), *agreeing])
        left = [item for item, is_same in zip(left, agrees, strict=True) if not is_same and item is not best]
    first, *others = sorted(candidates, key=_firmness, reverse=True)
    if any(other[0].sentence == first[0].sentence for other in others) and first[0].standing != "table":
        # Nobody contradicts themselves in one sentence, so one of its figures is of something else.
        yield from (item[0].doubted("it seems to give two figures for one thing") for item in candidates)
        return
    yield first[0]
    for other in others:
        if _firmness(other)[1:] < _firmness(first)[1:]:
            yield other[0].doubted("the document gives another figure for the same thing, in plainer words")
        else:
            yield other[0]._replace(is_rival=True)


def _range_around(point: FoundFigure, versions: list[FoundFigure], hedges: Hedges) -> FoundFigure | None:
    """The midpoint of guidance is no more precise than its range, and says less."""
    ranges = (
        item for item in versions if item.quantity.high is not None and item.key.get("basis") == "guidance"
    )
    return next(
        (item for item in ranges if interval_of(item, hedges).overlaps(interval_of(point, hedges))), None
    )


def _firmness(versions: list[FoundFigure]) -> tuple[bool, ...]:
    return (
        any(item.standing == "table" for item in versions),
        not all(item.is_inferred for item in versions),
        any(item.names_line for item in versions),
    )
