"""A record in a few words, and as a row of its starter file."""

from warehouse.catalog import Catalog
from warehouse.figures.wording import stated_words
from warehouse.records.assumed import Allocation, Assumed, Driver, Pool, SupplyLink
from warehouse.records.entered import (
    Deployment,
    ExchangeRate,
    MarketFigure,
    Milestone,
    Price,
    Record,
    Signal,
    VendorFigure,
)
from warehouse.records.estimates import Estimate
from warehouse.records.proposals import UNREAD, Decision
from warehouse.settle.market import subject_name


def as_row(record: Record) -> dict[str, object]:
    """`kind` is always the kind of record, so a price's own `kind` column is `part_kind`."""
    return {"kind": record.kind, **vars(record)}


def _stated_value(row: VendorFigure | MarketFigure | Estimate) -> str:
    return stated_words(row.qualifier, row.value, row.value_high, row.unit)


def describe(catalog: Catalog, row: Record) -> str:
    name = catalog.label
    match row:
        case VendorFigure():
            measure = "" if row.measure == "level" else f" {catalog.noun(row.measure)}"
            measure += f" of {name(row.of)}" if row.of else ""
            measure += " guidance" if row.basis == "guidance" else ""
            return f"{name(row.vendor)} {name(row.metric)}{measure}, {row.period}: {_stated_value(row)}"
        case Estimate():
            what = f"{name(row.vendor)} {name(row.metric)} estimate ({row.estimate_set})"
            return f"{what}, {row.period}: {_stated_value(row)}"
        case MarketFigure():
            what = f"{subject_name(catalog, row.subject)} {catalog.noun(row.measure)}"
            return f"{name(row.market)}, {what}, {row.period}: {_stated_value(row)}"
        case Milestone():
            return f"{row.organisation} {row.product}: {row.stage.replace('_', ' ')}, {row.date}"
        case Deployment():
            return f"{row.operator} {row.cluster}: {row.status} on {name(row.fabric)}, {row.date}"
        case Signal():
            return (
                f"{name(row.publisher)}, {row.published_on}: "
                f"{name(row.topic)} reads {name(row.reading).lower()}"
            )
        case Price():
            return f"{row.part}: ${row.price_low_usd:,f} to ${row.price_high_usd:,f}"
        case Allocation():
            return f"{name(row.vendor)} {name(row.line)} as a share of {name(row.base)}, {_assumed(row)}"
        case SupplyLink():
            return f"{name(row.vendor)} {name(row.line)} passed to {name(row.supplier)}, {_assumed(row)}"
        case Pool():
            return f"The pool of {catalog.noun(row.pool)}, {_assumed(row)}"
        case Driver():
            ends = f"{row.mid_pct:f}% ({row.low_pct:f} to {row.high_pct:f})"
            return f"{name(row.driver)}, {row.year or 'every year'}: {ends}"
        case ExchangeRate():
            return f"{row.currency}, {row.quarter}: {row.per_usd:f} to the US dollar"
        case Decision() if row.proposal_id.startswith(UNREAD):
            return f"Sentence {row.proposal_id} dismissed"
        case Decision():
            return f"Proposal {row.proposal_id} {row.verdict}"
    raise TypeError(f"a {row.kind} is never entered")


def _assumed(row: Assumed) -> str:
    dates = f"{row.from_quarter} to {row.to_quarter}" if row.to_quarter else f"from {row.from_quarter}"
    return f"{dates}: {row.mid_pct:f}% ({row.low_pct:f} to {row.high_pct:f})"
