"""Adding estimates up, and following them on to suppliers, without counting a dollar twice."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from warehouse.catalog import Catalog
from warehouse.figures.figure import Figure, Interval, added, combine
from warehouse.money.assumptions import Assumption
from warehouse.money.estimates import USD, WHOLE, Estimate
from warehouse.records.assumed import SupplyLink
from warehouse.records.grouping import grouped

Weighted = tuple[Estimate, Interval]
"""An estimate in US dollars, and the fraction of it that counts."""


def weighted_total(parts: Iterable[Weighted], everything: Sequence[Estimate]) -> Interval:
    """The lines of one base cannot all be high at once. `everything` holds their quarter's other lines."""
    by_base = grouped(parts, lambda part: (part[0].record.vendor, part[0].record.base))
    return added(_within_base(lines, everything) for lines in by_base.values())


def total(estimates: Iterable[Estimate], everything: Sequence[Estimate]) -> Interval:
    return weighted_total(((estimate, WHOLE) for estimate in estimates), everything)


def _within_base(parts: list[Weighted], everything: Sequence[Estimate]) -> Interval:
    alone = [estimate.figure.interval.times(weight) for estimate, weight in parts]
    plain, first = added(alone), parts[0][0]
    if len(parts) == 1 or not first.remainder or first.currency != first.remainder.base.unit:
        return plain
    place, counted = (first.record.vendor, first.record.base), {estimate.record for estimate, _ in parts}
    others = (e for e in everything if (e.record.vendor, e.record.base) == place and e.record not in counted)
    room = first.remainder.base.high / (first.per_usd or 1) - sum(other.figure.low for other in others)
    high = min(plain.high, room * max(weight.high for _, weight in parts))
    return plain._replace(high=max(high, plain.value, *(part.high for part in alone)))


@dataclass(frozen=True, slots=True)
class Flow:
    """The part of a seller's line that ends with one keeper: a supplier, or the seller itself."""

    estimate: Estimate
    keeper: str
    share: Interval
    """A fraction of the line."""
    figure: Figure

    @property
    def links(self) -> tuple[Figure, ...]:
        """The assumed shares behind it."""
        return self.figure.inputs[1:]

    @property
    def is_passed_on(self) -> bool:
        return self.keeper != self.estimate.record.vendor


def passed_on(
    links: Iterable[Assumption[SupplyLink]], seller: str, line: str
) -> list[tuple[Assumption[SupplyLink], Interval]]:
    """A line's links, each with the fraction that it takes."""
    own = [link for link in links if (link.record.vendor, link.record.line) == (seller, line)]
    whole_pct = max(100.0, sum(link.figure.value for link in own))
    return [(link, link.figure.interval.scaled(1 / whole_pct)) for link in own]


def flows_of(catalog: Catalog, estimate: Estimate, links: Iterable[Assumption[SupplyLink]]) -> list[Flow]:
    seller = estimate.record.vendor
    taken = passed_on(links, seller, estimate.record.line)
    own, shares = [link for link, _ in taken], [share for _, share in taken]
    kept = Interval(*(max(end, 0.0) for end in WHOLE.minus(added(shares))))

    def flow(keeper: str, share: Interval, formula: str, used: list[Assumption[SupplyLink]]) -> Flow:
        sold = estimate.figure
        figure = combine(
            f"flow.{keeper}.{sold.figure_id.removeprefix('paid.')}",
            f"{sold.label}: the part kept by {catalog.label(keeper)}",
            sold.interval.times(share),
            USD,
            "reported",
            formula,
            [sold, *(link.figure for link in used)],
        )
        return Flow(estimate, keeper, share, figure)

    return [
        flow(seller, kept, "the line × (100% − the shares passed on)" if own else "the whole line", own),
        *(
            flow(link.record.supplier, share, "the line × the share passed on", [link])
            for link, share in taken
        ),
    ]
