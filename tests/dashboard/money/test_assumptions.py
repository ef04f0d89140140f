from datetime import date

from pipelines.edits.entry import enter
from tests.dashboard.support import tables_of, text_of
from tests.money_support import allocation
from warehouse.stores.ledger import Ledger


def set_field(app, ending, value):
    fields = [*app.number_input, *app.text_input, *app.selectbox]
    next(field for field in fields if field.key.endswith(ending)).set_value(value)


def press(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception


def test_an_edit_is_checked_previewed_stored_and_reset(open_page, home):
    app = open_page("assumptions", quarter="2026Q2")
    set_field(app, "infiniband_revenue-None-mid_pct", 36.0)
    press(app, "Save")
    assert "must be in rising order" in text_of(app)
    set_field(app, "infiniband_revenue-None-high_pct", 40.0)
    press(app, "Save")
    assert "add up to 111%" in text_of(app)
    set_field(app, "nvlink_revenue-None-low_pct", 20.0)
    set_field(app, "nvlink_revenue-None-mid_pct", 21.0)
    press(app, "Save")
    assert "Say why" in text_of(app) and "It can be saved. Set aside" in text_of(app)
    assert any(row["After"].startswith("$6.287B") for row in tables_of(app)[-1])
    assert Ledger(home).rows() == []

    set_field(app, "-why", "Invented example")
    press(app, "Save")
    stored = {(row.record.line, row.record.mid_pct, row.record.rationale) for row in Ledger(home).rows()}
    assert stored == {
        ("infiniband_revenue", 36, "Invented example"),
        ("nvlink_revenue", 21, "Invented example"),
    }
    assert "Saved as ledger entry 1" in text_of(app) and "Set aside" in text_of(app)

    press(app, "Reset NVIDIA")
    assert Ledger(home).rows() == [] and "Set aside" not in text_of(app)


def test_a_missing_seller_can_be_added(open_page, home):
    app = open_page("assumptions", vendor="dell")
    line = {"line": "ai_backend_revenue", "base": "revenue", "fabric": "ethernet"}
    line |= {"network": "scale_out", "layer": "switch_system", "tier": "direct", "why": "Invented example"}
    for field, value in (line | {"low_pct": 1.0, "mid_pct": 2.5, "high_pct": 5.0}).items():
        set_field(app, f"-{field}", value)
    press(app, "Save")
    (row,) = Ledger(home).rows()
    assert (row.record.vendor, str(row.record.mid_pct)) == ("dell", "2.5")
    assert tables_of(app)[0][0]["Share"].startswith("2.5% (1.0 to 5.0)")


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
    assert tables_of(app)[0][0]["Share"] == "16% (12 to 22) judgement"
    assert not app.number_input and not app.button and "read-only" in text_of(app)
