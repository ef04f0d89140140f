"""The bounds as a table, and contradictory statements as failed checks."""

from collections.abc import Iterator

from warehouse.catalog import Catalog
from warehouse.database.lineage import reuse_tables
from warehouse.database.tables import Check, Table
from warehouse.figures.figure import Figure, Interval, combine
from warehouse.money.bounds.record import Allowed, Bound, SolvedRecord, VendorBounds
from warehouse.money.bounds.wording import claim_words, claims_words, held_by
from warehouse.money.estimates import USD, Rates, exchange_rates, per_usd
from warehouse.records.frozen import frozen
from warehouse.records.periods import quarter_label
from warehouse.settle.vendors.settled import SettledVendor
from warehouse.stores.inputs import Inputs

_CONSISTENT = "record_consistent"


@frozen()
class _Row:
    vendor: str
    metric: str
    quarter: str
    currency: str
    per_usd: float | None
    low: float | None
    high: float | None
    low_held_by: str | None
    high_held_by: str | None
    low_is_soft: bool
    high_is_soft: bool
    left_out: str | None
    low_figure: Figure | None
    high_figure: Figure | None


def bounds_tables(inputs: Inputs, bounds: dict[str, VendorBounds]) -> Iterator[Table]:
    rates = list(exchange_rates(inputs).items())
    yield Table("record_bounds", _Row, [])
    for found in bounds.values():
        yield from reuse_tables(inputs.cache, _tables, found, rates)


def _tables(found: VendorBounds, quoted: list[tuple[tuple[str, int], Figure]]) -> list[Table]:
    catalog, settled, bounds, rates = found.catalog, found.settled, found.solved, dict(quoted)
    rows = [_row(catalog, rates, settled.vendor, *item) for item in sorted(bounds.allowed.items())]
    checks = {(check.subject, check.quarter): check for check in _consistency(catalog, settled, bounds)}
    return [Table("record_bounds", _Row, rows), Table("checks", Check, list(checks.values()))]


def _row(catalog: Catalog, rates: Rates, vendor: str, place: tuple[str, int], allowed: Allowed) -> _Row:
    (metric, quarter), (low, high, currency, left_out) = place, allowed
    label = quarter_label(quarter)

    def figure(side: str, bound: Bound) -> Figure | None:
        if bound.value is None or not bound.claims:
            return None
        inputs = [claim.figure for claim, _ in bound.claims]
        if len(inputs) == 1 and currency == USD and abs(getattr(inputs[0], side) - bound.value) < 1:
            return inputs[0]
        rate = rates.get((currency, quarter)) if currency != USD else None
        extreme = "least" if side == "low" else "most"
        return combine(
            f"bound.{vendor}.{metric}.{label}.{side}",
            f"{catalog.label(vendor)}: {catalog.label(metric)}, {label}: the {extreme} allowed",
            Interval.point(bound.value / (rate.value if rate else 1)),
            USD if rate else currency,
            "derived" if all(claim.key.measure == "level" for claim, _ in bound.claims) else "bridged",
            f"the {extreme} that these statements allow together" + (" ÷ the exchange rate" if rate else ""),
            [*inputs, rate] if rate else inputs,
            note="Soft: it rests on the far end of a hedge, or on an outsider's estimate."
            if bound.is_soft
            else None,
        )

    return _Row(
        vendor,
        metric,
        label,
        currency,
        per_usd(rates, currency, quarter),
        low.value,
        high.value,
        held_by(catalog, low),
        held_by(catalog, high),
        low.is_soft,
        high.is_soft,
        claims_words(catalog, left_out) or None,
        figure("low", low),
        figure("high", high),
    )


def _consistency(catalog: Catalog, settled: SettledVendor, bounds: SolvedRecord) -> Iterator[Check]:
    name = catalog.label(settled.vendor)
    if not bounds.contradictions:
        detail = f"{name}'s {bounds.statements:,} statements can all be true together."
        yield Check(_CONSISTENT, settled.vendor, None, True, detail)
    for claims, is_smallest in bounds.contradictions:
        weakest = claims[0]
        metric, measure, of, span = weakest.key
        size = (
            "a smallest conflicting set"
            if is_smallest
            else "without any one of them the rest agree; a shorter list may also conflict"
        )
        yield Check(
            _CONSISTENT,
            " ".join(
                filter(None, [settled.vendor, metric, measure, of, span.fiscal_label, weakest.outsider])
            ),
            quarter_label(settled.calendar.to_calendar(span.last)),
            False,
            f"These statements about {name} contradict each other, given that parts add up to their whole "
            f"({size}): {claims_words(catalog, claims)}. "
            f"The bounds are given without the weakest: {claim_words(catalog, weakest)}.",
            figure=weakest.figure,
        )
    if bounds.swept:
        detail = (
            f"{name}'s statements conflict in too many ways to name each. The bounds are also given "
            f"without these {len(bounds.swept):,}: {claims_words(catalog, bounds.swept)}."
        )
        yield Check(_CONSISTENT, settled.vendor, None, False, detail)
