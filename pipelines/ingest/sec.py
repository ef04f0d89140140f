"""Knowing a saved SEC file by its content."""

import hashlib
import re
from datetime import UTC, datetime
from shlex import quote

from pipelines.ingest.saved import SavedDocument
from pipelines.readers.sec.company_facts import read_company_facts
from pipelines.readers.sec.mapping import Mapping
from pipelines.readers.sec.read import read_sec_file
from pipelines.readers.sec.xbrl import is_xbrl, parse_filing, read_xbrl
from spiders.edgar import block_or_error_page, listed_filings
from spiders.inline import lacks_contexts
from warehouse.catalog import Catalog
from warehouse.errors import InputError
from warehouse.stores.archive import MANUAL_SOURCE, Document, DocumentKind

_JSON_OBJECT = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{")
_JSON_MARKS: dict[DocumentKind, re.Pattern[bytes]] = {
    "company_facts": re.compile(rb'"facts"\s*:\s*\{'),
    "filing_list": re.compile(rb'"accessionNumber"\s*:\s*\['),
    "tickers": re.compile(rb'"cik_str"\s*:'),
}
_CIK = re.compile(rb'"cik"\s*:\s*"?(\d{1,10})')
_COMPANY = re.compile(rb'"name"\s*:\s*"([^"\\]*)"')
_NOUNS = {"company_facts": "company facts", "filing_list": "filing list", "filing": "filing"}
_A_PART = (
    "One document of an SEC filing that has several. Its figures are read together with the document "
    "that names the filer: add that too, if you have not."
)


def recognise(content: bytes, name: str, catalog: Catalog) -> SavedDocument | None:
    """None if it is not an SEC file. InputError if it is one that cannot be used."""
    kind = _kind(content)
    if kind is None:
        if page := block_or_error_page(content):
            raise InputError(f"{name} holds no data: it is {page}. Save the document again.")
        return None
    if kind == "tickers":
        return SavedDocument(content, kind, name, "The SEC's ticker file, for `vendor add --ticker`.", [])
    try:
        return _read(content, name, kind, catalog)
    except ValueError as error:
        raise InputError(f"{name} looks like an SEC {_NOUNS[kind]} file, but {error}") from error


def _kind(content: bytes) -> DocumentKind | None:
    if _JSON_OBJECT.match(content):
        return next((kind for kind, mark in _JSON_MARKS.items() if mark.search(content)), None)
    return "filing" if is_xbrl(content) else None


def _read(content: bytes, name: str, kind: DocumentKind, catalog: Catalog) -> SavedDocument:
    if kind == "filing" and lacks_contexts(content):
        parse_filing(content)
        return SavedDocument(content, kind, name, _A_PART, [])
    cik, company = _filer(content, name, kind)
    vendor = catalog.vendor_by_cik(cik)
    if vendor is None:
        slug = re.sub(r"\W+", "", company.lower().partition(" ")[0]) or "SLUG"
        raise InputError(
            f"{name} is from {company or 'a company'} (CIK {cik}), which is not tracked. "
            f"First run: fabricscope vendor add {slug} --cik {cik} --name {quote(company or 'NAME')}"
        )
    sha256 = hashlib.sha256(content).hexdigest()
    document = Document(sha256=sha256, kind=kind, source=MANUAL_SOURCE, fetched_at=datetime.now(UTC))
    reading = read_sec_file(content, document, Mapping(catalog, vendor))
    records = [*reading.facts, *reading.reports]
    sourced = (
        f"{len(reading.reports)} periodic reports"
        if kind == "filing_list"
        else f"{len(reading.facts)} filed figures"
    )
    summary = f"SEC {_NOUNS[kind]} of {catalog.label(vendor)}: {sourced}."
    if reading.problems:
        summary += f" {len(reading.problems)} facts could not be read, the first: {reading.problems[0]}."
    found = [{"kind": record.kind, **record.model_dump()} for record in records]
    return SavedDocument(content, kind, name, summary, found, vendor, facts=reading.facts)


def _filer(content: bytes, name: str, kind: DocumentKind) -> tuple[int, str]:
    if kind == "filing":
        filing = read_xbrl(content)
        return filing.cik, filing.company
    if kind == "company_facts":
        company = read_company_facts(content, ())
        cik, title = company.cik, company.company
    else:
        listed_filings(content)
        number, named = _CIK.search(content), _COMPANY.search(content)
        cik, title = int(number[1]) if number else None, named[1].decode(errors="replace") if named else ""
    # An older page of a filing list is bare arrays: only the SEC's own file name says whose it is.
    if cik is None and (in_name := re.search(r"CIK(\d{10})", name)):
        cik = int(in_name[1])
    if cik is None:
        raise ValueError(
            "it does not say which company it is from. Keep the SEC's file name, which has the CIK."
        )
    return cik, title
