import json
import re

import pytest

from pipelines.edits.entry import enter
from tests.dashboard.support import tables_of, text_of
from warehouse.database.query import query
from warehouse.records.entered import MarketFigure


def test_a_hedged_share_is_drawn_as_its_range_with_its_words(read_page):
    app = read_page("market_share")
    ethernet, words, *_ = json.loads(app.get("plotly_chart")[0].proto.spec)["data"]
    place = words["text"].index("more than two-thirds")
    assert ethernet["x"][place] + ethernet["error_x"]["array"][place] == pytest.approx(83.375)
    assert "Leaves out: Front-end switches" in text_of(app)


def test_ranks_keep_ties_and_unordered_leaders(read_page):
    rows = tables_of(read_page("market_share", view="ranks"))[0]
    ranks = {(row["Vendor"], row["Period"]): row["Rank"] for row in rows}
    assert ranks["Celestica", "2026Q3"] == ranks["NVIDIA", "2026Q3"] == "No. 1 (tied)"
    assert ranks["NVIDIA", "2025"].startswith("No. 1 to No. 2")
    assert ranks["Celestica + NVIDIA", "2025"] == "unknown"


def test_no_two_ranked_vendors_share_a_colour(read_page):
    lines = json.loads(read_page("market_share", view="ranks").get("plotly_chart")[0].proto.spec)["data"]
    assert len({line["line"]["color"] for line in lines}) == len(lines) == 5


def test_an_implied_share_has_the_rest_of_ours_beside_it(read_page):
    rows = [row for row in tables_of(read_page("market_share"))[0] if row["Period"] == "2026Q1"]
    ethernet, infiniband = (float(row["Our figure"].partition("%")[0]) for row in rows)
    assert 63.3 <= ethernet <= 70.1
    assert ethernet + infiniband == pytest.approx(100, abs=0.11)


def test_only_a_sources_own_words_are_in_quotation_marks(open_page, home):
    said = {"publisher": "idc", "market": "idc_dc_ethernet_switch", "subject": "total", "measure": "revenue"}
    words = {"source": "Invented example", "note": "Our remark.", "quote": "Invented words."}
    enter(home, [MarketFigure(**said, **words, period="2026Q3", value=13, unit="usd_billion")], file=None)
    rows = tables_of(open_page("market_share", view="markets"))[0]
    assert [row["Caveat"] for row in rows if "“" in "".join(row.values())] == [
        "Our remark. “Invented words.”"
    ]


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


def test_our_share_has_a_likely_range_which_an_implied_share_mirrors(read_page):
    rows = [row for row in tables_of(read_page("market_share"))[0] if row["Period"] == "2025"]
    (mid, low, high), (_, rest_low, rest_high) = (
        map(float, re.fullmatch(r"(.+)% \(likely (.+) to (.+)\) ○", row["Our figure"]).groups())
        for row in rows
    )
    assert 66.7 <= low < mid < high <= 83.4
    assert (rest_low, rest_high) == pytest.approx((100 - high, 100 - low), abs=0.11)


def test_our_dollars_have_the_likely_range_that_the_front_page_gives_them(read_page, starter_warehouse):
    rows = tables_of(read_page("market_share", view="markets"))[0]
    wanted = "2026Q2", "Total", "Revenue"
    [row] = [row for row in rows if (row["Period"], row["Subject"], row["Measure"]) == wanted]
    total = query(starter_warehouse, "FROM switch_totals WHERE quarter = '2026Q2' AND fabric = 'ethernet'")[0]
    low, high = total["likely_low_usd"] / 1e9, total["likely_high_usd"] / 1e9
    assert f"(likely {low:.1f} to {high:.1f})" in row["Our figure"]
