from tests.dashboard.support import text_of


def test_the_page_shows_the_brief_with_its_downloads_and_reading_it_writes_nothing(read_page, starter_home):
    app = read_page("brief", since="2026-11-10")
    text = text_of(app)
    assert "Arista's coverage is falling" in text
    assert "What changed since 2026-11-10" in text
    labels = {button.proto.label for button in app.get("download_button")}
    assert {"Brief as Word", "Brief as HTML", "Brief as Markdown", "Excel model"} <= labels
    assert not list(starter_home.root.glob("briefs*"))
