from tests.dashboard.support import tables_of, text_of


def test_every_statement_stands_beside_our_figure_under_the_score(read_page):
    app = read_page("method")
    (statements,) = tables_of(app)
    assert f"Once reconciled {len(statements)} of {len(statements)}" in text_of(app)
    growth = next(row for row in statements if "Ethernet, growth on the year, 2025Q4" in row["Statement"])
    assert (growth["It allows"], growth["Our figure"]) == ("200% to 300%", "200% likely 200 to 241")
    assert (growth["At the start"], growth["Left out"]) == ("147% misses", "188% misses")
    assert "$" in growth["What it pulled"] and "“" not in growth["Statement"]


def test_a_figure_names_what_moved_it(read_page):
    (moves,) = tables_of(read_page("method", view="moves"))
    row = next(row for row in moves if row["Figure"] == "NVIDIA, InfiniBand: switches")
    assert row["Start"] == "$2.21B" and row["Reconciled"].startswith("$2.53B (likely")
    assert row["Pulled by"].startswith("+$454M AI back-end switches: Ethernet, share, 2026Q1")


def test_the_bounds_follow_the_likely_range_and_name_what_holds_them(read_page):
    ranges, record = tables_of(read_page("method", view="bounds", quarter="2026Q2"))
    nvlink = next(row for row in ranges if "NVLink" in row["Figure"])
    assert "(likely 4.9 to 6.1)" in nvlink["Estimate"] and nvlink["Bounds"] == "$4.94B to $6.69B"
    assert any(row["At most"].startswith("$5.65B soft") for row in record)


def test_the_checks_that_agree_are_listed(read_page):
    rows = tables_of(read_page("method", view="checks", quarter="2026Q2"))[-1]
    assert {row["Quarter"] for row in rows} == {"2026Q2"}
    assert all(row["Result"].startswith("Mid agrees") for row in rows)
