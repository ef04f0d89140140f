"""The SEC's addresses, filing lists and error pages. Readers use this too, so it never imports Scrapy."""

import re
from datetime import date
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import orjson

HOSTS = ("www.sec.gov", "data.sec.gov")
TICKERS_URL = "https://www.sec.gov/files/company_tickers.json"
EARNINGS_ITEM = "2.02"

_ACCESSION = re.compile(r"\d{10}-\d{2}-\d{6}")
_FILE_NAME = re.compile(r"\w[\w.-]*")
_SITE_TITLE = re.compile(rb"<title>\s*SEC\.gov\s*\|\s*([^<]{1,200})", re.IGNORECASE)
_STORAGE_ERROR = re.compile(rb"\s*(?:<\?xml[^>]*>\s*)?<Error>\s*<Code>(\w{1,60})</Code>")
_BLOCK = re.compile(r"rate threshold|undeclared automated tool|traffic limit", re.IGNORECASE)
_ERROR = re.compile(r"unavailable|not found|error|denied|maintenance", re.IGNORECASE)
# The delivery network's own "Access Denied" page links to its help on this host.
_DELIVERY_NETWORK = b"edgesuite"
_HEAD_BYTES = 8192


class ListedFiling(NamedTuple):
    accession: str
    form: str
    filed_on: date
    report_date: date | None
    primary_document: str
    """Empty for the oldest filings."""
    items: tuple[str, ...]
    has_xbrl: bool | None = None
    """None where the list does not say."""

    @property
    def is_amendment(self) -> bool:
        return self.form.endswith("/A")

    @property
    def base_form(self) -> str:
        return self.form.removesuffix("/A")

    @property
    def is_earnings_release(self) -> bool:
        return self.base_form == "8-K" and EARNINGS_ITEM in self.items

    @property
    def is_foreign_notice(self) -> bool:
        """A foreign filer's one form for all its news, results included."""
        return self.base_form == "6-K"


class OlderPage(NamedTuple):
    url: str
    last_filed_on: date


def is_sec(url: str) -> bool:
    return f".{urlsplit(url).hostname}".rstrip(".").endswith(".sec.gov")


def company_facts_url(cik: int) -> str:
    return f"https://data.sec.gov/api/xbrl/companyfacts/CIK{cik:010d}.json"


def filing_list_url(cik: int) -> str:
    return f"https://data.sec.gov/submissions/CIK{cik:010d}.json"


def document_url(cik: int, accession: str, name: str) -> str:
    return f"https://www.sec.gov/Archives/edgar/data/{cik}/{accession.replace('-', '')}/{name}"


def filing_index_url(cik: int, accession: str) -> str:
    return document_url(cik, accession, f"{accession}-index.htm")


def instance_url(cik: int, accession: str, primary_document: str) -> str:
    """The SEC's own extract of every fact in an inline report, however many files that spans."""
    return document_url(cik, accession, f"{PurePosixPath(primary_document).stem}_htm.xml")


def is_file_name(name: str) -> bool:
    """Whether a name that a reply gave stays inside its folder."""
    return bool(_FILE_NAME.fullmatch(name))


def listed_filings(content: bytes) -> list[ListedFiling]:
    """The rows of a filing list, or of one of its older pages. Raises ValueError for anything else."""
    document = json_object(content)
    try:
        columns = document["filings"]["recent"] if "filings" in document else document
        blank = [None] * len(columns["accessionNumber"])
        required = [columns[name] for name in ("accessionNumber", "form", "filingDate")]
        optional = [columns.get(name, blank) for name in ("reportDate", "primaryDocument", "items", "isXBRL")]
        return [_filing(*cells) for cells in zip(*required, *optional, strict=True)]
    except KeyError as error:
        raise ValueError(f"not a filing list: it has no {error}") from error
    except (TypeError, AttributeError, ValueError) as error:
        raise ValueError(f"not a sound filing list: {error}") from error


def _filing(
    accession: str, form: str, filed_on: str, report_date: str, primary: str, items: str, xbrl: int | None
) -> ListedFiling:
    if not _ACCESSION.fullmatch(accession):
        raise ValueError(f"{accession[:40]!r} is not an accession number")
    return ListedFiling(
        accession,
        form.strip(),
        date.fromisoformat(filed_on),
        date.fromisoformat(report_date) if report_date else None,
        (primary or "").strip(),
        tuple(item.strip() for item in items.split(",")) if items else (),
        None if xbrl is None else bool(xbrl),
    )


def older_pages(content: bytes) -> list[OlderPage]:
    """The further pages that a filing list names. Raises ValueError if it names them badly."""
    try:
        files = json_object(content).get("filings", {}).get("files") or []
        if bad := [file["name"] for file in files if not is_file_name(file["name"])]:
            raise ValueError(f"{bad[0][:60]!r} is not a file name")
        return [
            OlderPage(
                f"https://data.sec.gov/submissions/{file['name']}",
                date.fromisoformat(file["filingTo"]) if file.get("filingTo") else date.max,
            )
            for file in files
        ]
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise ValueError(f"not a sound list of older pages: {error}") from error


def json_object(content: bytes) -> dict[str, Any]:
    try:
        document = orjson.loads(content.removeprefix(b"\xef\xbb\xbf"))
    except orjson.JSONDecodeError as error:
        raise ValueError(f"not valid JSON: {error}") from error
    if not isinstance(document, dict):
        raise ValueError("not a JSON object")
    return document


def block_or_error_page(content: bytes) -> str | None:
    """What it is, such as `the SEC's error page "File Unavailable"`, or None for a real document."""
    if error := _STORAGE_ERROR.match(content[:_HEAD_BYTES]):
        return f'the SEC\'s error reply "{error[1].decode()}"'
    title = _site_title(content)
    if _BLOCK.search(title):
        return f'the SEC\'s block page "{title}"'
    return f'the SEC\'s error page "{title}"' if _ERROR.search(title) else None


def is_block(status: int, content: bytes) -> bool:
    """The SEC's block page can come with any status. A 403 from anyone else is a web filter's."""
    title = _site_title(content)
    is_its_own = bool(title) or _DELIVERY_NETWORK in content[:_HEAD_BYTES]
    return status == 429 or (status == 403 and is_its_own) or bool(_BLOCK.search(title))


def is_missing_file(content: bytes) -> bool:
    """Of a 403's body."""
    return bool(_STORAGE_ERROR.match(content[:_HEAD_BYTES]))


def _site_title(content: bytes) -> str:
    match = _SITE_TITLE.search(content[:_HEAD_BYTES])
    return " ".join(match[1].decode(errors="replace").split()) if match else ""
