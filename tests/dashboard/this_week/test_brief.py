import docx

from tests.dashboard.support import serving, text_of, visit
from tests.support import stated
from warehouse.stores.brief_log import brief_log
from warehouse.stores.ledger import Ledger


def test_the_page_shows_the_brief_with_its_downloads_and_reading_it_writes_nothing(read_page, starter_home):
    app = read_page("brief", since="2026-11-10")
    text = text_of(app)
    assert "Arista's coverage is falling" in text
    assert "What changed since 2026-11-10" in text
    labels = {button.proto.label for button in app.get("download_button")}
    assert {"Brief as Word", "Brief as HTML", "Brief as Markdown", "Excel model"} <= labels
    assert not list(starter_home.root.glob("briefs*"))


def test_a_build_that_fails_leaves_the_last_brief_without_news(open_page, built_home, monkeypatch):
    Ledger(built_home).add([stated("nvidia", "networking_revenue", "FY2027Q4", 27000)], file=None)
    monkeypatch.setattr("dashboard.data.update_warehouse", lambda _: "The disk is full.")
    text = text_of(open_page("brief", since="2026-12-01"))
    assert "Who is paid, 2026Q3" in text and "could not be updated, so changes are left out" in text


def test_a_download_is_kept_as_a_brief_and_the_page_fits_a_phone(page, built_home, tmp_path):
    with serving(built_home) as address:
        assert "NVIDIA is paid either way" in visit(page, f"{address}/brief")
        assert not list(brief_log(built_home).read())
        main = page.get_by_test_id("stMain")
        with page.expect_download() as download:
            main.get_by_role("button", name="Brief as Word").click()
        download.value.save_as(tmp_path / "brief.docx")
        assert docx.Document(tmp_path / "brief.docx").paragraphs[0].text == "Fabricscope brief, 2026-12-25"
        [kept] = brief_log(built_home).read()
        assert "total.all.2026Q3" in {figure.figure_id for figure in kept.figures}

        page.set_viewport_size({"width": 390, "height": 800})
        visit(page, f"{address}/brief")
        assert main.evaluate("main => main.scrollWidth <= main.clientWidth")
        link = main.locator("#note-1 a", has_text="trace").first
        assert link.evaluate("link => link.href").startswith(f"{address}/figure?id=")
