"""From every copy of every filed fact to one number per filing, metric and period."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from warehouse.catalog import Catalog
from warehouse.records.extracted import FiledFact, fact_identity
from warehouse.records.fiscal import FiscalCalendar
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span
from warehouse.records.provenance import USUAL_DELAY, Sourced

ANNUAL_ONLY_FORMS = {"20-F", "40-F"}
_NEAR = timedelta(days=7)
# Statements are printed in millions at the coarsest; prose in tenths of a billion.
_MOST_ZEROS, _MOST_ZEROS_IN_PROSE = 6, 8


@dataclass(frozen=True, slots=True)
class Copy:
    sourced: Sourced[FiledFact]
    filing: int
    """The filing's place in the order of filing."""
    span: Span
    unit: Decimal
    """One unit of the last digit that counts."""

    @property
    def fact(self) -> FiledFact:
        return self.sourced.record

    def rounds(self, other: "Copy") -> bool:
        """Whether this is the other number, or that number rounded."""
        value = self.fact.value
        if value == other.fact.value:
            return True
        unit, difference = self.unit, abs(value - other.fact.value)
        if self.fact.decimals is None and difference <= abs(value) / 100:
            # With no stated accuracy, 28,500 beside 28,475 is the same figure given in prose.
            unit = max(unit, _unit(value, _MOST_ZEROS_IN_PROSE))
        return unit > other.unit and difference <= unit / 2

    def agrees_with(self, other: "Copy") -> bool:
        return self.rounds(other) or other.rounds(self)


def own_period_end(filing: list[FiledFact]) -> date:
    """The end of the period that a filing reports. A balance may be dated later than that."""
    return max(
        [fact.period_end for fact in filing if fact.period_start] or [fact.period_end for fact in filing]
    )


def by_filing(facts: Iterable[FiledFact]) -> list[list[FiledFact]]:
    """Oldest first, by filing date and accession. One with no date is placed by its period."""

    def order(filing: list[FiledFact]) -> tuple[date, bool, str]:
        dated = [fact.filed_on for fact in filing if fact.filed_on]
        day = min(dated) if dated else own_period_end(filing) + USUAL_DELAY
        return day, filing[0].form.endswith("/A"), filing[0].accession

    return sorted(grouped(facts, lambda fact: fact.accession).values(), key=order)


def _unit(value: Decimal, most_zeros: int) -> Decimal:
    zeros = int(value.normalize().as_tuple().exponent) if value else 0
    return Decimal(10) ** min(zeros, most_zeros)


def _units(catalog: Catalog, filing: list[FiledFact]) -> Iterator[Decimal]:
    """Each fact's precision. Company facts do not give it, so there the filing's trailing zeros show it."""
    printed = [
        fact.value for fact in filing if fact.value and not catalog.metrics[fact.metric].rounded_in_notes
    ]
    filing_unit = min((_unit(value, _MOST_ZEROS) for value in printed), default=Decimal(1))
    for fact in filing:
        if fact.decimals is not None:
            yield Decimal(10) ** -fact.decimals
        elif catalog.metrics[fact.metric].rounded_in_notes or _is_round_billions(fact):
            yield _unit(fact.value, _MOST_ZEROS_IN_PROSE if fact.value >= 10**9 else _MOST_ZEROS)
        else:
            yield filing_unit


def _is_round_billions(fact: FiledFact) -> bool:
    """A balance such as "$6.2 billion"."""
    return not fact.period_start and fact.value >= 10**9 and not fact.value % 10**_MOST_ZEROS_IN_PROSE


def filed_copies(catalog: Catalog, calendar: FiscalCalendar, rows: list[Sourced[FiledFact]]) -> list[Copy]:
    """In the order of filing."""
    rows = without_repeats(rows)
    holder = {id(sourced.record): sourced for sourced in rows}
    place = _Placer(calendar, [sourced.record for sourced in rows])
    copies: list[Copy] = []
    for number, filing in enumerate(by_filing(sourced.record for sourced in rows)):
        by_metric: dict[str, list[Copy]] = defaultdict(list)
        for fact, unit in zip(filing, _units(catalog, filing), strict=True):
            if span := place(fact):
                by_metric[fact.metric].append(Copy(holder[id(fact)], number, span, unit))
        for metric in sorted(by_metric):
            copies += _one_per_period(by_metric[metric], _preferences(catalog, filing[0].vendor, metric))
    return copies


def without_repeats(rows: list[Sourced[FiledFact]]) -> list[Sourced[FiledFact]]:
    """The company facts, the filing itself and the starter data may each hold the same fact."""

    def detail(sourced: Sourced[FiledFact]) -> tuple[object, ...]:
        fact = sourced.record
        return (
            fact.decimals is not None,
            fact.decimals,
            fact.source_url or "",
            -sourced.recorded_at.timestamp(),
        )

    kept: dict[tuple[object, ...], Sourced[FiledFact]] = {}
    for sourced in rows:
        key = fact_identity(sourced.record)
        if (rival := kept.setdefault(key, sourced)) is not sourced and detail(sourced) > detail(rival):
            kept[key] = sourced
    return list(kept.values())


class _Placer:
    """Puts a fact in the fiscal calendar by its dates alone."""

    def __init__(self, calendar: FiscalCalendar, facts: list[FiledFact]) -> None:
        self._calendar = calendar
        self._spans: dict[tuple[date | None, date], Span | None] = {}
        self._starts = set()
        self._ends: dict[int, set[date]] = defaultdict(set)
        for start, end in {(fact.period_start, fact.period_end) for fact in facts if fact.period_start}:
            self._spans[start, end] = span = calendar.span_of(start, end)
            if span:
                self._starts.add(start)
                self._ends[span.last].add(end)
                self._ends[span.first - 1].add(start - timedelta(days=1))

    def __call__(self, fact: FiledFact) -> Span | None:
        dates = fact.period_start, fact.period_end
        if dates not in self._spans:
            self._spans[dates] = self._balance(fact.period_end)
        return self._spans[dates]

    def _balance(self, day: date) -> Span | None:
        """None for an opening balance after a change of accounting, or one dated in mid-quarter."""
        quarter = self._calendar.quarter_ending(day)
        ends = self._ends.get(quarter) or {self._calendar.expected_end(quarter)}
        closes = day in ends or (day not in self._starts and any(abs(day - end) <= _NEAR for end in ends))
        return Span.single(quarter) if closes else None


def _preferences(catalog: Catalog, vendor: str, metric: str) -> list[str]:
    entry, metrics = catalog.vendors[vendor], catalog.metrics
    members = entry.members.get(metric, metrics[metric].members)
    concepts = entry.concepts.get(metric, metrics[metric].concepts) or metrics["revenue"].concepts
    return [name.partition("[")[0].casefold() for name in (*members, *concepts)]


def _one_per_period(copies: list[Copy], preferences: list[str]) -> Iterator[Copy]:
    """Of one filing and metric: the preferred tag in each period, as precisely as the filing gives it."""
    by_span = grouped(copies, lambda copy: copy.span)

    def tag(copy: Copy) -> tuple[int, ...]:
        names = ((copy.fact.member or "").casefold(), copy.fact.concept.casefold())
        return tuple(preferences.index(name) if name in preferences else len(preferences) for name in names)

    def precision(copy: Copy) -> tuple[object, ...]:
        fact = copy.fact
        return (
            copy.unit,
            _unit(fact.value, 18),
            tag(copy),
            -fact.period_end.toordinal(),
            -fact.value,
            str(fact.period_start),
        )

    chosen: dict[Span, Copy] = {}
    other_things = set()
    for span, rivals in by_span.items():
        if len(rivals) == 1:
            chosen[span] = rivals[0]
            continue
        # Filers also put a total's tag on some small part of it.
        largest = max(abs(copy.fact.value) for copy in rivals)
        totals = [copy for copy in rivals if abs(copy.fact.value) * 2 >= largest]
        preferred = min(totals, key=lambda copy: (tag(copy), precision(copy)))
        chosen[span] = min((copy for copy in rivals if copy.agrees_with(preferred)), key=precision)
        other_things |= {tag(copy) for copy in rivals if not copy.agrees_with(preferred)} - {tag(preferred)}
    # A tag that means something else in one period means it in the filing's other periods too.
    for span in sorted(chosen):
        if len(by_span[span]) > 1 or not other_things or tag(chosen[span]) not in other_things:
            yield chosen[span]
