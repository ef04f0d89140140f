"""Whether the assumptions in force still fit together, fit the figures, and are fresh."""

from collections.abc import Iterator

from warehouse.database.tables import Check
from warehouse.figures.wording import amount
from warehouse.money.assumptions import describe, faults, span_words, subject_of
from warehouse.money.quarters import Money, QuarterMoney
from warehouse.records.grouping import grouped
from warehouse.records.periods import quarter_label
from warehouse.stores.inputs import Inputs

_SOUND = "assumptions_sound"


def assumption_checks(inputs: Inputs, money: Money) -> Iterator[Check]:
    catalog = inputs.catalog
    found: dict[tuple[str, str], list[str]] = {}
    for fault in faults(inputs):
        text = (
            f"{fault.text} {span_words(fault.span)}. Until that is mended, shares are scaled down to fit "
            "and a line that contains another is left out."
        )
        found.setdefault((fault.vendor, quarter_label(fault.span.first)), []).append(text)
    for quarter in money.quarters.values():
        for vendor, text in _overruns(quarter):
            found.setdefault((vendor, quarter.label), []).append(text)
    yield from (
        Check(_SOUND, *place, False, " ".join(dict.fromkeys(texts))) for place, texts in found.items()
    )

    for vendor, own in grouped(money.shares, lambda row: subject_of(row.record)[0]).items():
        name = catalog.label(vendor)
        if not any(vendor == faulty for faulty, _ in found):
            yield Check(_SOUND, vendor, None, True, f"{name}'s assumptions count no dollar twice.")
        stale = dict.fromkeys(describe(catalog, row.record) for row in own if row.is_stale(inputs.today))
        detail = f"{name}'s oldest assumption was set on {min(row.record.set_on for row in own)}."
        detail += f" Stale: {'; '.join(stale)}." if stale else ""
        yield Check("assumptions_fresh", vendor, None, not stale, detail)


def _overruns(quarter: QuarterMoney) -> Iterator[tuple[str, str]]:
    """Printed lines that exceed their base, and lines of several bases that exceed the vendor's revenue."""
    name = quarter.catalog.label
    for estimate in quarter.starts:
        vendor, pool = estimate.record.vendor, estimate.remainder
        if pool and pool.printed.low > pool.base.high:
            printed, base = (amount(value, pool.base.unit) for value in (pool.printed.value, pool.base.value))
            yield vendor, f"{name(vendor)}'s printed lines, {printed}, exceed their base of {base}."
        revenue = quarter.settled_vendors[vendor].level_in("revenue", quarter.quarter)
        own = [item for item in quarter.starts if item.record.vendor == vendor]
        if revenue and all(item.currency == revenue.unit for item in own):
            lines = sum(item.figure.value * (item.per_usd or 1) for item in own)
            if lines > revenue.high * (1 + 1e-9):
                total, whole = (amount(value, revenue.unit) for value in (lines, revenue.value))
                yield vendor, f"{name(vendor)}'s lines add up to {total}, more than its revenue of {whole}."
