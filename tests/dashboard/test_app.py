from pipelines.edits.entry import enter
from tests.dashboard.support import text_of
from tests.support import stated


def _break_the_catalog(home):
    home.catalog.mkdir(exist_ok=True)
    (home.catalog / "mine.toml").write_text("[vendors")


def test_a_failed_rebuild_shows_the_last_figures_and_the_reason_until_it_is_mended(open_page, home):
    app = open_page("vendors", vendor="nokia")
    assert "No quarterly figures are held for Nokia" in text_of(app)
    enter(home, [stated("nokia", "revenue", "FY2026Q1", "4321", "eur_million")], file=None)
    assert "EUR 4.321B" in text_of(app.run())

    _break_the_catalog(home)
    text = text_of(app.run())
    assert "the rebuild failed" in text and "mine.toml is not valid TOML" in text and "EUR 4.321B" in text

    (home.catalog / "mine.toml").unlink()
    assert "the rebuild failed" not in text_of(app.run())


def test_with_no_warehouse_a_failure_is_a_message(open_page, home):
    home.warehouse.unlink()
    _break_the_catalog(home)
    app = open_page("vendors")
    assert len(app.error) == 1
    assert "mine.toml is not valid TOML" in text_of(app)
