"""Invented documents in the shapes that the SEC and newsrooms serve, and the jobs that crawl them."""

import json

from spiders import edgar
from spiders.job import Job
from spiders.launch import crawl
from tests.support import TODAY
from warehouse.catalog.sources import Source
from warehouse.home.settings import Settings
from warehouse.stores.archive import Archive

SITE = "https://news.example.com"
FEED = f"{SITE}/feed"
BLOCK_PAGE = b"<html><head><title>SEC.gov | Request Rate Threshold Exceeded</title></head></html>"
MISSING_FILE = b'<?xml version="1.0"?>\n<Error><Code>AccessDenied</Code></Error>'
INSTANCE = b'<?xml version="1.0"?><xbrl xmlns="http://www.xbrl.org/2003/instance"></xbrl>'


def page(text="An invented page.", title="Invented"):
    return f"<html><head><title>{title}</title></head><body><p>{text}</p></body></html>".encode()


def feed(*urls, title="Invented headline", published="Tue, 03 Mar 2026 14:00:00 GMT"):
    items = "".join(
        f"<item><title>{title}</title><link>{url}</link><pubDate>{published}</pubDate></item>" for url in urls
    )
    return f'<rss version="2.0"><channel><title>Invented</title>{items}</channel></rss>'.encode()


def company_facts(cik, revenue=None):
    """`revenue` gives calendar 2025's first three quarters by number, in US dollars."""
    dates = {1: ("01-01", "03-31", "05-01"), 2: ("04-01", "06-30", "08-01"), 3: ("07-01", "09-30", "11-01")}
    rows = [
        dict(zip(("start", "end", "filed"), (f"2025-{day}" for day in dates[quarter]), strict=True))
        | {"val": value, "accn": accession(quarter), "fy": 2025, "fp": f"Q{quarter}", "form": "10-Q"}
        for quarter, value in (revenue or {1: 100_000_000}).items()
    ]
    facts = {"us-gaap": {"Revenues": {"units": {"USD": rows}}}}
    return json.dumps({"cik": cik, "entityName": "Invented", "facts": facts}).encode()


def accession(number):
    return f"0000000009-25-{number:06d}"


def filing_columns(*filings):
    """Each filing is (number, form), and then perhaps its filing date and its items."""
    rows = [(*filing, *("2025-05-01", "")[len(filing) - 2 :]) for filing in filings]
    return {
        "accessionNumber": [accession(row[0]) for row in rows],
        "form": [row[1] for row in rows],
        "filingDate": [row[2] for row in rows],
        "items": [row[3] for row in rows],
        "reportDate": ["2025-03-31" if row[1].startswith("10-") else "" for row in rows],
        "primaryDocument": ["report.htm"] * len(rows),
    }


def filing_list(cik, *filings, files=()):
    recent = filing_columns(*(filings or [(999, "4")]))
    return json.dumps({"cik": f"{cik:010d}", "filings": {"recent": recent, "files": list(files)}}).encode()


def report(facts=200, prefix="us-gaap"):
    tags = f'<ix:nonFraction name="{prefix}:Invented">1</ix:nonFraction>' * facts
    body = f'<body><context id="c"/>{tags}</body>'
    return f'<html xmlns:ix="http://www.xbrl.org/2013/inlineXBRL">{body}</html>'.encode()


def filing_index(**types):
    rows = "".join(
        f'<tr><td>1</td><td></td><td><a href="/ix?doc=/folder/{name}">{name}</a></td><td>{kind}</td></tr>'
        for name, kind in types.items()
    )
    return f"<html><body><table>{rows}</table></body></html>".encode()


def filed(number, name="report.htm", cik=1):
    return edgar.document_url(cik, accession(number), name)


def add_filer(web, cik, *filings, **details):
    web[edgar.company_facts_url(cik)] = company_facts(cik)
    web[edgar.filing_list_url(cik)] = filing_list(cik, *filings, **details)


def crawl_sec(home, web, ciks, **settings):
    """The attempt for each vendor; `ciks` gives each one's CIKs."""
    job = Job(
        root=home.root,
        settings=Settings(**web.settings | settings),
        slug="sec",
        source=Source(name="SEC", kind="sec"),
        vendors=tuple(ciks),
        ciks=ciks,
        forms=("10-K", "10-Q"),
    )
    return {attempt.vendor: attempt for attempt in crawl(job)}


def crawl_source(home, web, settings=None, today=TODAY, **entry):
    source = Source(name="Invented", **entry)
    settings = Settings(**web.settings | (settings or {}))
    job = Job(
        root=home.root, settings=settings, slug="news", source=source, vendors=[source.vendor], today=today
    )
    (attempt,) = crawl(job)
    return attempt


def stored(home, kind=None):
    return [document.url for document in Archive(home).documents() if kind in (None, document.kind)]
