"""Tables in the layouts that releases use. Every figure is invented."""

import re

import pytest

from tests.pipelines.readers.prose.release_layouts import LAYOUTS
from tests.pipelines.readers.prose.support import UNREAD, lines, read


def figures(text, vendor="arista", period="FY2026Q3"):
    """Without the usual basis and unit."""
    found = lines(read(text, vendor=vendor, period=period))
    return {re.sub(" reported| usd_million| percent", "", line) for line in found}


def listed(text):
    return {line.strip() for line in text.strip().split(";")}


INCOME = [
    ["(In millions, except share amounts in thousands)"],
    ["", "Three Months Ended", "", "Nine Months Ended", ""],
    ["", "September 30, 2026", "September 30, 2025", "September 30, 2026", "September 30, 2025"],
    ["Revenue:"],
    ["Product", "$ 2,600.5", "$ 1,900.0", "$ 7,000.0", "$ 5,000.0"],
    ["Service (1)", "500.0", "400.0", "1,400.0", "1,100.0"],
    ["Total revenue", "3,100.5", "2,300.0", "8,400.0", "6,100.0"],
    ["Cost of revenue:"],
    ["Product", "1,000.0", "700.0", "2,900.0", "2,000.0"],
    ["Service", "90.0", "70.0", "250.0", "200.0"],
]
CONTAINERS = {
    "html": lambda rows: "<html><table>{}</table></html>".format(
        "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    ),
    "markdown": lambda rows: "\n".join(f"| {' | '.join(row)} |" for row in rows),
    "aligned": lambda rows: "\n".join("".join(cell.ljust(22) for cell in row) for row in rows),
    "tabs": lambda rows: "\n".join("\t".join(row) for row in rows),
    "run together": lambda rows: "\n".join(" ".join(row) for row in rows),
    "a cell a line": lambda rows: "\n".join(cell.replace("$ ", "$\n") for row in rows for cell in row),
}


@pytest.mark.parametrize("container", CONTAINERS)
def test_a_table_reads_the_same_in_every_container(container):
    periods = ("FY2026Q3", "FY2025Q3", "FY2026Q1-FY2026Q3", "FY2025Q1-FY2025Q3")
    assert figures(CONTAINERS[container](INCOME)) == {
        f"{metric} {period} {re.sub('[$, ]', '', cell)}"
        for metric, row in zip(("product_revenue", "service_revenue", "revenue"), INCOME[4:7], strict=True)
        for period, cell in zip(periods, row[1:], strict=True)
    }


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_yields_its_figures_and_no_others(layout):
    issuer, text, expected = LAYOUTS[layout]
    assert figures(text, *issuer.split()) == listed(expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(In millions)\n2026 2025\nRevenue 412 301", "not a period"),
        ("(In millions)\nSeptember 30, 2026 June 30, 2026\nRevenue 412 301", "no length of time"),
        ("(In millions)\nQ3 2026 Q3 2025\nRevenue 412 388 301", "cannot be matched"),
        ("(In millions)\nQ3 2026 Q3 2025\nNetworking 412 301", "whether it is revenue"),
        (
            "(In millions)\nQ3 2026 Q3 2025\nRevenue (constant currency) 412 301",
            "may change what it measures",
        ),
        ("Pro forma results (in millions)\nQ3 2026 Q3 2025\nRevenue 412 301", "may change what it measures"),
        ("(In millions)\nQ3 2026 Q3 2025\nWidgets\nRevenue 412 301", "may be a segment"),
        ("(In millions)\nQ4 2026 Q1 2027\nRevenue 412 301", "not called guidance"),
        ("| In millions | Revenue | Inventory |\n| Q3 2026 | 412 | 301 |", "down the side"),
    ],
)
def test_a_row_that_cannot_be_read_is_listed_with_the_cause(text, cause):
    reading = read(text, vendor="arista", period="FY2026Q3")
    assert lines(reading) == [UNREAD]
    assert "412" in reading.unread[0].sentence and cause in reading.unread[0].reason


def test_a_growth_rate_that_the_amounts_deny_is_listed():
    found = figures("(In millions)\nQ3 2026 Q3 2025 Y/Y\nRevenue 400 200 12%")
    assert found == {"revenue FY2026Q3 400", "revenue FY2025Q3 200", UNREAD}


@pytest.mark.parametrize(
    "mark",
    [
        "<sup>1</sup>",
        "¹",
        "<span style='vertical-align:super'>1</span>",
        "<font style='font-size:6pt;position:relative;top:-3.5pt'>1</font>",
        " (1)",
    ],
)
def test_a_footnote_mark_is_no_part_of_a_number(mark):
    rows = [["In millions", "Q3 2026"], [f"Revenue{mark}", f"425{mark}"]]
    assert figures(CONTAINERS["html"](rows)) == {"revenue FY2026Q3 425"}


def test_a_table_carries_on_over_a_page_break():
    first = CONTAINERS["html"]([["In thousands", "Q3 2026"], ["Revenue:"], ["Product", "400"]])
    second = CONTAINERS["html"]([["Service", "25"]])
    assert figures(f"{first[:-7]}<p>7</p><hr>{second[6:]}") == {
        "product_revenue FY2026Q3 400 usd_thousand",
        "service_revenue FY2026Q3 25 usd_thousand",
    }


def test_a_new_title_ends_the_table_above_it():
    text = """Statements of Cash Flows (in millions)
    Q3 2026 Q3 2025
    Inventories (5) 7
    Other data (in thousands)
    Q3 2026 Q3 2025
    Inventories 900 700"""
    assert figures(text) == {"inventory FY2026Q3 900 usd_thousand", "inventory FY2025Q3 700 usd_thousand"}
