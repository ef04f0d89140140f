"""A published statement as conditions on the unknowns, and the vendors' own statements in that form."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from warehouse.figures.figure import Figure
from warehouse.money.bounds.statements import Claim, claims_about, outside_claims
from warehouse.money.bounds.wording import claim_words
from warehouse.money.estimates import USD
from warehouse.money.market.model import Model, shared_bases
from warehouse.money.market.problem import BILLION, TOLERANCE, Ratio, Sum, sum_of
from warehouse.records.periods import Span, quarter_index
from warehouse.settle.market import MarketStatement
from warehouse.settle.vendors.settled import SettledVendor

_ABOVE_ALL = 99
"""The rank of an identity, which is stronger than any statement."""
Reading = Callable[[Sequence[float]], float | None]


@dataclass(eq=False)
class Condition:
    figure: Figure
    words: str
    span: Span
    """In calendar quarters."""
    kind: Literal["vendor", "split", "market", "rank", "ceiling", "identity"]
    rank: int
    low: float | None
    high: float | None
    unit: str
    reading: Reading
    """Our figure for what it states, in its unit."""
    floors: list[tuple[Sum, "Condition | None"]] = field(default_factory=list)
    """Sums that are at least zero, each with another statement that it needs, if any."""
    equal: Sum | None = None
    wish: Sum | None = None
    tied: str | None = None
    """The seller, for a rank that it shares with another."""

    @property
    def strength(self) -> tuple[object, ...]:
        """As in the record's bounds."""
        return self.rank, not self.figure.hedged, self.figure.published_on or "", self.figure.figure_id


@dataclass(frozen=True)
class Measure:
    """`part` in dollars, or with a `whole`, in percent of it plus `offset`: −100 makes it growth."""

    part: Sum
    whole: Sum | None = None
    offset: float = 0.0

    @property
    def ratio(self) -> Ratio:
        return self.part, self.whole or Sum((), 1.0)

    def in_unit(self, ratio: float) -> float:
        return 100 * ratio + self.offset if self.whole else ratio * BILLION

    def __call__(self, values: Sequence[float]) -> float | None:
        part, whole = (side.at(values) for side in self.ratio)
        return self.in_unit(part / whole) if whole > TOLERANCE else None

    def above(self, level: float) -> Sum:
        """Zero at that level, and linear."""
        if self.whole is None:
            return self.part - Sum((), level / BILLION)
        return self.part - self.whole * ((level - self.offset) / 100)

    def between(self, low: float | None, high: float) -> list[tuple[Sum, Condition | None]]:
        return [(self.above(high) * -1, None), *([] if low is None else [(self.above(low), None)])]


def identities(model: Model) -> Iterator[Condition]:
    """Where the catalog says that some lines are all of their base, they add up to it."""
    for quarter, sales in model.sales.items():
        for own in shared_bases(sales):
            (vendor, _, base, *_), first = own[0].record, own[0].start
            lines = {
                sale.record.line for sale in sales if (sale.record.vendor, sale.record.base) == (vendor, base)
            }
            is_whole = any(
                (base, lines) == (name, set(parts)) for name, parts in model.catalog.identities(vendor)
            )
            if (
                is_whole
                and first.remainder
                and any(model.unknowns[sale.unknown].hold == "free" for sale in own)
            ):
                measure, figure = Measure(sum_of(sale.amount for sale in own)), first.remainder.base
                words, span = f"the lines of {figure.label} add up to it", Span.single(quarter)
                equal = measure.above(first.left_usd)
                yield Condition(
                    figure, words, span, "identity", _ABOVE_ALL, None, None, USD, measure, equal=equal
                )


def vendor_conditions(
    model: Model, settled_vendors: dict[str, SettledVendor], market: list[MarketStatement]
) -> Iterator[Condition]:
    sold = {sale.record[:2] for sales in model.sales.values() for sale in sales}
    for vendor in sorted({vendor for vendor, _ in sold} & settled_vendors.keys()):
        settled, lines = settled_vendors[vendor], {line for seller, line in sold if seller == vendor}
        for claim in claims_about(settled, outside_claims(model.catalog, settled, market), lines):
            if measure := _measure(model, settled, claim):
                terms = [*measure.part.terms, *(measure.whole.terms if measure.whole else ())]
                if any(model.unknowns[index].hold != "fixed" for index, _ in terms):
                    yield _condition(model, settled, claim, measure)


def _condition(model: Model, settled: SettledVendor, claim: Claim, measure: Measure) -> Condition:
    figure, (value, low, high) = claim.figure, claim.figure.interval
    if claim.outsider:
        reach = model.settings.outsider_split
        low, high = min(low, value * (1 - reach)), max(high, value * (1 + reach))
    words = f"{model.catalog.label(settled.vendor)}: {claim_words(model.catalog, claim)}"
    span = claim.key.span.shifted(settled.calendar.to_calendar(0))
    floors = measure.between(low, high)
    kind: Literal["split", "vendor"] = "split" if claim.outsider else "vendor"
    return Condition(figure, words, span, kind, claim.rank, low, high, figure.unit, measure, floors)


def _measure(model: Model, settled: SettledVendor, claim: Claim) -> Measure | None:
    metric, measure, of, span = claim.key

    def amount(name: str, period: Span) -> Sum | None:
        """Only one side of a share can be a figure that is no line."""
        parts = [_amount(model, settled, name, q, claim.figure.unit, bool(of)) for q in period.quarters]
        return None if None in parts else sum_of(filter(None, parts))

    own = amount(metric, Span.single(span.last) if measure == "run_rate" else span)
    if own is None:
        return None
    if measure in ("level", "run_rate"):
        return Measure(own * (4 if measure == "run_rate" else 1))
    if of:
        whole = amount(of, span)
        return Measure(own, whole) if whole else None
    earlier = span.base_of(measure)
    if (before := amount(metric, earlier)) is None or not settled.comparable(
        metric, earlier.first, span.last
    ):
        return None
    return Measure(own, before, -100) if measure.startswith("growth") else Measure(own - before)


def _amount(
    model: Model, settled: SettledVendor, metric: str, fiscal: int, unit: str, may_be_level: bool
) -> Sum | None:
    """In billions of the statement's currency; for a percentage, of the vendor's own."""
    quarter = settled.calendar.to_calendar(fiscal)
    if quarter < quarter_index(model.settings.first_quarter):
        return None
    own = [sale for sale in model.sales.get(quarter, ()) if sale.record.vendor == settled.vendor]
    for sale in own:
        if sale.record.line == metric and unit in (USD, "percent", sale.start.currency):
            return sale.amount * (1 if unit == USD else sale.start.per_usd or 1)
    bases = (sale.start.remainder for sale in own if sale.record.base == metric)
    level = next((item.base for item in bases if item), settled.level(metric, fiscal))
    if may_be_level and level and all(sale.start.currency == level.unit for sale in own):
        return Sum((), level.value / BILLION)
    return None
