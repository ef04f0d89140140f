from tests.dashboard.support import text_of


def test_the_page_shows_the_brief_with_its_downloads_and_writes_no_file(read_page, starter_home):
    app = read_page("brief", since="2026-11-10")
    text = text_of(app)
    assert "Arista's deferred revenue fell on the quarter" in text
    assert "Our totals of buyer spend changed since 2026-11-10" in text
    labels = {button.proto.label for button in app.get("download_button")}
    assert {"Brief as HTML", "Brief as Markdown", "Excel model"} <= labels
    assert not starter_home.briefs.exists()
