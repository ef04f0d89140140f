import pytest

from pipelines.ingest.columns import example
from tests.dashboard.support import HOSTILE, serving, settle, tables_of, text_of, visit
from warehouse.records.entered import TABLE_KINDS
from warehouse.stores.ledger import Ledger


def widget(widgets, label):
    return next(item for item in widgets if item.label == label)


def fill_in(app, value, source="Invented example"):
    widget(app.selectbox, "Period").set_value("FY2026Q1")
    widget(app.selectbox, "Vendor").set_value("nvidia")
    widget(app.selectbox, "Metric").set_value("spectrum_x_revenue")
    widget(app.text_input, "Value").set_value(value)
    return widget(app.text_input, "Source").set_value(source).run()


def test_the_form_shows_what_will_change_stores_it_and_undoes_it(open_page, home):
    app = open_page("add_data")
    assert widget(app.button, "Add").disabled
    fill_in(app, "$2.2B", HOSTILE)
    assert tables_of(app)[0][0]["This changes"] == "NVIDIA Spectrum-X revenue, FY2026Q1 (calendar 2025Q1)"
    assert Ledger(home).rows() == []

    widget(app.button, "Add").click().run()
    (row,) = Ledger(home).rows()
    assert (str(row.record.value), row.record.unit, row.record.source) == ("2.2", "usd_billion", HOSTILE)
    assert "Stored as entry 1" in text_of(app)
    assert widget(app.text_input, "Value").value == ""

    widget(app.button, "Undo").click().run()
    assert Ledger(home).rows() == []


def test_a_bad_answer_is_explained_and_cannot_be_added(read_page):
    app = fill_in(read_page("add_data"), "2.2")
    assert 'Value: "2.2": it has no unit' in text_of(app)
    assert widget(app.button, "Add").disabled


@pytest.mark.parametrize("kind", [kind for kind in TABLE_KINDS if not kind.endswith("figure")])
def test_each_form_can_say_all_that_a_starter_row_says(read_page, kind):
    app, row = read_page("add_data", kind=kind), example(TABLE_KINDS[kind])
    for box in [*app.selectbox, *app.text_input]:
        field = box.key.removeprefix(f"{kind}_").removesuffix("_0")
        if field != "kind" and getattr(row, field) is not None:
            box.set_value(str(getattr(row, field)))
    assert "This is held already" in text_of(app.run())


def test_an_upload_is_previewed_before_it_is_stored(open_page, home):
    app = open_page("add_data", view="file")
    text = "vendor,metric,period,value,source\n{},ai_orders,1Q20,$5M,Invented"
    app.file_uploader[0].set_value(("a.csv", text.format("Arsita").encode(), "text/csv")).run()
    assert "did you mean Arista?" in text_of(app)
    app.file_uploader[0].set_value(("a.csv", text.format("Arista").encode(), "text/csv")).run()
    assert tables_of(app)[0] == [
        {"From": "a.csv, row 2", "Outcome": "new", "What": "Arista AI orders, FY2020Q1: $5M"}
    ]
    assert Ledger(home).entries() == []
    widget(app.button, "Import").click().run()
    assert [entry.header.file for entry in Ledger(home).entries()] == ["a.csv"]


def test_a_shared_dashboard_offers_no_way_to_write(read_page, bind):
    bind("0.0.0.0")
    app = read_page("add_data")
    assert "read-only" in text_of(app)
    assert not [*app.text_input, *app.main.button]


def test_a_figure_typed_in_a_browser_changes_the_front_page(built_home, page):
    def choose(label, option):
        page.get_by_role("combobox", name=label).fill(option)
        page.get_by_role("option", name=option).click()
        settle(page)

    with serving(built_home) as address:
        before = visit(page, f"{address}/?quarter=2026Q2")
        visit(page, f"{address}/add_data")
        choose("Period", "FY2027Q2")
        for label, answer in (("Value", "$30.0B"), ("Source", "Invented example")):
            page.get_by_role("textbox", name=label, exact=True).fill(answer)
            page.keyboard.press("Enter")
        page.get_by_text("NVIDIA Networking revenue, FY2027Q2 (calendar 2026Q2)").wait_for()
        page.get_by_role("button", name="Add", exact=True).click()
        page.get_by_text("Entry 1 ·").wait_for()
        assert visit(page, f"{address}/?quarter=2026Q2") != before
