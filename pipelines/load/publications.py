"""The archive's releases, feeds, articles and TOP500 lists to records.

Each file is parsed once, and a bad one costs only itself.
"""

import gc
from pathlib import Path
from typing import Any

from pipelines.readers.documents.origin import Origin
from warehouse.catalog.sources import Source, load_sources
from warehouse.errors import InputError
from warehouse.home.cache import cached, code_version, digest
from warehouse.home.folder import Home
from warehouse.records.entered import Record
from warehouse.records.extracted import Top500Count
from warehouse.records.proposals import Proposal, UnreadSentence
from warehouse.records.provenance import Sourced
from warehouse.settle.vendors.calendars import vendor_calendars
from warehouse.stores.archive import Archive, Document, UnreadableDocumentError
from warehouse.stores.inputs import Inputs, Notice

_KINDS = ("release", "feed", "article", "top500")
_MODELS: dict[str, type[Record]] = {model.kind: model for model in (Proposal, UnreadSentence, Top500Count)}
_PIPELINES = Path(__file__).parents[1]
_CODE = (
    Path(__file__),
    _PIPELINES / "readers",
    _PIPELINES.parent / "warehouse" / "settle" / "describe.py",
    _PIPELINES.parent / "warehouse" / "records" / "proposals.py",
)


def read_publications(home: Home, inputs: Inputs) -> tuple[list[Sourced[Record]], list[Notice]]:
    documents = [document for document in inputs.documents if document.kind in _KINDS]
    if not documents:
        return [], []
    shelf = _Shelf(home, inputs)
    rows: list[Sourced[Record]] = []
    faults: dict[tuple[str, str], Notice] = {}
    # A feed's item is often only the start of its page, so the page, read later, has the last word.
    for document in sorted(documents, key=lambda document: document.kind != "feed"):
        reading = shelf.reading(document)
        rows += [
            Sourced(_MODELS[kind].model_validate(cells), "archive", document.fetched_at)
            for kind, cells in reading["records"]
        ]
        faults.pop((document.source, document.title), None)
        if fault := reading["fault"]:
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
    """Readings of stored files, kept until the file, the reader or its vocabulary changes."""

    def __init__(self, home: Home, inputs: Inputs) -> None:
        self._archive, self._cache, self._catalog = Archive(home), home.cache / "publications", inputs.catalog
        self._sources, self._calendars = load_sources(inputs.catalog), vendor_calendars(inputs)
        sections = {"vendors", "metrics", "markets", "publishers", "fabrics", "hedges", "prose", "headlines"}
        self._version = digest(
            code_version(*_CODE), inputs.catalog.model_dump_json(include=sections), self._calendars
        )

    def reading(self, document: Document) -> dict[str, Any]:
        origin = origin_of(document, self._sources.get(document.source))
        path = self._archive.path(document)
        # The file's own state counts too, so that a result never outlives what it was read from.
        state = (path.stat().st_size, path.stat().st_mtime_ns) if path.exists() else None
        key = digest(self._version, document.sha256, document.kind, origin, state)
        return dict(cached(self._cache, key, lambda: self._parse(document, origin)))

    def _parse(self, document: Document, origin: Origin) -> dict[str, Any]:
        try:
            records = self._records(self._archive.read(document), document, origin)
        except (InputError, UnreadableDocumentError) as error:
            return {"records": [], "fault": str(error)}
        finally:
            # The collector is paused during a build, and the parsers' cycles hold whole documents.
            gc.collect(0)
        return {
            "records": [(record.kind, record.model_dump(mode="json")) for record in records],
            "fault": None,
        }

    def _records(self, content: bytes, document: Document, origin: Origin) -> list[Record]:
        from pipelines.readers.prose.reading import read_document
        from pipelines.readers.top500 import read_top500

        if document.kind == "top500":
            return [*read_top500(content, document.meta.get("edition") or document.title, document.url)]
        if origin.vendor and origin.vendor not in self._catalog.vendors:
            raise InputError(f"its vendor, {origin.vendor}, is no longer in the catalog")
        reading = read_document(content, origin, self._catalog, self._calendars)
        return [*reading.proposals, *reading.unread]
