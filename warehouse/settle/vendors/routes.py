"""Every way in which the winning statements tie one level to others."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from typing import NamedTuple

from warehouse.figures.figure import Figure, Interval, Status
from warehouse.records.periods import Span, remainders, tilings
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import Key, SettledVendor, Statement

Slot = tuple[str, Span]


class Route(NamedTuple):
    """Once every slot in `needs` has a level, `compute` takes their ranges and gives the target's."""

    target: Slot
    needs: tuple[Slot, ...]
    stated: tuple[Figure, ...]
    status: Status
    formula: str
    """With `{}` for each of the needs."""
    compute: Callable[..., Interval | None]


def combined(sign: str, terms: Iterable[Interval]) -> Interval:
    """With "+" their sum, and with "−" the first less the others."""
    return reduce(Interval.plus if sign == "+" else Interval.minus, terms)


def _derived(target: Slot, sign: str, needs: tuple[Slot, ...]) -> Route:
    formula = f" {sign} ".join(["{}"] * len(needs))
    return Route(target, needs, (), "derived", formula, lambda *terms: combined(sign, terms))


def all_routes(naming: Naming, settled: SettledVendor) -> list[Route]:
    routes = [route for statement in settled.winners.values() for route in _bridges(settled, statement)]
    routes += _remainder_shares(naming, settled)
    slots = {*settled.levels, *(slot for route in routes for slot in (route.target, *route.needs))}
    # Parts can give a quarter, and quarters a part, so each is offered what the other may fill.
    slots |= {(metric, Span.single(quarter)) for metric, span in slots for quarter in span.quarters}
    across_lines = list(_parts_and_wholes(naming, settled, slots))
    slots |= {route.target for route in across_lines}
    return [*routes, *across_lines, *_quarters_and_years(settled, slots)]


def _bridges(settled: SettledVendor, statement: Statement) -> Iterator[Route]:
    key, figure = statement.key, statement.figure
    this, stated, words = (key.metric, key.span), figure.interval, figure.words
    if key.of:
        other, factor, rate = (key.of, key.span), stated.scaled(0.01), f"stated share ({words})"
    elif key.measure.startswith(("growth", "change")):
        other, factor = (key.metric, key.span.base_of(key.measure)), stated.scaled(0.01, 1)
        if not settled.comparable(key.metric, other[1].last, key.span.last):
            return
        rate = f"stated multiple ({words})" if str(words).endswith("x") else f"(1 + stated growth: {words})"
    else:
        return

    def bridge(
        target: Slot, source: Slot, step: str, compute: Callable[[Interval], Interval | None]
    ) -> Route:
        return Route(target, (source,), (figure,), "bridged", f"{{}} {step}", compute)

    if key.measure.startswith("change"):
        yield bridge(this, other, f"+ stated change ({words})", stated.plus)
        yield bridge(other, this, f"− stated change ({words})", lambda x: x.minus(stated))
    else:
        yield bridge(this, other, f"× {rate}", factor.times)
        yield bridge(other, this, f"÷ {rate}", lambda x: x.over(factor))


def _remainder_shares(naming: Naming, settled: SettledVendor) -> Iterator[Route]:
    """What the other parts' shares leave. Subtracting levels would count the whole's range twice."""
    spans = sorted({key.span for key in settled.winners if key.of})
    for whole, parts in naming.catalog.identities(settled.vendor):
        for span in spans:
            shares = {part: settled.winners.get(Key(part, "share", whole, span)) for part in parts}
            stated = tuple(statement.figure for statement in shares.values() if statement)
            if stated and len(stated) == len(parts) - 1:
                (part,) = (part for part, statement in shares.items() if not statement)
                left = combined("−", [Interval.point(100), *(item.interval for item in stated)]).scaled(0.01)
                others = " − ".join(
                    f"share of {naming.noun(name)}: {item.figure.words}"
                    for name, item in shares.items()
                    if item
                )
                yield Route(
                    (part, span), ((whole, span),), stated, "bridged", f"{{}} × (1 − {others})", left.times
                )


def _parts_and_wholes(naming: Naming, settled: SettledVendor, slots: set[Slot]) -> Iterator[Route]:
    for whole, parts in naming.catalog.identities(settled.vendor):
        lines = (whole, *parts)
        for span in sorted({span for metric, span in slots if metric in lines}):
            for line in lines:
                needs = tuple((other, span) for other in lines if other != line)
                if (line, span) in settled.levels or not all(
                    settled.on_one_footing(needs[0][0], other, span.last) for other, _ in needs
                ):
                    continue
                if line == whole:
                    yield _derived((line, span), "+", needs)
                elif not _doubtful_total(naming, settled, whole, span):
                    yield _derived((line, span), "−", needs)


def _doubtful_total(naming: Naming, settled: SettledVendor, whole: str, span: Span) -> bool:
    total = settled.levels.get((whole, span))
    return naming.catalog.metrics[whole].parts_win and total is not None and total.evidence == "filed"


def _quarters_and_years(settled: SettledVendor, slots: set[Slot]) -> Iterator[Route]:
    known: dict[str, set[Span]] = {}
    for metric, span in slots:
        known.setdefault(metric, set()).add(span)
    for metric, whole in sorted(slot for slot in slots if slot[1].length > 1):
        if not all(settled.comparable(metric, whole.first, quarter) for quarter in whole.quarters[1:]):
            continue
        if (metric, whole) not in settled.levels:
            for pieces in tilings(whole.first, whole.last, known[metric] - {whole}):
                yield _derived((metric, whole), "+", tuple((metric, piece) for piece in pieces))
        for quarter in whole.quarters:
            target = (metric, Span.single(quarter))
            if target not in settled.levels and target not in settled.withheld:
                for pieces in remainders(whole, quarter, known[metric]):
                    yield _derived(target, "−", tuple((metric, span) for span in (whole, *pieces)))
