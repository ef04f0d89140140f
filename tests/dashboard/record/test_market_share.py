import json

import pytest

from tests.dashboard.support import tables_of, text_of


def test_a_hedged_share_is_drawn_as_its_range_with_its_words(read_page):
    app = read_page("market_share")
    ethernet, words, *_ = json.loads(app.get("plotly_chart")[0].proto.spec)["data"]
    place = ethernet["x"].index("2025Q4")
    assert ethernet["y"][place] + ethernet["error_y"]["array"][place] == pytest.approx(83.375)
    assert words["text"][place].replace("<br>", " ") == "more than 66.7%"
    assert "Leaves out: Front-end switches" in text_of(app)


def test_ranks_keep_ties_and_unordered_leaders(read_page):
    ranks = {row["Vendor"]: row for row in tables_of(read_page("market_share", view="ranks"))[0]}
    assert ranks["Celestica"]["2026Q3"] == ranks["NVIDIA"]["2026Q3"] == "No. 1 ●†"
    assert ranks["NVIDIA"]["2025"].startswith("No. 1 to No. 2")
    assert ranks["Cisco"]["2025"] == "unknown"


def test_a_restated_figure_is_kept_and_marked(read_page):
    rows = tables_of(read_page("market_share", view="markets", market="idc.idc_ethernet_switch"))[0]
    growth = {row["As stated"]: row["Measure"] for row in rows if row["Period"] == "2023Q1"}
    assert (growth["31.5%"], growth["31.6%"]) == ("Growth on the year Replaced", "Growth on the year")


@pytest.mark.parametrize("view", ["fabrics", "ranks", "markets", "forecasts"])
def test_every_market_has_a_table(read_page, view):
    for market in read_page("market_share", view=view).selectbox("market").options:
        app = read_page("market_share", view=view, market=market)
        assert tables_of(app)[0] and not app.warning


def test_forecasts_show_their_revisions(read_page):
    rows = tables_of(read_page("market_share", view="forecasts"))[0]
    assert [row["Forecast"] for row in rows if row["Revision"] == "Raised"] == ["$26B ●†"]


def test_top500(read_page):
    rows = tables_of(read_page("market_share", view="top500"))[0]
    assert list(rows[0].values())[:4] == ["2026-06", "InfiniBand", "292", "37.9%"]
