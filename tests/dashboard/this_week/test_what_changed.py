from datetime import date

from tests.dashboard.support import HOSTILE, tables_of, text_of
from tests.support import stated
from warehouse.database.query import query
from warehouse.figures.wording import amount
from warehouse.stores.ledger import Ledger


def test_a_fresh_install_says_that_nothing_changed_and_what_to_do(read_page):
    text = text_of(read_page("what_changed"))
    assert "Nothing changed since the starter data (there is no earlier brief). Pick an earlier date" in text


def test_a_date_shows_totals_and_changes_and_goes_into_the_address(read_page):
    app = read_page("what_changed", about="nvidia")
    app.date_input[0].set_value(date(2026, 11, 10)).run()
    assert "2026-11-10" in app.query_params["since"]
    totals, changes = tables_of(app)
    infiniband = next(row for row in totals if row["Buyer spend"] == "InfiniBand")
    assert infiniband["New data"] == infiniband["Change"] and infiniband["Change"].startswith("+$")
    assert all(row["What"].startswith("NVIDIA") for row in changes)
    assert "more than $21B" in {row["After"] for row in changes}


def test_a_bad_date_in_a_link_is_named(read_page):
    assert "for “yesterday”, which is not a usable date" in text_of(
        read_page("what_changed", since="yesterday")
    )


def test_an_edit_is_shown_with_its_effect_and_its_ledger_row(open_page, home):
    invented = stated("arista", "revenue", "FY2026Q3", "3757.6", source=HOSTILE)
    Ledger(home).add([invented], file=None, who="ada")
    [story], totals, changes = tables_of(open_page("what_changed"))
    assert story["Cause"] == "Your edit"
    assert totals[0]["New data"] == "$0" and totals[0]["Your edit"] == totals[0]["Change"] != "$0"
    row = next(row for row in changes if row["What"].startswith("Arista revenue, FY2026Q3"))
    assert (row["Cause"], row["Before"], row["After"]) == ("Your edit", "$3.658B", "$3.758B")
    assert row["Source"] == f"{HOSTILE} Ledger row 1.1, by ada"


def test_before_and_now_both_show_bounds(read_page, starter_warehouse):
    totals, changes = tables_of(read_page("what_changed", since="2026-11-10"))
    row = next(row for row in totals if row["Buyer spend"] == "InfiniBand")
    [now] = query(
        starter_warehouse, "FROM fabric_totals WHERE fabric = 'infiniband' AND quarter = ?", [row["Quarter"]]
    )
    assert row["Now"].startswith(amount(now["mid_usd"])) and " bounds $" in row["Before"]
    assert row["Now"].endswith(f"bounds {amount(now['low_usd'])} to {amount(now['high_usd'])}")
    assert not any("," in total["Change"] for total in totals)
    assert any(" to " in row["After"] for row in changes)
    assert not any("likely" in row["After"] for row in changes)
