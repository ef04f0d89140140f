"""A fact that a document gives twice counts once; two figures for one fact count not at all."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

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


def _interval(item: FoundFigure, hedges: Hedges) -> Interval:
    value, unit, qualifier, high = item.quantity
    interval = hedge_range(hedges, qualifier, value, high, unit)
    if money := money_unit(unit):
        return interval.scaled(money[1])
    return interval.scaled(100, -100) if unit == "multiple" else interval


def _settled(versions: list[FoundFigure], hedges: Hedges) -> Iterator[FoundFigure | Doubt]:
    in_body = [item for item in versions if item.standing != "headline"] or versions
    best = min(in_body, key=lambda item: (_interval(item, hedges).width, item.standing == "table"))
    at_odds = [item for item in in_body if not _interval(item, hedges).overlaps(_interval(best, hedges))]
    tabled = [item for item in in_body if item.standing == "table"]
    if not at_odds:
        yield best
    elif tabled and len(tabled) < len(in_body):
        yield from _settled(tabled, hedges)
        yield from _doubts([item for item in in_body if item.standing != "table"], tabled[0], hedges)
    else:
        yield from _doubts([best], at_odds[0], hedges)
        yield from _doubts(at_odds, best, hedges)


def _doubts(items: list[FoundFigure], other: FoundFigure, hedges: Hedges) -> Iterator[Doubt]:
    for item in items:
        if not _interval(item, hedges).overlaps(_interval(other, hedges)):
            yield Doubt(item.sentence, "the document seems to give another figure for the same thing")
