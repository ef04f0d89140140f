"""Bounds and contradictions in words."""

from collections.abc import Iterable

from warehouse.catalog import Catalog
from warehouse.figures.wording import amount, listed
from warehouse.money.bounds.record import Allowed, Bound
from warehouse.money.bounds.statements import Claim

_MOST_LISTED = 12


def claim_words(catalog: Catalog, claim: Claim) -> str:
    """`Spectrum-X revenue FY2026Q2 run rate: more than $10B`."""
    metric, measure, of, span = claim.key
    what = f"share of {catalog.label(of)}" if of else None if measure == "level" else catalog.noun(measure)
    figure = claim.figure
    subject = " ".join(filter(None, [catalog.label(metric), span.fiscal_label, what]))
    speaker = f" ({claim.outsider})" if claim.outsider else ""
    return f"{subject}: {figure.words or amount(figure.value, figure.unit, 4)}{speaker}"


def claims_words(catalog: Catalog, claims: Iterable[Claim]) -> str:
    return _joined([claim_words(catalog, claim) for claim in claims])


def _joined(parts: list[str]) -> str:
    more = [f"{len(parts) - _MOST_LISTED:,} more"] if len(parts) > _MOST_LISTED else []
    return "; ".join([*parts[:_MOST_LISTED], *more])


def held_by(catalog: Catalog, bound: Bound) -> str | None:
    if bound.value is None:
        return None
    parts = [claim_words(catalog, claim) + (" [soft]" if soft else "") for claim, soft in bound.claims]
    if bound.wholes:
        parts.append(f"the parts of {listed([catalog.label(whole) for whole in bound.wholes])} add up")
    return _joined(parts) if bound.claims else "it cannot be negative"


def allowed_words(allowed: Allowed) -> str:
    low, high = (amount(end.value, allowed.currency) for end in (allowed.low, allowed.high))
    if allowed.high.value is None:
        return f"at least {low}"
    return f"at most {high}" if allowed.low.value is None else f"{low} to {high}"
