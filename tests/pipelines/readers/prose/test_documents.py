"""Whole documents in each format. Real ones come from the corpus; the rest are invented."""

import pytest

from tests.pipelines.readers.prose.support import lines, read

NVIDIA = "web/www.sec.gov/Archives/edgar/data/1045810"
RELEASE = """<html><body><h1>Arista Networks Reports Third Quarter 2026 Financial Results</h1>
<p>SANTA CLARA, Calif. - November 3, 2026 - Arista Networks (NYSE: ANET) invented these results.</p>
<p>Condensed Consolidated Statements of Operations</p><p>(In {scale})</p>
<table><tr><td></td><td colspan="2">Three Months Ended September 30,</td>
<td colspan="2">Nine Months Ended September 30,</td></tr>
<tr><td></td><td>2026</td><td>2025</td><td>2026</td><td>2025</td></tr>
<tr><td>Total revenue</td><td>$ 3,100</td><td>2,100</td><td>8,700</td><td>6,100</td></tr></table>
<p>Condensed Consolidated Balance Sheets</p><p>(In {scale})</p>
<table><tr><td></td><td>September 30, 2026</td><td>December 31, 2025</td></tr>
<tr><td>Inventories</td><td>3,000</td><td>2,200</td></tr></table></body></html>"""


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        (
            f"{NVIDIA}/000104581026000051/q1fy27pr.htm",
            [
                "networking_revenue FY2027Q1 14.8 usd_billion",
                "networking_revenue growth_yoy FY2027Q1 199 percent",
                "networking_revenue growth_qoq FY2027Q1 35 percent",
                "inventory FY2027Q1 reported 25797 usd_million",
                "revenue FY2027Q2 guidance about 91.0 usd_billion",
            ],
        ),
        (
            f"{NVIDIA}/000104581024000113/q1fy25cfocommentary.htm",
            [
                "networking_revenue FY2025Q1 reported 3171 usd_million",
                "networking_revenue growth_qoq FY2025Q1 -5 percent",
            ],
        ),
        ("saved/pages/nvidia-newsroom-fy2026q2.html", ["revenue FY2026Q2 reported 46743 usd_million"]),
        ("saved/pages/celestica-10q-2025q3.pdf", ["communications_revenue growth_yoy FY2025Q3 82 percent"]),
    ],
)
def test_a_real_release_yields_its_figures_and_one_value_for_each(corpus, file, expected):
    reading = read((corpus / file).read_bytes())
    assert set(expected) <= set(lines(reading))
    records = [proposal.record for proposal in reading.proposals]
    assert len({(row.metric, row.measure, row.of, row.period, row.basis) for row in records}) == len(records)


def test_an_unrelated_wire_release_yields_nothing(corpus):
    assert lines(read((corpus / "saved/pages/prnewswire-unrelated-company.html").read_bytes())) == []


@pytest.mark.parametrize(("scale", "unit"), [("millions", "usd_million"), ("thousands", "usd_thousand")])
def test_a_table_is_read_by_its_scale_and_its_column_dates(scale, unit):
    assert lines(read(RELEASE.format(scale=scale))) == [
        f"revenue FY2026Q3 reported 3100 {unit}",
        f"revenue FY2025Q3 reported 2100 {unit}",
        f"revenue FY2026Q1-FY2026Q3 reported 8700 {unit}",
        f"revenue FY2025Q1-FY2025Q3 reported 6100 {unit}",
        f"inventory FY2026Q3 reported 3000 {unit}",
        f"inventory FY2025Q4 reported 2200 {unit}",
    ]


def test_a_table_with_no_scale_is_listed_and_not_guessed():
    reading = read(RELEASE.replace("<p>(In {scale})</p>", ""))
    assert (reading.proposals, bool(reading.unread)) == ([], True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_reads_the_same_in_any_encoding_and_wrapped(encoding):
    text = "In the quarter just ended, NVIDIA’s networking revenue was\r\n$19.2 billion.\r\n"
    assert lines(read(text.encode(encoding), vendor="nvidia", period="FY2027Q3")) == [
        "networking_revenue FY2027Q3 19.2 usd_billion"
    ]


def test_a_user_can_teach_it_a_word(cli, home, tmp_path):
    remarks = tmp_path / "call.txt"
    remarks.write_text("Networking revenue mushroomed 20% sequentially. This is invented.")
    command = ("ingest", remarks, "--vendor", "NVDA", "--period", "FY2027Q3", "--dry-run", "--format", "json")
    home.catalog.mkdir()
    (home.catalog / "words.toml").write_text('[prose.more_words.direction]\ndown = "mushroomed"\n')
    assert [(row["measure"], row["value"]) for row in cli(*command).rows] == [("growth_qoq", -20)]


def test_guidance_in_the_summary_ends_at_the_dateline():
    page = """<html><body><h1>Cisco Reports First Quarter Earnings</h1>
    <p>FY 2027 Guidance:</p><ul><li>Revenue: $72.2 billion - $73.4 billion</li></ul>
    <p>SAN JOSE, Calif. -- November 12, 2026 -- Cisco (NASDAQ: CSCO) invented these results for the
    period ended October 24, 2026.</p><p>Deferred Revenue -- $28.0 billion.</p></body></html>"""
    assert lines(read(page)) == [
        "revenue FY2027 guidance range 72.2 73.4 usd_billion",
        "deferred_revenue FY2027Q1 28.0 usd_billion",
    ]


def test_a_row_called_total_or_current_takes_its_line_from_the_table():
    page = """<html><body><p>DEFERRED REVENUE</p><p>(In millions)</p><table>
    <tr><td></td><td>October 24, 2026</td></tr><tr><td>Deferred revenue:</td></tr>
    <tr><td>Product</td><td>13,000</td></tr><tr><td>Total</td><td>28,000</td></tr>
    <tr><td>Reported as:</td></tr><tr><td>Current</td><td>16,000</td></tr>
    <tr><td>Noncurrent</td><td>12,000</td></tr></table></body></html>"""
    assert lines(read(page, vendor="cisco")) == [
        "deferred_revenue FY2027Q1 reported 28000 usd_million",
        "deferred_revenue_current FY2027Q1 reported 16000 usd_million",
        "deferred_revenue_noncurrent FY2027Q1 reported 12000 usd_million",
    ]
