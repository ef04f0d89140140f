"""The user's sets of estimates. Every version is kept, the latest stands, and none moves another figure."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from warehouse.catalog import Catalog
from warehouse.database.tables import Table
from warehouse.figures.figure import Figure
from warehouse.home.cache import digest
from warehouse.records.estimates import Estimate
from warehouse.records.fields import period_span
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span
from warehouse.records.provenance import Sourced
from warehouse.settle.hedges import stated_figure
from warehouse.stores.inputs import Inputs


class EstimateKey(NamedTuple):
    estimate_set: str
    vendor: str
    metric: str
    span: Span
    """Fiscal. A balance has the span of the quarter that it ends."""


class EstimateVersion(NamedTuple):
    estimate_set: str
    made_on: date
    vendor: str
    metric: str
    fiscal_period: str
    is_current: bool
    ledger_id: str | None
    figure: Figure


def estimate_key(catalog: Catalog, row: Estimate) -> EstimateKey:
    span, metric = period_span(row.period), catalog.metrics.get(row.metric)
    if metric and metric.kind == "balance":
        span = Span.single(span.last)
    return EstimateKey(row.estimate_set, row.vendor, row.metric, span)


def latest_estimates(inputs: Inputs, made_by: date | None = None) -> dict[EstimateKey, EstimateVersion]:
    """Each set's latest estimate of each line and period. With `made_by`, as they stood on that day."""
    return {
        key: _version(inputs.catalog, key, rows[-1], is_current=True)
        for key, rows in _histories(inputs, made_by)
    }


def estimate_tables(inputs: Inputs) -> list[Table]:
    versions = [
        _version(inputs.catalog, key, row, is_current=row is rows[-1])
        for key, rows in _histories(inputs, None)
        for row in rows
    ]
    return [Table("estimate_versions", EstimateVersion, versions)]


def _histories(inputs: Inputs, made_by: date | None) -> Iterator[tuple[EstimateKey, list[Sourced[Estimate]]]]:
    rows = [row for row in inputs.of(Estimate) if made_by is None or row.was_public(made_by)]
    rows.sort(key=lambda row: (row.public_from, row.sequence))
    yield from sorted(grouped(rows, lambda row: estimate_key(inputs.catalog, row.record)).items())


def _version(
    catalog: Catalog, key: EstimateKey, row: Sourced[Estimate], *, is_current: bool
) -> EstimateVersion:
    period = key.span.fiscal_label
    label = f"{catalog.label(key.vendor)} {catalog.noun(key.metric)}, {period}, estimate ({key.estimate_set})"
    figure = replace(
        stated_figure(catalog.hedges, row.record.as_forecast(), label),
        figure_id=f"estimate.{digest(row.record.model_dump_json(exclude_none=True))[:12]}",
        status="estimated",
        formula="as estimated",
    )
    return EstimateVersion(
        key.estimate_set, row.public_from, key.vendor, key.metric, period, is_current, row.ledger_id, figure
    )
