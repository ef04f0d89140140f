"""Filings as they are really served and saved: with injected markup, and in several documents."""

import pytest

from pipelines.ingest.sec import recognise
from pipelines.load.filings import read_filings
from pipelines.readers.sec.xbrl import read_xbrl
from tests.filings import CIK, catalog_with_acme, context, inline, number
from warehouse.home.cache import Cache
from warehouse.stores.archive import Archive

CATALOG = catalog_with_acme()
INJECTED = [
    '<script type="text/javascript" src="https://www.sec.gov/akam/13/0a"  defer></script>',
    '<noscript><img src="https://www.sec.gov/akam/13/pixel?a=b&c=d" style="visibility: hidden"></noscript>',
    "<SCRIPT>if (a < b && c) { d = '</p>' }</SCRIPT>",
    '<link rel="stylesheet" href="/a"><script src="/b" async defer></script>',
]


@pytest.mark.parametrize("markup", INJECTED)
@pytest.mark.parametrize("before", [b"<ix:header>", b"</body>", None])
def test_injected_markup_is_read_through(markup, before):
    report = inline(number("77") + number("5", name="us-gaap:GrossProfit"))
    served = report.replace(before, markup.encode() + before) if before else report + markup.encode()
    assert [fact.value for fact in read_xbrl(served).facts] == [77_000_000, 5_000_000]


def own(document, day):
    return document.replace(b"<html ", f'<html xmlns:acme="http://example.com/{day}" '.encode())


def main(period, day):
    return own(inline("", context("q", period)), day)


def part(millions, day):
    namespace = 'xmlns:ix="http://www.xbrl.org/2013/inlineXBRL"'
    return own(f"<html {namespace}><body>{number(millions)}</body></html>".encode(), day)


def read(home, saved=()):
    archive = Archive(home)
    for name, content in saved:
        recognise(content, name, CATALOG).store(archive)
    rows, notices = read_filings(home, CATALOG, archive.documents(), (), Cache(home.cache))
    return {(str(row.record.period_end), row.record.value) for row in rows}, [each.detail for each in notices]


def test_each_part_is_read_with_its_own_filing_in_any_order(home):
    figures, notices = read(home, [("a-20240630_d2.htm", part("88", "20240630"))])
    assert not figures and "add the document of its filing that names the filer" in notices[0]
    figures, notices = read(
        home,
        [
            ("a-20240331.htm", main("2024Q1", "20240331")),
            ("a-20240630 (1).htm", main("2024Q2", "20240630")),
            ("exhibit 13.htm", part("77", "20240331")),
        ],
    )
    assert (figures, notices) == ({("2024-03-31", 77_000_000), ("2024-06-30", 88_000_000)}, [])


def test_a_part_that_fits_two_filings_is_given_to_neither_unless_its_name_says(home):
    two = [("one.htm", main("2024Q1", "same")), ("two.htm", main("2024Q2", "same"))]
    figures, (notice,) = read(home, [*two, ("statements.htm", part("77", "same"))])
    assert not figures and notice.startswith("statements.htm is not read")
    assert read(home, [("two_d2.htm", part("88", "same"))])[0] == {("2024-06-30", 88_000_000)}


def test_a_report_that_cannot_be_read_is_no_fault_once_its_instance_is(home):
    def fetched(name, content):
        url, meta = f"https://www.sec.gov/{name}", {"accession": f"{CIK:010d}-24-000001", "form": "10-Q"}
        Archive(home).store(content, kind="filing", source="sec", vendor="acme", url=url, meta=meta)
        return read(home)

    assert "not well-formed" in fetched("a.htm", inline(number("77") + "<br>"))[1][0]
    instance = f"""<x:xbrl xmlns:x="http://www.xbrl.org/2003/instance" xmlns:g="http://fasb.org/us-gaap/2024">
    {context("q", "2024Q1")}<x:unit id="usd"><x:measure>iso4217:USD</x:measure></x:unit>
    <g:Revenues contextRef="q" unitRef="usd" decimals="-6">77000000</g:Revenues></x:xbrl>"""
    assert fetched("a_htm.xml", instance.encode()) == ({("2024-03-31", 77_000_000)}, [])
