"""The pure parts: addresses, filing lists, error pages, bodies and links."""

import gzip
import json
import zlib
from contextlib import suppress
from datetime import date
from functools import partial
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scrapy import Request
from scrapy.http import Response
from scrapy.settings import Settings
from scrapy.signalmanager import SignalManager

from spiders import bodies, edgar, links
from spiders.addresses import redirect_target
from spiders.faults import Fault
from spiders.middleware.compression import Compression
from tests.spiders import invented

MIRROR = "http://127.0.0.1:8000"
SITEMAP = b"<urlset><url><loc>https://example.com/a</loc><lastmod>2026-01-01</lastmod></url></urlset>"
CHECKS = [
    (partial(bodies.company_facts, 1), invented.company_facts(1)),
    (partial(bodies.filing_list, 1), invented.filing_list(1, (1, "10-K"), files=[{"name": "a.json"}])),
    (bodies.inline_report, invented.report(2)),
    (bodies.instance, invented.INSTANCE),
    (bodies.prose, invented.page()),
    (links.feed_links, invented.feed("https://example.com/a")),
    (links.sitemap_links, SITEMAP),
    (links.listing_links, invented.page('<a href="/a">a</a>')),
    (links.attachments, invented.filing_index(a="EX-99.1")),
    (
        lambda body: decoded(body, "gzip, deflate"),
        gzip.compress(b"invented" * 20, mtime=0),
    ),
]
COMPRESSION = Compression(crawler=SimpleNamespace(settings=Settings(), stats=None, signals=SignalManager()))


def decoded(body, encoding):
    response = Response(MIRROR, body=body, headers={"Content-Encoding": encoding})
    return COMPRESSION.process_response(Request(MIRROR), response).body


@pytest.mark.parametrize(
    ("location", "real"),
    [
        ("https://example.com/b#top", "https://example.com/b"),
        ("b", "https://example.com/news/b"),
        ("/b", "https://example.com/b"),
        ("/example.com/news/a/", "https://example.com/news/a/"),
        (f"{MIRROR}/other.example/b", "https://other.example/b"),
        ("//other.example/b", "https://other.example/b"),
    ],
)
def test_a_redirect_through_a_mirror_leads_to_the_real_address(location, real):
    assert redirect_target("https://example.com/news/a", location, MIRROR, {"example.com"}) == real


def test_a_list_and_an_older_page_give_the_same_filings():
    filing = (7, "8-K", "2025-04-20", "2.02,9.01")
    (listed,) = edgar.listed_filings(invented.filing_list(1, filing))
    assert listed[:6] == (
        invented.accession(7),
        "8-K",
        date(2025, 4, 20),
        None,
        "report.htm",
        ("2.02", "9.01"),
    )
    assert edgar.listed_filings(json.dumps(invented.filing_columns(filing)).encode()) == [listed]


@pytest.mark.parametrize(
    "change",
    [{"form": []}, {"form": [None]}, {"accessionNumber": ["../x"]}, {"filingDate": ["soon"]}, {"items": 5}],
)
def test_an_unsound_list_is_refused_whole(change):
    with pytest.raises(ValueError, match="not a sound filing list"):
        edgar.listed_filings(json.dumps(invented.filing_columns((1, "10-K")) | change).encode())


@pytest.mark.parametrize(
    ("name", "status", "is_block"),
    [
        ("rate_threshold_exceeded.html", 200, True),
        ("undeclared_automated_tool.html", 200, True),
        ("503_file_unavailable.html", 503, False),
        ("403_accessdenied_missing_path.xml", 403, False),
        ("404_nosuchkey.xml", 404, False),
    ],
)
def test_the_secs_real_error_pages_are_known(corpus, name, status, is_block):
    content = (corpus / "saved" / "errors" / name).read_bytes()
    assert edgar.block_or_error_page(content).startswith("the SEC's")
    assert edgar.is_block(status, content) == is_block


def test_no_real_document_is_taken_for_an_error_page(corpus):
    paths = [*(corpus / "web").rglob("*.htm"), *(corpus / "saved" / "pages").iterdir()]
    assert len(paths) > 30
    for path in paths:
        bodies.prose(path.read_bytes())


def test_a_real_index_lists_its_exhibits(corpus):
    (path,) = (corpus / "web").rglob("0001045810-26-000051-index.htm")
    assert links.attachments(path.read_bytes())[:2] == [
        ("nvda-20260520.htm", "8-K"),
        ("q1fy27pr.htm", "EX-99.1"),
    ]


@pytest.mark.parametrize(
    "title", ["Forward error correction at 1.6T", "Error rates fall", "500 systems ranked"]
)
def test_an_article_about_errors_is_not_an_error_page(title):
    bodies.prose(invented.page(title=title))
    with pytest.raises(Fault, match="error page"):
        bodies.prose(invented.page(title=f"Page not found | {title}"))


@pytest.mark.parametrize(
    ("body", "encoding"),
    [
        (zlib.compress(b"whole"), "deflate"),
        (zlib.compress(b"whole", wbits=-15), "deflate"),
        (gzip.compress(b"who", mtime=0) + gzip.compress(b"le", mtime=0), "gzip"),
        (gzip.compress(b"whole", mtime=0) + b"\r\n", "gzip"),
        (b"whole", "gzip"),
    ],
    ids=["zlib", "raw", "two members", "trailing bytes", "mislabelled"],
)
def test_compression_is_undone(body, encoding):
    assert decoded(body, encoding) == b"whole"


@pytest.mark.parametrize("check", [links.feed_links, links.sitemap_links, links.attachments, bodies.instance])
def test_a_page_is_not_taken_for_another_kind_of_document(check):
    with pytest.raises(Fault, match="HTML where"):
        check(invented.page())


def test_half_a_feed_is_not_taken_for_a_short_one():
    with pytest.raises(Fault, match="cut off"):
        links.feed_links(invented.feed("https://example.com/a", "https://example.com/b")[:-60])


@settings(derandomize=True, deadline=None, max_examples=500, database=None)
@given(st.sampled_from(CHECKS), st.integers(0, 400), st.integers(0, 400), st.binary(max_size=8))
def test_a_mangled_body_gives_a_fault_or_a_result(case, start, length, noise):
    check, sound = case
    check(sound)
    start %= len(sound)
    with suppress(Fault):
        check(sound[:start] + noise + sound[start + length :])
