from datetime import date

import pytest

from pipelines.edits.entry import enter
from pipelines.edits.undo import reset_assumptions
from tests.dashboard.support import tables_of, text_of
from tests.money_support import allocation
from warehouse.stores.ledger import Ledger


def set_field(app, ending, value):
    fields = [*app.text_input, *app.selectbox, *app.radio]
    next(field for field in fields if field.key.endswith(ending)).set_value(value)


def press(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception


def test_an_edit_is_checked_previewed_in_every_quarter_and_stored(open_page, home):
    app = open_page("assumptions", quarter="2026Q2")
    set_field(app, "infiniband_revenue-mid_pct", "36%")
    press(app, "Save")
    assert "must be in rising order" in text_of(app)
    set_field(app, "infiniband_revenue-high_pct", "40")
    press(app, "Save")
    assert "add up to 111%" in text_of(app)
    set_field(app, "nvlink_revenue-low_pct", "20")
    set_field(app, "nvlink_revenue-mid_pct", "21")
    press(app, "Save")
    assert "Say why" in text_of(app) and "It can be saved. Set aside: NVIDIA" in text_of(app)
    after = {row["Would change"]: row["After"] for table in tables_of(app)[1:] for row in table}
    assert {"$6.29B", "$7.56B"} <= set(after.values())
    assert any("2026Q1" in label for label in after)
    assert Ledger(home).rows() == []

    set_field(app, "-reconcile", True)
    assert "Set aside" not in text_of(app.run())

    set_field(app, "-reconcile", False)
    set_field(app, "-why", "Invented example")
    press(app, "Save")
    stored = {(row.record.line, row.record.mid_pct, row.record.rationale) for row in Ledger(home).rows()}
    assert stored == {
        ("infiniband_revenue", 36, "Invented example"),
        ("nvlink_revenue", 21, "Invented example"),
    }
    assert "Saved as ledger entry 1" in app.toast[0].value and "Set aside" in text_of(app)
    assert any(row["Reconciled"].startswith("36.0% stands as typed") for row in tables_of(app)[0])


@pytest.mark.parametrize("typed", ["1,5", "", "nan", "-3", "ten"])
def test_a_share_that_is_no_percentage_is_named(read_page, typed):
    app = read_page("assumptions", vendor="arista")
    set_field(app, "ai_backend_revenue-low_pct", typed)
    assert "Arista: AI back-end revenue as a share of Revenue. Low: " in text_of(app.run())


def test_a_share_shows_its_start_and_its_reconciled_value(read_page):
    row = tables_of(read_page("assumptions", assumption="spectrum_x_revenue"))[0][0]
    assert row["Start"] == "40% (36 to 48) anchored switches 27% (18 to 38)"
    assert row["Reconciled"] == "38.2% switches 20.5%"


def test_a_switch_share_and_a_pool_can_be_edited_and_a_pool_reset_alone(open_page, home):
    for vendor, field, value in (
        ("nvidia", "infiniband_revenue-switch_pct", "45"),
        ("optics_makers", "mid_pct", "105"),
    ):
        app = open_page("assumptions", vendor=vendor)
        set_field(app, field, value)
        set_field(app, "-why", "Invented example")
        press(app, "Save")
    line, pool = (row.record for row in Ledger(home).rows())
    assert (line.switch_low_pct, line.switch_pct, line.switch_high_pct) == (30, 45, 55)
    assert (pool.pool, pool.mid_pct) == ("optics", 105)
    assert tables_of(app)[0][0]["Reconciled"] == "105% stands as typed"
    assert reset_assumptions(home, vendor="optics_makers") == 1
    assert [row.record for row in Ledger(home).rows()] == [line]


def test_a_missing_seller_can_be_added(open_page, home):
    app = open_page("assumptions", vendor="dell")
    line = {"line": "ai_backend_revenue", "base": "revenue", "fabric": "ethernet"}
    line |= {"network": "scale_out", "layer": "switch_system", "tier": "direct", "why": "Invented example"}
    for field, value in (line | {"low_pct": "1", "mid_pct": "2.5", "high_pct": "5"}).items():
        set_field(app, f"-{field}", value)
    press(app, "Save")
    (row,) = Ledger(home).rows()
    assert (row.record.vendor, str(row.record.mid_pct)) == ("dell", "2.5")
    assert tables_of(app)[0][0]["Start"].startswith("2.5% (1.0 to 5.0)")


def test_a_stale_assumption_is_flagged_until_it_is_confirmed(open_page, home):
    old = allocation("dell", "revenue", "ai_backend_revenue", 1, 2, 3, set_on=date(2020, 1, 1))
    enter(home, [old], file=None)
    app = open_page("assumptions", vendor="dell")
    assert "Stale" in tables_of(app)[0][0]["Set"]
    press(app, "Confirm")
    assert "Stale" not in tables_of(app)[0][0]["Set"]


def test_a_shared_dashboard_lists_the_assumptions_and_offers_no_edit(read_page, bind):
    bind("0.0.0.0")
    app = read_page("assumptions", vendor="arista")
    assert tables_of(app)[0][0]["Start"].startswith("16% (12 to 22) judgement")
    assert not app.text_input and not app.main.button and "read-only" in text_of(app)
