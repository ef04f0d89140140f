from tests.dashboard.support import tables_of, text_of


def test_a_figure_shows_its_formula_sources_and_assumptions(read_page):
    app = read_page("figure", id="paid.nvidia.infiniband_revenue.2026Q1")
    text = text_of(app)
    assert text.index("B (likely ") < text.index("assumed; base") < text.index("Bounds: ")
    assert "Stated: more than 4x" in text and "“more than 4x”" not in text
    inputs = {row["As stated"][:6]: row["Evidence"] for row in tables_of(app)[0]}
    assert inputs["$14.8B"] == "primary"
    assert "assumption Change" in inputs.values()


def test_search_finds_a_figure_by_its_words(read_page):
    app = read_page("figure", find="back-end switches: ethernet, share 2026q1")
    assert tables_of(app)[0][0]["Figure"] == "about two-thirds (63.4 to 70.0%)"


def test_an_unknown_id_says_what_to_do(read_page):
    assert "No figure has the ID “nope”" in text_of(read_page("figure", id="nope"))


def test_bounds_read_as_amounts(read_page):
    money = text_of(read_page("figure", id="paid.nvidia.infiniband_revenue.2026Q2"))
    assert "Bounds: $2.44B to $6.02B" in money
