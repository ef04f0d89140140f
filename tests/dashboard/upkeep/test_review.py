"""All prose here is invented."""

from playwright.sync_api import expect

from dashboard.upkeep.entry_words import without_flags
from pipelines.edits import review
from pipelines.ingest.files import Options, Upload, ingest
from tests.dashboard.support import HOSTILE, go_to, pick, serving, settle, tables_of, text_of, visit
from warehouse.stores.ledger import Ledger

REMARKS = "Networking revenue was $20.5 billion, up 39% sequentially. InfiniBand grew high teens."


def hear(home, text=REMARKS, name=HOSTILE):
    intake = ingest(home, [Upload(name, text.encode())], Options(vendor="nvidia", period="FY2027Q2"))
    return intake.documents[0].document_id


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

    assert all(button.disabled for button in app.button if button.label not in ("Accept as edited", "Cancel"))
    labelled(app.text_input, "Value").set_value("$17,500M")
    labelled(app.button, "Accept as edited").click().run()
    assert stored(home)[0] == ("vendor_figure", "17500")
    (decided,) = tables_of(open_page("review", view="decided"))[0]
    assert decided["Proposal"].startswith("NVIDIA Networking revenue, FY2027Q2: $17,500M")


def test_a_stale_tab_is_told_so_and_stores_nothing(open_page, home):
    document = hear(home)
    app = open_page("review")
    review.reject(home, [document])
    labelled(app.button, "Accept all 2").click().run()
    assert "this page was out of date" in text_of(app)
    assert stored(home) == [("decision", "")] * 2


def test_conflicts_stand_together_and_accept_all_leaves_them(open_page, home):
    hear(home, "Networking revenue was $18.5 billion.", "Invented notes")
    app = open_page("review", document=hear(home))
    assert [button.label for button in app.button].count("Accept this one") == 2
    labelled(app.button, "Accept all 1").click().run()
    labelled(app.button, "Reject all 1").click().run()
    assert [value for kind, value in stored(home) if kind == "vendor_figure"] == ["39"]
    assert "No proposal of this document is waiting" in text_of(app)


def test_what_only_confirms_comes_last_and_is_folded_away(open_page, home):
    hear(home)
    confirming = hear(home, "Data Center revenue was $89 billion.", "Invented notes")
    assert labelled(open_page("review").selectbox, "Document").options[-1].endswith("(1 only confirming)")
    app = open_page("review", document=confirming)
    assert "$89 billion" not in text_of(app)
    assert "Confirms $89.02B" in text_of(app.toggle[0].set_value(True).run())


def test_a_results_document_shows_its_key_lines_its_warnings_and_each_reader(open_page, home):
    call = "Operator: Welcome to this invented second quarter fiscal 2027 earnings call.\n\n"
    app = open_page("review", document=hear(home, call + "Networking revenue was $20.5 billion."))
    outcomes = {row["Key line"]: row["Result"] for row in tables_of(app)[0]}
    assert (outcomes["Networking revenue"], outcomes["Revenue"]) == ("Found", "Not found")
    (listed,) = tables_of(open_page("review", view="unread"))[0]
    assert listed["Warning"] in text_of(app) and "Reader: sentences" in text_of(app)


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


def test_a_pasted_call_is_opened_filled_in_and_accepted_and_the_figures_change(page, home, built_home):
    hear(home, "September 1, 2026\n\nRevenue was $50 billion.", "Invented other")
    with serving(home) as address:
        figure = f"{address}/figure?id=nvidia.networking_revenue.FY2027Q2"
        assert "$20.5B" not in visit(page, figure)
        visit(page, f"{address}/review?view=paste")
        page.get_by_label("A release, a transcript or a few remarks").fill(REMARKS)
        pick(page, "Whose words", "NVIDIA", typed="NVIDIA")
        page.get_by_label("Quarter being reported").fill("Q2 FY27")
        page.get_by_label("Source", exact=True).fill("Invented call")
        page.get_by_label("Date", exact=True).fill("soon")
        page.get_by_role("button", name="Read it").click()
        page.get_by_text("Nothing was changed").wait_for()
        page.get_by_label("Date", exact=True).fill("2026-08-26")
        page.get_by_role("button", name="Read it").click()

        page.get_by_role("button", name="Fill in").click()
        page.get_by_label("Value", exact=True).wait_for()
        settle(page)
        expect(page.get_by_role("combobox", name="Metric")).to_have_value("InfiniBand revenue")
        pick(page, "Measure", "Growth on the quarter", typed="Growth on the quarter")
        page.get_by_label("Period", exact=True).fill("Q2 FY27")
        page.get_by_label("Value", exact=True).fill("17% to 19%")
        page.get_by_role("button", name="Add this figure").click()
        page.get_by_text("Entered: 17% to 19%").wait_for()

        page.get_by_role("button", name="Accept all 2").click()
        page.get_by_text("No proposal of this document is waiting").wait_for()
        assert "$20.5B" in visit(page, figure)
    rows = [row.record for row in Ledger(home).rows() if row.record.kind == "vendor_figure"]
    assert [(str(row.value), row.published_on) for row in rows] == [
        (value, "2026-08-26") for value in ("17", "20.5", "39")
    ]
    assert rows[0].quote == "InfiniBand grew high teens."


def test_a_paste_and_a_correction_outlast_a_look_elsewhere_and_cancel_drops_its_own(page, home, built_home):
    hear(home)
    text, value = page.get_by_label("A release, a transcript"), page.get_by_label("Value", exact=True)
    edit = page.get_by_role("button", name="Edit").first
    with serving(home) as address:
        visit(page, f"{address}/review?view=paste")
        text.fill("Invented remarks, half pasted")
        page.get_by_text("Waiting (2)").click()
        edit.click()
        expect(value).to_have_value("$20.5B")
        settle(page)
        value.fill("$17,500M")
        go_to(page, "Watch list")
        go_to(page, "Review")
        expect(value).to_have_value("$17,500M")

        page.get_by_role("button", name="Cancel").click()
        value.wait_for(state="detached")
        settle(page)
        edit.click()
        value.wait_for()
        settle(page)
        expect(value).to_have_value("$20.5B")
        value.fill("$17,600M")
        page.get_by_role("button", name="Accept as edited").click(delay=400)
        page.get_by_test_id("stMain").get_by_text("Stored as entry 1.").wait_for()
        settle(page)
        page.get_by_text("Paste or upload").click()
        expect(text).to_have_value("Invented remarks, half pasted")
    assert stored(home)[0] == ("vendor_figure", "17600")


def test_an_unread_sentence_is_dismissed_in_the_ledger_and_comes_back_with_an_undo(open_page, home, cli):
    hear(home)
    app, other_tab = open_page("review"), open_page("review")
    labelled(app.button, "Dismiss").click().run()
    assert "Dismissed: 1 sentence. Stored as entry 1." in text_of(app)
    assert "InfiniBand grew high teens." not in text_of(app) and labelled(app.button, "Accept all 2")
    labelled(other_tab.button, "Dismiss").click().run()
    assert stored(home) == [("decision", "")]
    listing = open_page("review", view="unread")
    assert "No relevant sentence is left unread." in text_of(listing)
    assert tables_of(listing)[-1][0]["Ledger row"] == "1.1"
    assert cli("review", "unread", "--format", "json").rows == []

    Ledger(home).undo(["1.1"])
    assert "InfiniBand grew high teens." in text_of(open_page("review"))


def test_a_shared_dashboard_offers_no_dismissal(open_page, home, bind):
    hear(home)
    bind("0.0.0.0")
    app = open_page("review")
    assert "InfiniBand grew high teens." in text_of(app) and not app.button


def test_a_message_sends_the_reader_to_a_page_and_not_to_a_command():
    assert without_flags("To take that back: fabricscope ledger undo 3.1 3.3") == (
        "To take that back: undo 3.1 3.3 under “Your entries”, on Add data"
    )
