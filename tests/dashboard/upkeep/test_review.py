"""All prose here is invented."""

from pipelines.ingest.files import Options, Upload, ingest
from tests.dashboard.support import HOSTILE, serving, settle, tables_of, text_of, visit
from warehouse.stores.ledger import Ledger

REMARKS = "Networking revenue was $20.5 billion, up 39% sequentially. InfiniBand grew high teens."


def hear(home):
    ingest(home, [Upload(HOSTILE, REMARKS.encode())], Options(vendor="nvidia", period="FY2027Q2"))


def labelled(widgets, label):
    return next(item for item in widgets if item.label == label)


def stored(home):
    return [(row.record.kind, str(getattr(row.record, "value", ""))) for row in Ledger(home).rows()]


def test_an_empty_queue_says_where_proposals_come_from(read_page):
    assert "No proposal is waiting. They come from each refresh" in text_of(read_page("review"))


def test_each_proposal_stands_beside_its_sentence_and_can_be_accepted_or_rejected(open_page, home):
    hear(home)
    app = open_page("review")
    assert "Networking revenue was $20.5 billion, up 39% sequentially." in text_of(app)
    assert "Replaces $17.5B" in text_of(app) and HOSTILE in text_of(app)

    labelled(app.button, "Accept").click().run()
    labelled(app.button, "Reject").click().run()
    assert stored(home) == [("vendor_figure", "20.5"), ("decision", ""), ("decision", "")]
    decided = tables_of(open_page("review", view="decided"))[0]
    assert sorted(row["Decision"] for row in decided) == ["Accepted", "Rejected"]


def test_a_proposal_can_be_edited_and_a_bad_edit_is_explained(open_page, home):
    hear(home)
    app = labelled(open_page("review").button, "Edit").click().run()
    labelled(app.text_input, "Value").set_value("lots")
    labelled(app.button, "Accept as edited").click().run()
    assert "That edit cannot be accepted" in text_of(app) and stored(home) == []

    labelled(app.text_input, "Value").set_value("17.5")
    labelled(app.button, "Accept as edited").click().run()
    assert stored(home)[0] == ("vendor_figure", "17.5")


def test_unread_sentences_are_listed(open_page, home):
    hear(home)
    (row,) = tables_of(open_page("review", view="unread"))[0]
    assert row["Sentence"] == "InfiniBand grew high teens."


def test_a_shared_dashboard_shows_the_queue_and_no_way_to_decide(open_page, home, bind):
    hear(home)
    bind("0.0.0.0")
    app = open_page("review", view="paste")
    assert "$20.5 billion" in text_of(app)
    assert (list(app.button), list(app.text_area)) == ([], [])


def test_pasted_text_becomes_proposals_that_can_all_be_accepted(page, home, built_home):
    with serving(home) as address:
        visit(page, f"{address}/review?view=paste")
        page.get_by_label("A release, a transcript or a few remarks").fill(REMARKS)
        page.get_by_role("combobox", name="Whose words").fill("NVIDIA")
        page.get_by_role("option", name="NVIDIA").click()
        page.get_by_label("Quarter being reported").fill("Q2 FY27")
        page.get_by_label("Source", exact=True).fill("Invented call")
        page.get_by_role("button", name="Read it").click()
        page.get_by_role("button", name="Accept all 2").click()
        page.get_by_text("Accepted: 2 proposals").first.wait_for()
        settle(page)
    assert [value for kind, value in stored(home) if kind == "vendor_figure"] == ["20.5", "39"]
