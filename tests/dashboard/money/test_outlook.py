from tests.dashboard.support import tables_of, text_of
from warehouse.stores.ledger import Ledger


def test_it_opens_with_projected_spend_and_the_next_guided_revenue(read_page):
    app = read_page("outlook")
    fabrics, _, guided = tables_of(app)
    assert list(fabrics[0])[1:3] == ["2026, 1 of 4 projected", "2027, projected"]
    assert guided[0]["Vendor"] == "NVIDIA" and guided[0]["Projected"].startswith("$130B")


def test_it_shows_the_backtest(open_page, shipped_home, shipped_data, monkeypatch):
    monkeypatch.setenv("FABRICSCOPE_HOME", str(shipped_home.root))
    assert "for guidance as given" in text_of(open_page("outlook"))
    record, replays = tables_of(open_page("outlook", view="backtest"))
    assert " of " in record[0]["Beat"] and "⇢" in replays[0]["Projected then"]


def test_each_other_tab_answers(read_page):
    (lines,) = tables_of(read_page("outlook", view="lines", vendor="arista"))
    assert "the quarter's guidance" in lines[0]["Revenue"] and not lines[-1]["Revenue"]
    gaps, forecasts = tables_of(read_page("outlook", view="beside"))
    assert gaps[0]["Gap"].endswith("%") and forecasts[0]["Firm"].startswith("Dell'Oro")


def test_a_driver_is_refused_out_of_range_and_then_previewed_and_saved(open_page, built_home):
    app = open_page("outlook", view="drivers")
    assert "Growth beyond guidance moves that most" in text_of(app)
    app.text_input(key="drivers-cpo_share_of_ports-2029-high_pct").set_value("135").run()
    assert "from 0 to 100, so it cannot be 135" in text_of(app)
    app.text_input(key="drivers-cpo_share_of_ports-2029-high_pct").set_value("60")
    app.text_input(key="drivers-cpo_share_of_ports-2029-mid_pct").set_value("50%")
    app.text_input(key="drivers-why").set_value("Invented example").run()
    assert "from $" in tables_of(app)[0][0]["2029"]
    next(button for button in app.button if button.label == "Save").click().run()
    (row,) = Ledger(built_home).rows()
    assert (row.record.driver, row.record.year, row.record.mid_pct) == ("cpo_share_of_ports", 2029, 50)
