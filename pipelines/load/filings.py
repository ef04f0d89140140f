"""The archive's SEC files to filed facts. Each file is parsed once, and a bad one costs only itself."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal

from pipelines.readers.sec.mapping import Mapping
from pipelines.readers.sec.parts import Marks, main_document, marks_of
from pipelines.readers.sec.read import UNKNOWN_ACCESSION, SecReading, read_sec_file
from warehouse.catalog import Catalog
from warehouse.home.cache import Cache
from warehouse.home.folder import Home
from warehouse.records.entered import Record
from warehouse.records.extracted import FiledFact, ListedReport
from warehouse.records.grouping import grouped
from warehouse.records.provenance import Sourced
from warehouse.settle.vendors.filed_copies import ANNUAL_ONLY_FORMS, own_period_end
from warehouse.stores.archive import MANUAL_SOURCE, Archive, Document, UnreadableDocumentError
from warehouse.stores.inputs import Notice

_KINDS = ("company_facts", "filing", "filing_list")


def read_filings(
    home: Home,
    catalog: Catalog,
    documents: Sequence[Document],
    starter: Iterable[Sourced[Record]],
    cache: Cache,
) -> tuple[list[Sourced[Record]], list[Notice]]:
    by_vendor = grouped((each for each in documents if each.kind in _KINDS), lambda each: each.vendor)
    facts = (row.record for row in starter if isinstance(row.record, FiledFact))
    shipped = grouped(facts if by_vendor else (), lambda fact: fact.vendor)
    rows: list[Sourced[Record]] = []
    parts, notices = _pair_parts(Archive(home), by_vendor.pop(None, []), documents)
    for vendor, stored in by_vendor.items():
        if vendor is None or vendor not in catalog.vendors:
            detail = f"{len(stored)} stored SEC files are not read: {vendor} is no longer in the catalog"
            notices.append(Notice("sec", vendor, detail))
            continue
        # Each week may bring the company facts anew, and all of the copies come to little more than one.
        archive, mapping = Archive(home), Mapping(catalog, vendor)
        files = [(document, parts.get(document.sha256, [])) for document in stored]
        given = files, shipped[vendor], catalog.xbrl.since
        key = given, [*map(archive.path, stored)], repr(mapping.signature)
        own_rows, own_notices = cache.reuse(_vendor_files, archive, cache, mapping, *given, key=key)
        rows += own_rows
        notices += own_notices
    return rows, notices


def _vendor_files(
    archive: Archive,
    cache: Cache,
    mapping: Mapping,
    files: list[tuple[Document, list[Document]]],
    shipped: list[FiledFact],
    since: date,
) -> tuple[list[Sourced[Record]], list[Notice]]:
    reader = _VendorFiles(archive, cache, mapping)
    for document, parts in files:
        reader.add(document, parts)
    return reader.rows(shipped, since), reader.notices()


def _pair_parts(
    archive: Archive, parts: list[Document], documents: Sequence[Document]
) -> tuple[dict[str, list[Document]], list[Notice]]:
    """Saved documents that name no filer, by the hash of the saved document that does."""
    notices: list[Notice] = []

    def marks(among: Iterable[Document]) -> Iterator[tuple[Document, Marks]]:
        for document in among:
            try:
                yield document, marks_of(archive.read(document), document.title)
            except UnreadableDocumentError as error:
                notices.append(Notice("sec", document.vendor, f"{document.title}: {error}"))

    saved = (
        each for each in documents if (each.kind, each.source) == ("filing", MANUAL_SOURCE) and each.vendor
    )
    candidates = {document.sha256: found for document, found in marks(saved if parts else ())}
    paired: dict[str, list[Document]] = defaultdict(list)
    for part, found in marks(parts):
        if main := main_document(found, candidates):
            paired[main].append(part)
        else:
            detail = f"{part.title} is not read: add the document of its filing that names the filer"
            notices.append(Notice("sec", None, f"{detail}, under the name that the SEC gives it"))
    return paired, notices


def _filing(archive: Archive, document: Document, parts: list[Document], mapping: Mapping) -> SecReading:
    try:
        return read_sec_file(archive.read(document), document, mapping, *map(archive.read, parts))
    except ValueError as error:
        return SecReading(problems=[str(error)])


class _VendorFiles:
    def __init__(self, archive: Archive, cache: Cache, mapping: Mapping) -> None:
        self._archive, self._cache, self._mapping = archive, cache, mapping
        # Every download of the company facts is read, so that a shorter one loses no history.
        self._facts: dict[tuple[object, ...], Sourced[FiledFact]] = {}
        self._reports: dict[str, Sourced[ListedReport]] = {}
        self._in_company_facts: set[str] | None = None
        self._faults: dict[str, str] = {}
        self._inline: dict[str, str] = {}
        """The address of each fetched inline report, by accession."""

    def add(self, document: Document, parts: list[Document]) -> None:
        self._faults.pop(document.title, None)
        key = document, parts, self._archive.path(document), repr(self._mapping.signature)
        try:
            reading = self._cache.reuse(
                _filing, self._archive, document, parts, self._mapping, key=key, packed=True
            )
        except UnreadableDocumentError as error:
            self._faults[document.title] = str(error)
            return
        if problems := reading.problems:
            more = f" (and {len(problems) - 1} more)" if len(problems) > 1 else ""
            self._faults[document.title] = problems[0] + more
        if accession := document.meta.get("accession"):
            if not document.title.endswith(".xml"):
                self._inline[accession] = document.title
            elif not problems:  # The instance holds every fact of the report, so nothing is lost.
                self._faults.pop(self._inline.get(accession, ""), None)
        for fact in reading.facts:
            self._facts.setdefault(tuple(vars(fact).values()), Sourced(fact, "archive", document.fetched_at))
        for report in reading.reports:
            self._reports.setdefault(report.accession, Sourced(report, "archive", document.fetched_at))
        if document.kind == "company_facts":
            accessions = {fact.accession for fact in reading.facts}
            self._in_company_facts = (self._in_company_facts or set()) | accessions

    def rows(self, shipped: list[FiledFact], since: date) -> list[Sourced[Record]]:
        own = (sourced.record for sourced in self._facts.values())
        filings = grouped((*own, *shipped), lambda fact: fact.accession)
        known = {
            accession: _identify(facts, filings)
            for accession, facts in filings.items()
            if not all(fact.filed_on for fact in facts)
        }
        rows: list[Sourced[Record]] = [
            _changed(sourced, changes) if (changes := known.get(sourced.record.accession)) else sourced
            for sourced in self._facts.values()
        ]
        if self._in_company_facts is not None:
            rows += [
                _changed(sourced, {"in_company_facts": accession in self._in_company_facts})
                for accession, sourced in self._reports.items()
                if sourced.record.report_date >= since
            ]
        return rows

    def notices(self) -> list[Notice]:
        vendor = self._mapping.vendor
        notices = [Notice("sec", vendor, f"{title}: {fault}") for title, fault in self._faults.items()]
        forms = {sourced.record.form.removesuffix("/A") for sourced in self._facts.values()}
        if forms and forms <= ANNUAL_ONLY_FORMS:
            ifrs = any(sourced.record.concept.startswith("ifrs") for sourced in self._facts.values())
            reason = f"it is an annual-only filer (form {', '.join(sorted(forms))}{', IFRS' if ifrs else ''})"
        elif self._in_company_facts is None or any(form.startswith("10-Q") for form in forms):
            return notices
        else:
            reason = (
                "its company facts hold only annual reports" if forms else "its company facts hold no figures"
            )
        return [*notices, Notice("sec", vendor, f"No quarters come from filings: {reason}", is_fault=False)]


def _changed(sourced: Sourced[Record], changes: dict[str, object]) -> Sourced[Record]:
    return Sourced(sourced.record.model_copy(update=changes), sourced.origin, sourced.recorded_at)


def _identify(saved: list[FiledFact], filings: dict[str, list[FiledFact]]) -> dict[str, object]:
    """A filing does not say when it was filed. It is the one known filing with its form and figures."""
    if not saved[0].accession.startswith(UNKNOWN_ACCESSION):
        return next(({"filed_on": fact.filed_on} for fact in saved if fact.filed_on), {})
    own = _own_figures(saved)
    matches = []
    for accession, facts in filings.items():
        if not accession.startswith(UNKNOWN_ACCESSION) and facts[0].form == saved[0].form:
            other = _own_figures(facts)
            if (shared := own.keys() & other.keys()) and all(own[key] & other[key] for key in shared):
                matches.append(facts[0])
    if len(matches) != 1:
        return {}
    return {name: getattr(matches[0], name) for name in ("accession", "filed_on", "source_url")}


def _own_figures(filing: list[FiledFact]) -> dict[tuple[str, date | None, date], set[Decimal]]:
    end, figures = own_period_end(filing), defaultdict(set)
    for fact in filing:
        if fact.period_end == end:
            figures[fact.metric, fact.period_start, end].add(fact.value)
    return figures
