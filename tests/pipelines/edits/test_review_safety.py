"""Edits, conflicts, rejections and texts that are given again. All prose here is invented."""

import orjson
import pytest

from pipelines.edits import review
from pipelines.ingest.files import Options, Upload, ingest
from pipelines.load.gather import gather
from warehouse.errors import InputError
from warehouse.monitor.review_queue import review_queue, waiting
from warehouse.stores.ledger import Ledger

pytestmark = pytest.mark.usefixtures("built_home")
SAID = "Networking revenue was more than $20 billion."


def hear(home, text=SAID, name="Call", vendor="nvidia", period="FY2027Q2", **options):
    options = Options(vendor=vendor, period=period, **options)
    return ingest(home, [Upload(name, text.encode())], options).documents[0]


def queue(home):
    return list(waiting(review_queue(gather(home))).values())


def figures(home):
    return [row.record for row in Ledger(home).rows() if row.record.kind == "vendor_figure"]


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({"value": "$5.4B"}, "exact 5.4 usd_billion FY2027Q2"),
        ({"value": "$17,512 million"}, "exact 17512 usd_million FY2027Q2"),
        ({"value": "about 18"}, "about 18 usd_billion FY2027Q2"),
        ({"value": "17.125"}, "more_than 17.125 usd_billion FY2027Q2"),
        ({"period": "Q3 FY27"}, "more_than 20 usd_billion FY2027Q3"),
    ],
)
def test_an_edit_is_read_as_people_write_and_changes_nothing_else(home, edits, expected):
    review.accept(home, [hear(home).document_id], edits=edits)
    (row,) = figures(home)
    assert f"{row.qualifier} {row.value} {row.unit} {row.period}" == expected
    assert (row.published_on, row.quote) == (None, SAID)


def test_the_views_show_what_was_accepted_and_the_sources_words(cli, home):
    review.accept(home, [hear(home).document_id], edits={"value": "$17.6B"})
    (row,) = cli.sql("SELECT summary, record FROM proposals")
    assert (row["summary"].endswith(": $17.6B"), orjson.loads(row["record"])["value"]) == (True, "17.6")
    assert cli.sql("SELECT words, quote FROM vendor_statements WHERE quote IS NOT NULL") == [
        {"words": "$17.6B", "quote": SAID}
    ]


def test_of_two_that_conflict_only_one_can_be_accepted(home):
    document = hear(home, "Networking revenue was $17.6 billion, up 19% sequentially.").document_id
    hear(home, "Networking revenue was $19.6 billion.", "Notes")
    first, _, second = (item.proposal_id for item in queue(home))
    with pytest.raises(InputError, match="Accept one of them alone"):
        review.accept(home, [first, second])

    assert "still waits" in review.accept(home, [document]).warnings[0]
    review.accept(home, [second])
    assert ([str(row.value) for row in figures(home)], queue(home)) == (["19", "19.6"], [])


@pytest.mark.parametrize(
    ("new_words", "left", "said"),
    [
        ("Networking revenue came to more than $20 billion.", 0, "is taken back"),
        (SAID.replace("20", "30"), 1, "stays"),
    ],
)
def test_a_rejected_figure_is_not_left_in_force(home, new_words, left, said):
    review.accept(home, [hear(home).document_id])
    (warning,) = review.reject(home, [hear(home, new_words).document_id]).warnings
    assert (len(figures(home)), said in warning, queue(home)) == (left, True, [])


def test_rejecting_takes_back_a_figure_whose_decision_alone_was_undone(home):
    document = hear(home).document_id
    review.accept(home, [document])
    Ledger(home).undo(["1.2"])
    review.reject(home, [document])
    assert figures(home) == []


def test_a_text_given_again_is_read_only_as_it_was_last_given(home):
    for period in ("FY2027Q1", "FY2027Q2", "FY2027Q1"):
        hear(home, period=period)
        assert [item.record.period for item in queue(home)] == [period]
    hear(home, period=None, date="20 May 2026")
    assert [(item.record.period, item.published_on) for item in queue(home)] == [("FY2027Q1", "2026-05-20")]

    review.accept(home, [queue(home)[0].proposal_id])
    assert hear(home).summary.endswith("fabricscope ledger undo 1.1")


def test_texts_of_one_name_are_one_document_only_for_one_speaker_and_quarter(home):
    first, corrected = hear(home), hear(home, SAID.replace("20", "19"))
    next_quarter = hear(home, SAID.replace("20", "22"), period="FY2027Q3")
    other = hear(home, "Revenue was $3.1 billion.", vendor="arista", period="FY2026Q2")
    assert first.document_id == corrected.document_id
    assert (next_quarter.name, other.name) == ("Call (NVIDIA, FY2027Q3)", "Call (Arista, FY2026Q2)")
    assert {item.document_id for item in queue(home)} == {
        document.document_id for document in (first, next_quarter, other)
    }


@pytest.mark.parametrize(
    ("day", "cause"), [("soon", "--date"), ("2031-01-01", "not come"), ("3/4/2026", "--date")]
)
def test_a_date_that_cannot_be_used_is_refused(home, day, cause):
    with pytest.raises(InputError, match=cause):
        hear(home, date=day)


def test_a_long_list_leads_with_changes_and_counts_what_only_confirms(cli, home, monkeypatch):
    monkeypatch.setattr("pipelines.commands.review._MOST_CONFIRMATIONS", 0)
    confirming = hear(home, "Data Center revenue was $89 billion.", "Notes").document_id
    hear(home)
    shown = cli("review", "list").out
    assert shown.index(SAID) < shown.index(f"Only confirming what is held: 1 (--document {confirming})")
    assert "$89 billion" not in shown and "$89 billion" in cli("review", "list", "--document", confirming).out
