"""The release and the call are invented."""

from pathlib import Path

from playwright.sync_api import expect

from tests.dashboard.support import serving, settle, text_of, visit

EXAMPLES = Path(__file__).parents[3] / "docs/examples"


def test_it_opens_on_the_newest_report_and_a_link_chooses_another(read_page):
    assert "NVIDIA: FY2027Q3 results" in text_of(read_page("results"))
    assert "Arista: FY2026Q2 results" in text_of(read_page("results", vendor="arista", period="FY2026Q2"))


def test_a_shared_dashboard_shows_the_note_and_no_form(read_page, bind):
    bind("0.0.0.0")
    app = read_page("results")
    assert "networking revenue was more than $21B" in text_of(app)
    assert not app.text_area


def test_a_release_and_a_call_become_a_note_without_leaving_the_page(page, built_home):
    with serving(built_home) as address:
        assert "Broadcom: FY2026Q3 results" in visit(page, f"{address}/results?vendor=broadcom")
        main = page.get_by_test_id("stMain")
        main.get_by_text("Add a release or a call").click()
        files = [EXAMPLES / "invented-release.txt", EXAMPLES / "invented-call.txt"]
        main.locator("input[type=file]").set_input_files(files)
        expect(main).to_contain_text("invented-call.txt")
        settle(page)
        main.get_by_role("button", name="Read it").click()

        expect(main).to_contain_text("To review: the note leaves these figures out")
        expect(main).to_contain_text("Broadcom: FY2026Q3 results")
        for entry in (1, 2):
            settle(page)
            main.get_by_role("button", name="Accept all").click()
            expect(main).to_contain_text(f"Stored as entry {entry}")
            if entry == 1:
                settle(page)
                main.get_by_role("button", name="Next document").click()

        expect(main).to_contain_text("Broadcom beat its guidance and raised FY2027.")
        expect(main).to_contain_text("Our 2027 outlook for its AI network sales rises")
        settle(page)
        with page.expect_download() as download:
            main.get_by_role("button", name="Note as Markdown").click()
        assert download.value.suggested_filename == "results-broadcom-FY2026Q4.md"
        assert "about $130B" in download.value.path().read_text()
        assert "/results" in page.url

        page.set_viewport_size({"width": 390, "height": 800})
        assert main.evaluate("main => main.scrollWidth <= main.clientWidth")


def test_a_paste_is_confirmed_in_one_sentence_that_names_no_command(open_page):
    app = open_page("results", vendor="nvidia")
    boxes = {box.label: box for box in app.text_input}
    app.text_area[0].set_value("Networking revenue was $20.5 billion. InfiniBand grew high teens.")
    boxes["Quarter being reported"].set_value("lately")
    boxes["Source"].set_value("Invented call")
    next(button for button in app.button if button.label == "Read it").click().run()
    assert "“Quarter being reported”" in app.error[0].value

    next(box for box in app.text_input if box.label == "Quarter being reported").set_value("FY2027Q2")
    next(button for button in app.button if button.label == "Read it").click().run()
    assert [said.value.replace("\\", "") for said in app.success] == [
        "Read 1 document, with 1 proposal for review."
    ]
    assert "1 sentence could not be read." in text_of(app) and "fabricscope " not in text_of(app)
