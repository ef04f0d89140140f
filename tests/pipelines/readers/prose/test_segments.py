"""Invented passages in which a figure could be given to the wrong line, or taken for guidance."""

import pytest

from tests.pipelines.readers.prose.support import UNREAD, lines, read

GREETING = "Thank you, operator. Thanks, everyone. "


def said(text, vendor="nvidia"):
    return lines(read(GREETING + text, vendor=vendor, period="FY2027Q3"))


@pytest.mark.parametrize(
    "text",
    [
        "Robot revenue was $2 billion. Revenue grew 5% sequentially.",
        "Robotics had a fine quarter. Revenue grew 12% year on year.",
        "In the toy end market, demand was soft. Revenue fell 8% sequentially.",
        "Turning to gaming and automotive. For the fourth quarter, we expect aggregate revenue to grow 10%.",
        "Moving to software. Gross margin was 93%.",
        "Turning to networking. Our robot business reached $2 billion. Revenue grew 20% year on year.",
        "Turning to orders. Networking was up 20%.",
        "Investment in networking was $2 billion.",
        "Their networking revenue grew 30%.",
        "Growth in this segment accelerated, with revenue up 40% year on year.",
        "It was a year of networking, with our first $20 billion quarter.",
    ],
)
def test_a_figure_that_may_be_another_things_is_not_proposed(text):
    assert set(said(text)) <= {UNREAD}


def test_a_rate_that_may_be_the_last_segments_is_listed_as_the_companys():
    text = GREETING + "Networking revenue was $19 billion. Revenue grew 5% sequentially."
    reading = read(text, vendor="nvidia", period="FY2027Q3")
    assert lines(reading) == ["networking_revenue FY2027Q3 19 usd_billion", UNREAD]
    assert (reading.unread[0].draft["metric"], reading.unread[0].draft["value"]) == ("revenue", "5")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Moving to software. Total gross margin was 71%.", "gross_profit share revenue FY2027Q3 71 percent"),
        ("Turning to gaming. Total revenue grew 9% sequentially.", "revenue growth_qoq FY2027Q3 9 percent"),
        (
            "Turning to networking. Demand was good. Revenue from this end market grew 5% sequentially.",
            "networking_revenue growth_qoq FY2027Q3 5 percent",
        ),
        (
            "In networking, our largest category, revenue fell 3% sequentially.",
            "networking_revenue growth_qoq FY2027Q3 -3 percent",
        ),
        (
            "The gain was driven by demand for InfiniBand, which grew fivefold year on year.",
            "infiniband_revenue growth_yoy FY2027Q3 5 multiple",
        ),
        (
            "Networking revenue driven by big clusters and NVLink was $19 billion.",
            "networking_revenue FY2027Q3 19 usd_billion",
        ),
        (
            "Robots will drive total revenue to $130 billion next quarter.",
            "revenue FY2027Q4 guidance 130 usd_billion",
        ),
        ("Networking made up 16% of the company.", "networking_revenue share revenue FY2027Q3 16 percent"),
        ("Networking revenue was 19.2 billion.", "networking_revenue FY2027Q3 19.2 usd_billion"),
        (
            "Networking grew 9% sequentially and has grown for 8 consecutive quarters.",
            "networking_revenue growth_qoq FY2027Q3 9 percent",
        ),
    ],
)
def test_the_line_that_is_meant_gets_the_figure(text, expected):
    assert said(text) == [expected]


@pytest.mark.parametrize(
    "text",
    ["Networking reached 3 million servers.", "Networking revenue was well above our $15 billion target."],
)
def test_a_count_or_a_beaten_target_is_no_level(text):
    assert set(said(text)) <= {UNREAD}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "RPO -- $50 billion, up 5% in total year over year.",
            [
                "remaining_performance_obligations FY2027Q3 50 usd_billion",
                "remaining_performance_obligations growth_yoy FY2027Q3 5 percent",
            ],
        ),
        ("AI orders were $9 billion in total.", [UNREAD]),
        (
            "The result reflected growth in Networking, up 21%, and Security, up 2%.",
            ["networking_revenue growth_yoy FY2027Q3 21 percent"],
        ),
        ("Revenue was $17 billion, led by networking, up 21%.", ["revenue FY2027Q3 17 usd_billion"]),
        (
            "Q3 Net Revenue: $17 billion, grew by 8% year-on-year",
            ["revenue FY2027Q3 17 usd_billion", "revenue growth_yoy FY2027Q3 8 percent"],
        ),
        (
            "A fine quarter, at the high end of our guidance:\n\n- Revenue of $17 billion",
            ["revenue FY2027Q3 17 usd_billion"],
        ),
        (
            "Fourth Quarter Outlook\n\nGAAP Outlook:\n\n- Revenue of $17 billion to $18 billion",
            ["revenue FY2027Q4 guidance range 17 18 usd_billion"],
        ),
        (
            "AI orders were $900 million, bringing the fiscal 2027 year-to-date total to $2 billion.",
            ["ai_orders FY2027Q3 900 usd_million"],
        ),
    ],
)
def test_the_clipped_sentences_of_a_release(text, expected):
    found = lines(read(f"Invented Results\n\n{text}", vendor="cisco", period="FY2027Q3"))
    assert found[: len(expected)] == expected
    assert not [line for line in found[len(expected) :] if line != UNREAD and "FY2027Q1-" not in line]


@pytest.mark.parametrize("name", ["Mark Invented", "Will Madeup", "spk07:"])
def test_a_speaker_whose_name_is_also_a_word_is_heard(name):
    turns = [
        "Operator", "Welcome.", name, GREETING, "Operator", "Our first question comes from Example Bank.",
        "Lee Nobody", "How was it?", name, "Networking revenue was $19 billion.",
    ]  # fmt: skip
    assert said("\n\n" + "\n\n".join(turns)) == ["networking_revenue FY2027Q3 19 usd_billion"]


@pytest.mark.parametrize(
    "answer", ["Pat Invented: We see that at $22 billion next quarter.", "Networking was $22 billion."]
)
def test_an_answer_that_names_no_line_or_has_lost_its_label_is_listed(answer):
    turns = [
        "Operator: Welcome.", "Pat Invented: Hello.", "Operator: Our first question comes from Example.",
        "Lee Nobody: What about networking?", answer,
    ]  # fmt: skip
    reading = read(GREETING + "\n\n" + "\n\n".join(turns), vendor="nvidia", period="FY2027Q3")
    (row,) = reading.unread
    assert (reading.proposals, row.draft["metric"], row.draft["value"]) == ([], "networking_revenue", "22")


def test_of_two_figures_in_a_long_call_the_one_that_names_its_line_is_proposed():
    padding = "The team worked hard, and we are grateful to them all. " * 50
    text = f"{padding}Revenue was $9 billion. It went well. Total revenue was $110 billion."
    assert said(text) == ["revenue FY2027Q3 110 usd_billion", UNREAD]


@pytest.mark.parametrize(
    ("between", "expected"),
    [
        ("Turning to networking.", ["networking_revenue FY2027Q3 21 usd_billion"]),
        ("Turning to gaming.", []),
        ("Turning to gaming.\n\n## Summary", ["revenue FY2027Q3 21 usd_billion"]),
    ],
)
def test_in_print_a_signpost_on_its_own_holds_until_the_next_heading(between, expected):
    text = f"These remarks are invented.\n\n{between}\n\nRevenue was $21 billion."
    assert lines(read(text, vendor="nvidia", period="FY2027Q3")) == expected


TITLE = "NVIDIA Announces Financial Results for Third Quarter Fiscal 2027"
FIRST_LINE = "Revenue of $90.0 billion for the third quarter."


def test_a_cover_between_a_title_and_its_repeat_is_no_section():
    text = f"# {TITLE}\n\nInvented Copy\n\n{TITLE}\n\n{FIRST_LINE}"
    assert lines(read(text)) == ["revenue FY2027Q3 90.0 usd_billion"]


def test_a_title_at_the_head_of_a_later_page_does_not_end_a_section():
    text = f"# {TITLE}\n\nThis release is invented.\n\n## Robots\n\n{TITLE}\n\n{FIRST_LINE}"
    assert set(lines(read(text))) <= {UNREAD}
