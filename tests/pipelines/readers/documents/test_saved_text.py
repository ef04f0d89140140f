"""Invented releases, as converters and extractors leave them."""

from datetime import date

import pytest

from pipelines.readers.documents.dates import stated_date
from pipelines.readers.prose.vendor.tables.setting import currency_in, scale_in
from pipelines.readers.tables.units import Unit, find_unit
from tests.pipelines.readers.documents.test_files import mail
from tests.pipelines.readers.prose.support import lines, read

START, END = "In this invented quarter, as in the one before it, networking revenue", "was $21.5 billion."
NETWORKING = "networking_revenue FY2027Q3 21.5 usd_billion"
HEAD = "Invented Transcripts, page {}"


def found(text):
    return lines(read(text, vendor="nvidia", period="FY2027Q3"))


@pytest.mark.parametrize(
    "text",
    [
        f"{START}\n\n{END}",
        f"{HEAD.format(1)}\nIt began.\n{HEAD.format(2)}\n{START}\n\n17\n{HEAD.format(3)}\n{END}",
        f"<html><body><p>{START}<br>{END}</p></body></html>",
        f"<html><body><div>{START}</div><div>{END}</div></body></html>",
        f"> {START}\n> {END}",
        "[Networking](https://example.com/q1-2020) revenue was $21.5 billion.",
        "Highlights\n\uf0b7\nNetworking revenue:\n$21.5 billion",
        "Third Quarter Fiscal 2027 Results\nNetworking revenue for the period was $21.5 billion",
    ],
)
def test_a_sentence_is_whole_however_it_was_broken(text):
    assert found(text) == [NETWORKING]


def test_wrapped_lines_that_end_on_a_period_and_a_figure_are_no_table():
    text = (
        "It went very well indeed. For the third quarter of fiscal\n"
        "2027, as we had hoped all along, networking grew 9%\nsequentially."
    )
    assert found(text) == ["networking_revenue growth_qoq FY2027Q3 9 percent"]


@pytest.mark.parametrize("margin", ["Non -GAAP", "Non–GAAP"])
def test_a_hyphen_may_be_loose(margin):
    assert found(f"{margin} gross margin was 71%.") == [
        "adjusted_gross_profit share revenue FY2027Q3 71 percent"
    ]


@pytest.mark.parametrize(
    "opening",
    [
        '<div align="center">\n\n# Invented Results\n\n</div>\n\n',
        '<img src="logo.png">\n\n',
        "Invented\x02 Results\n\n",
        "| Source | Invented |\n|---|---|\n| Kind | Release |\n\nEXAMPLE, Calif. -- November 18, 2026 -- ",
    ],
)
def test_a_file_is_not_refused_for_how_it_opens(cli, built_home, tmp_path, opening):
    path = tmp_path / "release.md"
    path.write_text(f"{opening}{START} {END}\n\nIt was a good one.\n")
    options = ("--vendor", "nvidia", "--period", "FY2027Q3", "--dry-run", "--format", "json")
    assert [row["metric"] for row in cli("ingest", str(path), *options).rows] == ["networking_revenue"]


def test_a_broken_attachment_does_not_lose_the_mail():
    reading = read(mail(f"{START} {END}", slides=b"%PDF-1.4 broken"), vendor="nvidia", period="FY2027Q3")
    assert lines(reading) == [NETWORKING]
    assert any("attachment slides was not read" in row.warning for row in reading.warnings)


@pytest.mark.parametrize(
    "dateline",
    [
        "EXAMPLE CITY, Calif., November 18, 2026. It",
        "Example City, Calif., Nov. 18, 2026.",
        "Example City, Calif. (November 18, 2026) - It",
        "EXAMPLE, Calif.--(BUSINESS WIRE)-- November 18, 2026 -- It",
    ],
)
def test_a_dateline_gives_the_date(dateline):
    assert stated_date(dateline) == date(2026, 11, 18)


@pytest.mark.parametrize(
    "text",
    [
        "Quarter Ended - October 25, 2026 - Unaudited",
        "The sale of the invented unit closed on May 3, 2026. It",
    ],
)
def test_another_date_is_no_dateline(text):
    assert stated_date(text) is None


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (
            "Q3 FY27 Q3 FY26 Y/Y\nNetworking revenue 21,000 14,000 50",
            ["FY2027Q3 reported 21000", "FY2026Q3 reported 14000", "growth_yoy FY2027Q3 reported 50"],
        ),
        (
            "Q3 FY27 Q3 FY27 YTD\nNetworking revenue 21,000 54,000",
            ["FY2027Q3 reported 21000", "FY2027Q1-FY2027Q3 reported 54000"],
        ),
        (
            "Q3 GAAP Results\nQ3 FY27 Q3 FY26\nNetworking revenue 21,000 14,000",
            ["FY2027Q3 reported 21000", "FY2026Q3 reported 14000"],
        ),
        (
            "Fourth Quarter of 2027 (Q4 2027) Guidance\nNetworking revenue $22,000 to $23,000",
            ["FY2027Q4 guidance range 22000 23000"],
        ),
    ],
)
def test_more_headings_and_rates_with_no_sign(table, expected):
    assert [" ".join(line.split()[1:-1]) for line in found(f"(In millions)\n{table}")] == expected


def test_a_tables_heading_is_no_analyst():
    table = "(In millions)\nQ3 FY27\nQ2 FY27\nQ/Q\nRevenue\n$110,000\n$100,000\n10%\n"
    assert NETWORKING in found(f"{table}\n{START} {END}")


@pytest.mark.parametrize(
    ("words", "currency", "scale"),
    [("RMB mn", "cny", "million"), ("HK$ bn", "hkd", "billion"), ("renminbi thousands", "cny", "thousand")],
)
def test_a_unit_means_the_same_over_a_sheet_and_over_a_releases_table(words, currency, scale):
    caption = f"(in {words})"
    assert find_unit(words) == Unit(currency, scale) == (currency_in(caption), scale_in(caption))
