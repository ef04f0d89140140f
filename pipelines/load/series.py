"""The archive's exchange rates and monthly revenue to records. A bad file costs only itself."""

from collections.abc import Sequence
from datetime import date

from pipelines.readers.errors import UnreadableError
from warehouse.catalog import Catalog
from warehouse.catalog.sources import Source, load_sources
from warehouse.home.cache import Cache
from warehouse.records.entered import ExchangeRate, Record
from warehouse.records.extracted import MonthlyRevenue
from warehouse.records.provenance import Sourced
from warehouse.stores.archive import Archive, Document, UnreadableDocumentError
from warehouse.stores.inputs import Notice

_KINDS = ("rates", "monthly_revenue")
_Reading = tuple[Sequence[ExchangeRate | MonthlyRevenue], str | None]


def read_series(
    archive: Archive, catalog: Catalog, documents: Sequence[Document], cache: Cache
) -> tuple[list[Sourced[Record]], list[Notice]]:
    """Every download is read, oldest first, and a row is kept only where it says something new."""
    stored = [document for document in documents if document.kind in _KINDS]
    sources = load_sources(catalog) if stored else {}
    currencies = sorted({vendor.currency for vendor in catalog.vendors.values()})
    rows: list[Sourced[Record]] = []
    known: dict[object, object] = {}
    faults: dict[str, Notice] = {}
    for document in stored:
        given = document, sources.get(document.source), currencies, catalog.xbrl.since
        try:
            records, fault = cache.reuse(_reading, archive, *given, key=(archive.path(document), *given))
        except UnreadableDocumentError as error:
            records, fault = [], str(error)
        faults.pop(document.title, None)
        if fault:
            faults[document.title] = Notice(document.source, document.vendor, f"{document.title}: {fault}")
        for record in records:
            place, value = _said(record)
            if known.get(place) != value:
                known[place] = value
                rows.append(Sourced(record, "archive", document.fetched_at))
    return rows, list(faults.values())


def _said(record: ExchangeRate | MonthlyRevenue) -> tuple[object, object]:
    if isinstance(record, ExchangeRate):
        return (record.currency, record.quarter), record.per_usd
    return (record.vendor, record.month_end), record.thousands


def _reading(
    archive: Archive, document: Document, source: Source | None, currencies: list[str], since: date
) -> _Reading:
    from pipelines.readers.monthly_revenue import read_monthly_revenue
    from pipelines.readers.rates import read_rates

    if source is None or source.kind != document.kind:
        return [], f"its source, {document.source}, is no longer in the catalog"
    try:
        if document.kind == "rates":
            return read_rates(archive.read(document), source, document.title, currencies, since), None
        return read_monthly_revenue(archive.read(document), source, document.title), None
    except UnreadableError as error:
        return [], str(error)
