"""Invented remarks, as NVIDIA's on its third quarter of fiscal 2027 unless a case says otherwise."""

import pytest

from tests.pipelines.readers.prose.support import UNREAD, lines, read


def said(text, vendor="nvidia", period="FY2027Q3"):
    return lines(read(text, vendor=vendor, period=period))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Networking revenue, which includes NVLink, was $19.2 billion, up 10% sequentially.",
            [
                "networking_revenue FY2027Q3 19.2 usd_billion",
                "networking_revenue growth_qoq FY2027Q3 10 percent",
            ],
        ),
        (
            "Networking revenue was $19.2 billion, compared with $8.2 billion a year ago.",
            ["networking_revenue FY2027Q3 19.2 usd_billion", "networking_revenue FY2026Q3 8.2 usd_billion"],
        ),
        (
            "Net revenue was $8,700,000,000 up 8% year on year.",
            ["revenue FY2027Q3 8700000000 usd", "revenue growth_yoy FY2027Q3 8 percent"],
        ),
        (
            "Our networking business, built for AI and now the biggest, made revenue of $8.2 billion.",
            ["networking_revenue FY2027Q3 8.2 usd_billion"],
        ),
        (
            "Networking, our fastest-growing business, slipped 3% sequentially.",
            ["networking_revenue growth_qoq FY2027Q3 -3 percent"],
        ),
        (
            "Spectrum-X is now running at an annualized rate exceeding $30 billion.",
            ["spectrum_x_revenue run_rate FY2027Q3 more_than 30 usd_billion"],
        ),
        (
            "InfiniBand revenue nearly doubled sequentially.",
            ["infiniband_revenue growth_qoq FY2027Q3 nearly 2 multiple"],
        ),
        (
            "Networking was closer to 30% of data center revenue.",
            ["networking_revenue share data_center_revenue FY2027Q3 about 30 percent"],
        ),
        (
            "We expect networking to grow about 15% sequentially next quarter.",
            ["networking_revenue growth_qoq FY2027Q4 guidance about 15 percent"],
        ),
        (
            "Revenue for the fourth quarter is expected to be between $98 billion and $99 billion.",
            ["revenue FY2027Q4 guidance range 98 99 usd_billion"],
        ),
        (
            "Compute and networking grew 40% and 90% from a year ago, respectively.",
            [],
        ),
        (
            "InfiniBand and NVLink grew 40% and 90% from a year ago, respectively.",
            [
                "infiniband_revenue growth_yoy FY2027Q3 40 percent",
                "nvlink_revenue growth_yoy FY2027Q3 90 percent",
            ],
        ),
    ],
)
def test_a_statement_is_read_with_its_line_measure_hedge_and_period(text, expected):
    assert said(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Total supply, inclusive of inventory, purchase commitments and prepaids, was $150 billion.",
        "Total supply, including inventory, purchase commitments and prepaids, was $150 billion.",
        "Networking revenue, net of NVLink, was $12 billion.",
        "Networking revenue, except for NVLink, was $12 billion.",
        "Networking revenue did not reach $20 billion.",
        "Networking revenue from sovereign customers was $2 billion.",
        "Gaming revenue was $4.1 billion, up 5% from a year ago.",
        "Robotics, a young business, delivered revenue of $2 billion.",
        "Blackwell Data Center revenue grew 17% sequentially.",
        "The networking market will reach $100 billion.",
        "Monthly networking revenue was $6 billion.",
        "Inventory provisions totaled $900 million.",
        "Arista reported revenue of $3 billion.",
        "A competitor reported networking revenue of $3 billion.",
    ],
)
def test_a_figure_of_something_else_is_not_proposed(text):
    assert set(said(text)) <= {UNREAD}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Networking revenue, stripped of NVLink, was $12 billion.", "tracked lines"),
        ("Inventory and purchase commitments totaled $150 billion.", "several lines"),
        ("Over the past four quarters, networking revenue was $60 billion.", "period is unclear"),
        ("Networking revenue grew in the low 60s percentage range.", "in words"),
        ("Networking revenue was up triple digits from a year ago.", "in words"),
    ],
)
def test_a_relevant_sentence_that_cannot_be_read_is_listed_with_the_reason(text, reason):
    reading = read(text, vendor="nvidia", period="FY2027Q3")
    (unread,) = reading.unread
    assert (reading.proposals, unread.sentence) == ([], text)
    assert reason in unread.reason


def test_a_line_takes_the_meaning_that_its_vendor_gives_it():
    assert said("Networking was 40% of AI revenue.", "broadcom", "FY2026Q3") == [
        "ai_networking_revenue share ai_revenue FY2026Q3 40 percent"
    ]
    assert said("Services and subscription software were 15.2% of revenue.", "arista", "FY2026Q3") == [
        "service_revenue share revenue FY2026Q3 15.2 percent"
    ]


def test_an_analysts_question_is_not_the_companys_word():
    transcript = (
        "Analyst: I make networking revenue $25 billion. Is that right?\n\n"
        "CFO: Networking revenue was $19.2 billion."
    )
    assert said(transcript) == ["networking_revenue FY2027Q3 19.2 usd_billion"]
