"""Invented calls, in the shapes in which transcripts are found."""

import pytest

from tests.pipelines.readers.prose.support import UNREAD, lines, read

NETWORKING = "networking_revenue FY2027Q3 19.2 usd_billion"
GREETING = "Thank you, operator. Thanks, everyone."


def call(*paragraphs, period="FY2027Q3"):
    return read("\n\n".join(paragraphs), vendor="nvidia", period=period)


@pytest.mark.parametrize(
    "text",
    [
        "Operator\n\nWelcome. Over to the CFO. Pat Q. Invented\n\nNetworking revenue was $19.2 billion.",
        "Operator\n\nWelcome. Pat, go ahead.\n\nNetworking revenue was $19.2 billion.",
        "Participants\n\nPat Invented - CFO\n\nLee Madeup - Example Research\n\nKim Nobody - Example Bank\n\n"
        "Networking revenue was $19.2 billion.",
        "Speaker 1: Networking revenue was $19.2 billion.",
        "SPEAKER_02 (00:01:15): Networking revenue was $19.2 billion.",
        "[Speaker 3] Networking revenue was $19.2 billion.",
        "Speaker 1 (04:10)\n\nNetworking revenue was $19.2 billion.",
        "[00:01.0 - 00:04.5] Networking revenue\n[00:04.5 - 00:06.0] was $19.2\n[00:06.0 - 00:07.0] billion.",
        "1\n00:00:01,000 --> 00:00:04,000\nNetworking revenue was\n\n"
        "2\n00:00:04,000 --> 00:00:06,000\n$19.2 billion.",
        "0:01\nNetworking revenue\n0:04\nwas $19.2 billion.",
    ],
)
def test_the_companys_words_are_found_however_its_speakers_are_marked(text):
    assert lines(call(text)) == [NETWORKING]


@pytest.mark.parametrize(
    ("asker", "answerer"),
    [
        ("Speaker 4: ", "Speaker 2: "),
        ("Lee Madeup: ", "Pat Invented: "),
        ("Lee Madeup\n\n", "Pat Invented\n\n"),
    ],
)
def test_whoever_the_operator_calls_on_is_an_analyst(asker, answerer):
    reading = call(
        "Operator: Welcome.",
        f"{answerer}We had a fine quarter.",
        "Operator: Our first question comes from Example Bank.",
        f"{asker}Networking revenue was $25 billion. Please say more.",
        f"{answerer}Networking revenue was $19.2 billion.",
    )
    assert lines(reading) == [NETWORKING]


def test_with_no_labels_a_figure_among_the_questions_is_listed():
    reading = call(
        "Networking revenue was $19.2 billion.",
        "The first question comes from Example Bank. InfiniBand revenue was $9 billion.",
    )
    assert lines(reading) == [NETWORKING, UNREAD]
    assert "analyst" in reading.unread[0].reason


@pytest.mark.parametrize(
    "opening",
    [
        "Example Q3 2027 Earnings Call November 18, 2026 5:00 PM ET",
        "Edited transcript\n\nNOVEMBER 18, 2026 / 9:00PM GMT",
        "The quarter ended October 25, 2026. This call is being recorded on Wednesday, November 18, 2026.",
    ],
)
def test_a_call_is_dated_by_its_opening(opening):
    (proposal,) = call(opening, "Networking revenue was $19.2 billion.").proposals
    assert proposal.published_on == "2026-11-18"


def test_the_date_of_another_call_is_not_its_own():
    (proposal,) = call("We next hold a call on February 24, 2027.", "Inventory was $30 billion.").proposals
    assert proposal.published_on is None


@pytest.mark.parametrize(
    ("notice", "expected"),
    [
        ("All figures are non-GAAP unless we say so.", "adjusted_gross_profit"),
        ("Today we will refer primarily to non-GAAP measures.", "adjusted_gross_profit"),
        ("Our commentary is on a non-GAAP basis.", "adjusted_gross_profit"),
        ("We will discuss both GAAP and non-GAAP measures.", UNREAD),
        ("Good afternoon.", "gross_profit"),
    ],
)
def test_a_plain_margin_is_on_the_basis_that_the_call_announces(notice, expected):
    (found,) = lines(call(notice, "Gross margin was 71%."))
    assert found.split()[0] == expected


def test_in_speech_a_period_and_a_segment_run_on_until_a_signpost():
    reading = call(
        f"{GREETING} I will start with the full year.",
        "Revenue was $400 billion. Let me turn to networking in the fourth quarter.",
        "Revenue was $20 billion. Moving to robots. Revenue was $1 billion.",
        "Now to our outlook. We expect revenue of $130 billion.",
        period="FY2027Q4",
    )
    assert lines(reading) == [
        "revenue FY2027 400 usd_billion",
        "networking_revenue FY2027Q4 20 usd_billion",
        "revenue FY2028Q1 guidance 130 usd_billion",
        UNREAD,
    ]


def test_guidance_for_one_thing_does_not_date_the_result_that_follows():
    reading = call(
        f"{GREETING} We expect robot revenue of $9 billion this year.",
        "Networking delivered $19.2 billion. That is a 5% sequential and 90% year-on-year increase.",
    )
    assert lines(reading)[:3] == [
        NETWORKING,
        "networking_revenue growth_qoq FY2027Q3 5 percent",
        "networking_revenue growth_yoy FY2027Q3 90 percent",
    ]


@pytest.mark.parametrize("remark", ["We closed a strong fiscal 2027.", "Fiscal 2027 was a fine year."])
def test_a_remark_on_the_year_places_the_next_sentence(remark):
    assert lines(call(f"{remark} Revenue grew 28%.", period="FY2027Q4")) == [
        "revenue growth_yoy FY2027 28 percent"
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Inventory was $28 billion, pardon me, $29 billion.",
        "Inventory was $28 billion. I misspoke: $29 billion.",
        "Inventory was $28 billion — $29 billion.",
    ],
)
def test_a_correction_is_drafted_with_the_later_figure_and_never_proposed(text):
    reading = call(text)
    assert not reading.proposals
    assert {row.draft.get("value") for row in reading.unread} - {None} == {"29"}
    assert reading.unread[-1].draft["metric"] == "inventory"
