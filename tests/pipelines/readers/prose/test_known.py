"""Invented remarks and tables, set against an invented record of $2 billion a quarter."""

from datetime import date

import pytest

from pipelines.readers.documents.origin import Origin
from pipelines.readers.prose.reading import read_document
from tests.pipelines.readers.prose.support import UNREAD, lines, read
from tests.support import inputs_of, stated
from warehouse.settle.vendors.calendars import vendor_calendars
from warehouse.settle.vendors.sizes import KnownSizes

PADDING = "The team worked hard, and we are grateful to them all. " * 50


def checked(text, period="FY2025Q4", today=date(2026, 12, 25), name="call.txt"):
    inputs = inputs_of(stated("arista", "revenue", "FY2025Q3", 2, "usd_billion"))
    calendars = vendor_calendars(inputs)
    origin = Origin(name, vendor="arista", period=period)
    return read_document(
        text.encode(), origin, inputs.catalog, calendars, KnownSizes(inputs, calendars), today
    )


def table(caption, amount):
    return (
        f"<html><body><p>{caption}</p><table><tr><td></td><td>Three Months Ended December 31, 2025</td></tr>"
        f"<tr><td>Revenue</td><td>${amount}</td></tr></table></body></html>"
    )


@pytest.mark.parametrize(
    "text",
    [
        "Revenue was $3 trillion, up 20%.",
        "AI revenue was $400 billion.",
        "Revenue was $2.2 million.",
        table("(In billions)", "2,200"),
    ],
)
def test_an_absurd_amount_is_listed_with_the_rates_that_go_with_it(text):
    reading = checked(text)
    assert lines(reading) == [UNREAD]
    assert "beside revenue of $2" in reading.unread[0].reason


def test_the_draft_of_a_wrong_scale_has_the_one_that_fits():
    assert checked("Revenue was $2.2 million.").unread[0].draft["unit"] == "usd_billion"


@pytest.mark.parametrize(
    ("text", "value", "unit", "reader"),
    [
        ("Total revenue was $2.2 for the quarter.", "2.2", "usd_billion", "sentences"),
        (table("Results", "2,200.5"), "2200.5", "usd_million", "tables"),
    ],
)
def test_a_missing_scale_is_settled_by_size_and_says_so(text, value, unit, reader):
    (proposal,) = checked(text).proposals
    assert (str(proposal.record.value), proposal.record.unit, proposal.reader) == (value, unit, reader)
    assert "no scale" in proposal.caution


def test_an_amount_with_no_period_is_the_years_if_only_that_fits():
    reading = checked("Revenue was $8.1 billion, up 28%.")
    assert lines(reading) == ["revenue FY2025 8.1 usd_billion", "revenue growth_yoy FY2025 28 percent"]
    assert all("FY2025Q4" in proposal.caution for proposal in reading.proposals)


def test_a_period_that_is_named_is_never_moved():
    (proposal,) = checked("Fourth quarter revenue was $8.1 billion.").proposals
    assert (proposal.record.period, "too large" in proposal.caution) == ("FY2025Q4", True)


def test_in_a_long_text_plain_revenue_gives_way_to_what_is_held():
    assert lines(checked(f"{PADDING} Revenue was $1.6 billion.", "FY2025Q3")) == [UNREAD]
    assert lines(checked(f"{PADDING} Total Q3 revenue was $1.6 billion.", "FY2025Q3")) == [
        "revenue FY2025Q3 1.6 usd_billion"
    ]


def test_a_document_is_not_judged_by_what_was_accepted_from_it():
    inputs = inputs_of(stated("arista", "revenue", "FY2025Q3", 2, "usd_billion"))
    known = KnownSizes(inputs, vendor_calendars(inputs))
    assert (bool(known.of("arista")), known.of("arista", leaving_out="Invented example")) == (True, {})


def test_conflicting_figures_are_both_proposed_and_the_first_keeps_its_id():
    (alone,) = checked("Revenue was $2.2 billion.").proposals
    first, second = checked("Revenue was $2.2 billion.\n\nRevenue was $2.5 billion.").proposals
    assert (first.proposal_id, first.rival_of) == (alone.proposal_id, None)
    assert second.rival_of == first.proposal_id != second.proposal_id


def test_words_that_were_judged_still_match_when_another_sentence_is_read_first():
    (judged,) = checked("Revenue was $2.2 billion.").proposals
    (proposal,) = checked("We posted revenue of $2.21 billion.\n\nRevenue was $2.2 billion.").proposals
    assert proposal.source_digest != judged.source_digest
    assert (proposal.proposal_id, proposal.repeat_digests) == (judged.proposal_id, (judged.source_digest,))


@pytest.mark.parametrize(("today", "expected"), [(date(2026, 12, 25), "2025-08"), (date(2025, 8, 5), None)])
def test_old_guidance_with_no_date_counts_from_its_usual_month(today, expected):
    (proposal,) = checked("We expect revenue of $8 billion in 2025.", "FY2025Q2", today).proposals
    assert proposal.record.published_on == expected


def test_with_nothing_known_nothing_is_doubted():
    assert lines(read("Revenue was $9 trillion.", vendor="arista", period="FY2025Q4")) == [
        "revenue FY2025Q4 9 usd_trillion"
    ]


@pytest.mark.parametrize(
    ("billions", "expected"), [("1.4", UNREAD), ("2.1", "revenue FY2025Q4 guidance 2.1 usd_billion")]
)
def test_a_plain_revenue_that_would_be_a_sharp_fall_may_be_a_segments(billions, expected):
    reading = checked(f"{PADDING}Next quarter we expect revenue of ${billions} billion.", period="FY2025Q3")
    assert lines(reading) == [expected]
