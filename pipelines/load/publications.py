"""The archive's releases, feeds, articles and TOP500 lists to records.

Each file is parsed once, and a bad one costs only itself.
"""

import gc
import re
from collections.abc import Iterator, Mapping
from datetime import date
from typing import TYPE_CHECKING

from pipelines.load.rereadings import last_readings
from pipelines.readers.documents.origin import Origin
from warehouse.catalog import Catalog
from warehouse.catalog.sources import Source, load_sources
from warehouse.errors import InputError
from warehouse.home.cache import fingerprint
from warehouse.home.folder import Home
from warehouse.records.entered import Record
from warehouse.records.fiscal import FiscalCalendar
from warehouse.records.provenance import Sourced
from warehouse.settle.vendors.calendars import vendor_calendars
from warehouse.settle.vendors.sizes import KnownSizes, Sizes
from warehouse.stores.archive import Archive, Document, UnreadableDocumentError
from warehouse.stores.inputs import Inputs, Notice

# The readers are imported only for a file whose reading cannot be reused.
if TYPE_CHECKING:
    from pipelines.readers.prose.findings import ArticleFindings

_KINDS = ("release", "feed", "article", "top500")
_SECTIONS = {"metrics", "markets", "publishers", "groups", "fabrics", "hedges", "prose", "headlines"}
_BATCH = 100
Findings = tuple[list[Record], list["ArticleFindings"], str | None]
Reading = tuple[list[Record], str | None]
"""A file's records, and its fault."""


def read_publications(home: Home, inputs: Inputs) -> tuple[list[Sourced[Record]], list[Notice]]:
    documents = [document for document in last_readings(inputs.documents) if document.kind in _KINDS]
    if not documents:
        return [], []
    readings = zip(documents, _Shelf(home, inputs).readings(documents), strict=True)
    rows: list[Sourced[Record]] = []
    faults: dict[tuple[str, str], Notice] = {}
    # A feed's item is often only the start of its page, so the page, read later, has the last word.
    for document, (records, fault) in sorted(readings, key=lambda pair: pair[0].kind != "feed"):
        rows += [Sourced(record, "archive", document.fetched_at) for record in records]
        faults.pop((document.source, document.title), None)
        if fault:
            notice = Notice(document.source, document.vendor, f"{document.title}: {fault}")
            faults[document.source, document.title] = notice
    return rows, list(faults.values())


def origin_of(document: Document, source: Source | None) -> Origin:
    is_newsroom = source is not None and source.kind == "news"
    return Origin(
        name=document.name or document.title,
        url=document.url,
        is_feed=document.kind == "feed",
        vendor=document.vendor or (source.vendor if source else None),
        publisher=document.meta.get("publisher") or (source.publisher if source else None),
        organisation=source.organisation if source and is_newsroom else None,
        period=document.meta.get("period"),
        published_on=document.meta.get("published_on") or document.meta.get("filed_on"),
        title=document.meta.get("title"),
    )


class _Shelf:
    """Readings of stored files, kept until the file, the reader or the words that bear on it change."""

    def __init__(self, home: Home, inputs: Inputs) -> None:
        self._archive, self._cache, self._catalog = Archive(home), inputs.cache, inputs.catalog
        self._sources, self._calendars = load_sources(inputs.catalog), vendor_calendars(inputs)
        self._known = KnownSizes(inputs, self._calendars)
        self._vocabulary = inputs.catalog.model_dump_json(include=_SECTIONS)
        self._spellings = {
            slug: [re.findall(r"[^\W\d_]+", name.casefold()) for name in (vendor.name, *vendor.aliases)]
            for slug, vendor in inputs.catalog.vendors.items()
        }

    def readings(self, documents: list[Document]) -> Iterator[Reading]:
        """In batches, since a year brings thousands of pages, and a look-up for each slows every build."""
        known = fingerprint(self._catalog, self._sources, self._calendars)
        for start in range(0, len(documents), _BATCH):
            batch = documents[start : start + _BATCH]
            key = batch, [*map(self._archive.path, batch)], known
            lasting = self._cache.reuse(_lasting_readings, self, batch, key=key)
            for document, reading in zip(batch, lasting, strict=True):
                yield reading or self.reading(document)

    def reading(self, document: Document) -> Reading:
        from pipelines.readers.prose.proposing import sizes_for

        try:
            key, (counts, articles, fault) = self._findings(document)
        except UnreadableDocumentError as error:
            return [], str(error)
        # A new figure changes the vendor's sizes, and then only this quick half is done again.
        sizes, day = sizes_for(articles, self._known), document.fetched_at.date()
        proposed = self._cache.reuse(
            _proposed, articles, sizes, self._catalog, day, key=(key, repr(sizes), day)
        )
        return [*counts, *proposed], fault

    def lasting_reading(self, document: Document) -> Reading | None:
        """None if a new figure could change it, or the file cannot be read just now."""
        from pipelines.readers.prose.proposing import needs_sizes, sizes_for

        try:
            _, (counts, articles, fault) = self._findings(document)
        except UnreadableDocumentError:
            return None
        if any(map(needs_sizes, articles)):
            return None
        sizes, day = sizes_for(articles, None), document.fetched_at.date()
        return [*counts, *_proposed(articles, sizes, self._catalog, day)], fault

    def _findings(self, document: Document) -> tuple[object, Findings]:
        """With the key that they are kept under."""
        archive, origin = self._archive, origin_of(document, self._sources.get(document.source))
        file = archive.path(document), document.kind, document.title, document.meta, origin
        words = self._cache.reuse(_words, archive, document, key=file, packed=True)
        key = file, self._vocabulary, self._vendors_in(words, origin)
        return key, self._cache.reuse(
            _publication, archive, document, origin, self._catalog, self._calendars, key=key
        )

    def _vendors_in(self, words: str, origin: Origin) -> list[object]:
        """All that is known of each vendor that a reader could find in the file. Too many does no harm."""
        folded = words.casefold()
        return [
            (slug, vendor, self._calendars.get(slug))
            for slug, vendor in self._catalog.vendors.items()
            if slug == origin.vendor
            or f'"{slug}"' in self._vocabulary
            or (vendor.ticker and vendor.ticker in words)
            or any(all(word in folded for word in name if word != "and") for name in self._spellings[slug])
        ]


def _lasting_readings(shelf: _Shelf, batch: list[Document]) -> list[Reading | None]:
    return [shelf.lasting_reading(document) for document in batch]


def _words(archive: Archive, document: Document) -> str:
    """Each word that the readers would see, once."""
    from pipelines.readers.documents.files import articles_in

    try:
        articles = [] if document.kind == "top500" else articles_in(archive.read(document))
    except InputError:
        articles = []
    text = repr([articles, document.title, document.meta])
    return " ".join(dict.fromkeys(text.split()))


def _publication(
    archive: Archive,
    document: Document,
    origin: Origin,
    catalog: Catalog,
    calendars: Mapping[str, FiscalCalendar],
) -> Findings:
    from pipelines.readers.prose.reading import find_in
    from pipelines.readers.top500 import read_top500

    content = archive.read(document)
    try:
        if document.kind == "top500":
            edition = document.meta.get("edition") or document.title
            return [*read_top500(content, edition, document.url)], [], None
        if origin.vendor and origin.vendor not in catalog.vendors:
            raise InputError(f"its vendor, {origin.vendor}, is no longer in the catalog")
        return [], find_in(content, origin, catalog, calendars), None
    except InputError as error:
        return [], [], str(error)
    finally:
        # The collector is paused during a build, and the parsers' cycles hold whole documents.
        gc.collect(0)


def _proposed(
    articles: list["ArticleFindings"], sizes: list[Sizes], catalog: Catalog, day: date
) -> list[Record]:
    from pipelines.readers.prose.proposing import propose_all

    return propose_all(articles, sizes, catalog, day).records
