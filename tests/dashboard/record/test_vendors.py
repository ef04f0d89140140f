import json

from tests.dashboard.support import tables_of, text_of


def _grid(app):
    return {row["Quarter"][:6]: row for row in tables_of(app)[0]}


def _drawn(app):
    charts = (json.loads(chart.proto.spec)["data"] for chart in app.get("plotly_chart"))
    return [[trace["name"] for trace in traces] for traces in charts]


def test_each_topic_has_its_lines(read_page):
    def grid(view):
        return _grid(read_page("vendors", vendor="arista", quarters="0", view=view))["2025Q4"]

    assert grid("one")["Revenue"].startswith("$2.488B")
    assert grid("deferred")["Deferred-revenue coverage"] == "2.16 quarters ◆"
    assert "Gross margin" in grid("growth")
    assert "Purchase commitments" in grid("supply")
    assert "Gross profit" in grid("other")


def test_hedges_bridges_gaps_guidance_and_breaks_are_shown_as_such(read_page):
    app = read_page("vendors", vendor="nvidia")
    grid = _grid(app)
    assert list(grid["2026Q3"])[:4] == ["Quarter", "Networking revenue", "NVLink revenue", "Revenue"]
    assert grid["2026Q3"]["Quarter"] == "2026Q3 FY2027Q3"
    assert grid["2026Q3"]["Networking revenue"] == "more than $21B (21.0 to 26.2) ●†"
    assert grid["2026Q2"]["Networking revenue"].endswith("▲")
    assert grid["2026Q2"]["NVLink revenue"] == "unknown"
    assert "NVIDIA stopped filing this line" in text_of(app)
    assert len(_drawn(app)) == 1
    assert "about $130.0B" in text_of(read_page("vendors", vendor="nvidia", view="guidance"))


def test_a_comparison_lines_up_calendar_quarters_and_keeps_currencies_apart(read_page):
    app = read_page("vendors", view="compare", vendors=["nvidia", "accton", "huawei"], measure="revenue")
    assert _grid(app)["2026Q1"]["NVIDIA"].startswith("$81.6")
    assert _grid(app)["2026Q1"]["NVIDIA"].endswith("FY2027Q1")
    assert _drawn(app) == [["NVIDIA"], ["Accton"]]
    assert "We hold none in these quarters for Huawei" in text_of(app)


def test_every_seller_has_a_page_and_no_buyer_has(read_page):
    vendors = read_page("vendors").selectbox("vendor").options
    assert "Microsoft" not in vendors
    for vendor in vendors:
        page = read_page("vendors", vendor=vendor)
        assert page.get("plotly_chart") or f"No quarterly figures are held for {vendor}" in text_of(page)
        page = read_page("vendors", vendor=vendor, view="outlook")
        assert page.get("plotly_chart") or f"Nothing is projected for {vendor}" in text_of(page)


def test_coverage_has_its_unit_on_the_axis_and_a_projection_one_dagger(read_page):
    _, coverage = read_page("vendors", vendor="nvidia", view="deferred").get("plotly_chart")
    assert json.loads(coverage.proto.spec)["layout"]["yaxis"]["title"]["text"] == "Quarters"
    [chart] = read_page("vendors", vendor="nvidia", view="outlook").get("plotly_chart")
    projected = [trace for trace in json.loads(chart.proto.spec)["data"] if trace["line"]["dash"] == "dot"]
    assert {trace["text"].count("†") for trace in projected} == {1}
