"""Whether a body is what was asked for, and whole. Each check raises a Fault for what must not be stored."""

import io
import re
import zipfile
from codecs import BOM_UTF8
from typing import Any

from spiders import edgar, twse
from spiders.faults import CUT_OFF, Barren, Fault, Transient
from spiders.page_text import is_bot_wall

_HEAD_BYTES = 8192
_TAIL_BYTES = 65536
_HTML = re.compile(rb"<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)
_HTML_END = re.compile(rb"</(?:html|body)\s*>", re.IGNORECASE)
_INLINE_XBRL = re.compile(rb"http://www\.xbrl\.org/20\d\d/inlineXBRL")
_INSTANCE = re.compile(rb"<(?:\w+:)?xbrl[\s>]")
_INSTANCE_END = re.compile(rb"</(?:\w+:)?xbrl\s*>")
_DATED_ROW = re.compile(rb"[\r\n]\"?\d{4}-\d\d-\d\d\"?,")
_TITLE = re.compile(rb"<title[^>]{0,200}>([^<]{1,200})<", re.IGNORECASE)
# Whole titles, or their part before the site's name: "Forward error correction at 1.6T" is an article.
_ERROR_TITLE = re.compile(
    r"(?:error\W*)?(?:[45]\d\d\W*)?(?:error|(?:page )?not found|forbidden|access denied|bad gateway"
    r"|(?:internal )?server error|(?:service )?(?:temporarily )?unavailable|too many requests"
    r"|(?:site |down for |under |scheduled )*maintenance|just a moment|attention required|sign in|log ?in)"
    r"\W*(?:[|–—-] .*)?",
    re.IGNORECASE,
)


class NotInline(Fault):
    """A report's primary document holds no XBRL."""


def is_html(content: bytes) -> bool:
    return bool(_HTML.search(content[:_HEAD_BYTES]))


def require_closed_markup(content: bytes) -> None:
    """For a reply that gave no length, in which only the markup can show that it is whole."""
    is_xml = content.lstrip().startswith((b"<?xml", b"<rss", b"<feed"))
    if is_html(content) and not is_xml and not _HTML_END.search(content):
        raise Transient(CUT_OFF)


def require_content(content: bytes) -> None:
    """Neither empty, nor an error page that came with the status of a success."""
    if not content.strip():
        raise Transient("an empty reply")
    if page := edgar.block_or_error_page(content):
        raise Transient(page)
    if _ERROR_TITLE.fullmatch(title := title_of(content)):
        raise Transient(f'an HTML error page, "{title}"')
    if is_html(content) and is_bot_wall(content):
        raise Fault("a check for robots or a web filter's notice, in place of the page")


def title_of(content: bytes) -> str:
    match = _TITLE.search(content[:_HEAD_BYTES]) if is_html(content) else None
    return " ".join(match[1].decode(errors="replace").split()) if match else ""


def unexpected(content: bytes, due: str) -> Transient:
    return Transient(f"{'HTML' if is_html(content) else 'something else'} where {due} was due")


def json_object(content: bytes) -> dict[str, Any]:
    require_content(content)
    try:
        return edgar.json_object(content)
    except ValueError as error:
        if content.removeprefix(BOM_UTF8).lstrip().startswith(b"{"):
            raise Transient("the JSON is cut off or damaged") from error
        raise unexpected(content, "JSON") from error


def company_facts(cik: int, content: bytes) -> None:
    document = json_object(content)
    if not isinstance(document.get("facts"), dict):
        raise Fault("JSON, but not company facts")
    _require_filer(document, cik)
    if not document["facts"]:
        raise Barren("the SEC holds no XBRL facts for this filer; check the CIK")


def filing_list(cik: int, content: bytes) -> None:
    _require_filer(json_object(content), cik)
    try:
        edgar.older_pages(content)
        filings = edgar.listed_filings(content)
    except ValueError as error:
        raise Fault(str(error)) from error
    if not filings:
        raise Barren("the list holds no filings")


def _require_filer(document: dict[str, Any], cik: int) -> None:
    if str(document.get("cik", cik)).lstrip("0") != str(cik):
        raise Fault(f"the reply is about another filer, CIK {str(document['cik'])[:12]}")


def tickers(content: bytes) -> None:
    if not any(isinstance(row, dict) and "cik_str" in row for row in json_object(content).values()):
        raise Fault("JSON, but not a list of tickers")


def inline_report(content: bytes) -> None:
    require_content(content)
    if not _INLINE_XBRL.search(content):
        raise NotInline("not inline XBRL, and no XBRL instance was found beside it")
    if not _HTML_END.search(content[-_TAIL_BYTES:]):
        raise Transient(CUT_OFF)


def instance(content: bytes) -> None:
    require_content(content)
    if not _INSTANCE.search(content[:_HEAD_BYTES]):
        raise unexpected(content, "an XBRL instance")
    if not _INSTANCE_END.search(content[-_TAIL_BYTES:]):
        raise Transient(CUT_OFF)


def prose(content: bytes) -> None:
    """A page, plain text or a PDF."""
    require_content(content)
    if content.startswith(b"%PDF"):
        if b"%%EOF" not in content[-_TAIL_BYTES:]:
            raise Transient(CUT_OFF)
    elif b"\x00" in content[:_HEAD_BYTES] and not content.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise Fault("neither a page, nor text, nor a PDF")


def workbook(content: bytes) -> None:
    require_content(content)
    if not content.startswith(b"PK"):
        raise unexpected(content, "a workbook")
    if not zipfile.is_zipfile(io.BytesIO(content)):
        raise Transient(CUT_OFF)


def daily_rates(content: bytes) -> None:
    """A CSV whose rows start with a date, or a zip."""
    require_content(content)
    if content.startswith(b"PK"):
        if not zipfile.is_zipfile(io.BytesIO(content)):
            raise Transient(CUT_OFF)
    elif is_html(content) or not _DATED_ROW.search(content[:_HEAD_BYTES]):
        raise unexpected(content, "a table of rates")


def monthly_revenue(company_code: str, content: bytes) -> None:
    require_content(content)
    try:
        row = twse.company_row(content, company_code)
    except ValueError as error:
        raise unexpected(content, "a whole table in JSON") from error
    if row is None:
        raise Barren(f"the table has no row for the code {company_code}")
