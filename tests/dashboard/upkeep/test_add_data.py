import re

import pytest

from pipelines.ingest.columns import cell_text, example
from tests.dashboard.support import HOSTILE, tables_of, text_of
from tests.filings import CIK, company_facts, filing
from tests.support import stated
from warehouse.records.kinds import TABLE_KINDS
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
    assert "Fill in value and source first" in text_of(widget(app.button, "Add").click().run())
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


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("2.2", 'Value: "2.2": it has no unit'),
        ("25%", "say under “Measure” what this is: “Growth on the year”"),
        ("$1,234B", "Value"),
        ("$3B to $2B", "above the range's upper end"),
        ("$21500000000B", "no amount reaches 10 trillion USD"),
    ],
)
def test_a_bad_answer_is_explained_in_the_forms_words_and_stays(open_page, home, value, message):
    app = widget(fill_in(open_page("add_data"), value).button, "Add").click().run()
    (error,) = (item.value.replace("\\", "").replace("\u2060", "") for item in app.error)
    assert message in error
    assert not re.search("`|--|_|column", error)
    assert (widget(app.text_input, "Value").value, Ledger(home).entries()) == (value, [])


def test_the_preview_has_all_that_is_stored_and_buyer_spend_and_no_detail_is_carried_on(open_page, home):
    app = open_page("add_data")
    widget(app.selectbox, "Period").set_value("FY2027Q2")
    widget(app.selectbox, "Evidence").set_value("primary")
    for label, answer in (("Value", "$30.0B"), ("Source", "Invented"), ("Link", "https://example.com/a")):
        widget(app.text_input, label).set_value(answer)
    _, spend, (stored,) = tables_of(app.run())
    assert "NVLink, 2026Q2" in [row["Buyer spend"] for row in spend]
    assert any('href="/?quarter=2026Q2"' in element.proto.body for element in app.get("html"))
    assert {
        "Link": "https://example.com/a",
        "Evidence": "Primary",
        "Published on": "2026-12-25",
    }.items() <= stored.items()

    widget(app.button, "Add").click().run()
    widget(app.text_input, "Value").set_value("$31.0B")
    widget(app.button, "Add").click().run()
    assert [(row.record.source_url, row.record.evidence) for row in Ledger(home).rows()] == [
        ("https://example.com/a", "primary"),
        (None, "unverified"),
    ]


def test_an_estimate_for_a_far_year_is_kept_in_its_set_where_an_actual_is_refused(open_page, home):
    app = fill_in(open_page("add_data"), "$90B")
    widget(app.selectbox, "Period").set_value("FY2030").run()
    assert "set “Basis” to guidance or estimate" in text_of(app)
    widget(app.selectbox, "Basis").set_value("estimate").run()
    widget(app.text_input, "Set of estimates").set_value("Consensus").run()
    widget(app.button, "Add").click().run()
    (row,) = Ledger(home).rows()
    assert (row.record.kind, row.record.estimate_set, row.record.period) == (
        "estimate",
        "consensus",
        "FY2030",
    )


def test_a_buyer_is_offered_for_capex_alone(read_page):
    app = read_page("add_data")
    assert "Meta" not in widget(app.selectbox, "Vendor").options
    assert (
        "Meta" in widget(widget(app.selectbox, "Metric").set_value("capex").run().selectbox, "Vendor").options
    )
    assert "Meta" not in widget(read_page("vendors").selectbox, "Vendor").options


def test_an_old_entry_is_found_by_its_page_or_its_words_and_undone_with_nothing_typed_lost(open_page, home):
    for year in range(2005, 2017):
        rows = [stated("arista", "ai_orders", f"FY{year}Q{quarter}", "5") for quarter in (1, 2)]
        Ledger(home).add(rows, file=f"{year}.csv")
    app = open_page("add_data")
    widget(app.text_input, "Value").set_value("$1B")
    assert "Entry 1 ·" not in text_of(app)
    assert "Entry 1 ·" in text_of(app.number_input[0].set_value(2).run())
    widget(app.text_input, "Find an entry").set_value("arista fy2005q2").run()
    assert widget(app.selectbox, "Row").options == ["Arista AI orders, FY2005Q2: $5M"]
    widget(app.button, "Undo this row").click().run()
    assert [row.ledger_id for row in Ledger(home).history() if row.retracted_at] == ["1.2"]
    assert widget(app.text_input, "Value").value == "$1B"


def test_an_sec_file_shows_what_it_changes_and_can_be_undone_and_given_again(open_page, cli):
    assert cli("vendor", "add", "acme", "--cik", CIK).status == 0
    content = company_facts(filing("2024-02-05", "10-Q", {"2023-10-01 2023-12-31": 101}, fiscal_year=2024))
    app = open_page("add_data", view="file")

    def import_it():
        app.file_uploader[0].set_value(("facts.json", content, "application/json")).run()
        (change,) = tables_of(app)[0]
        assert change["This changes"].startswith("Acme Revenue") and "$101M" in change["To"]
        widget(app.button, "Import").click().run()

    held = "SELECT value FROM vendor_quarterly WHERE vendor = 'acme'"
    import_it()
    assert "SEC company facts of Acme" in text_of(app) and cli.sql(held) == [{"value": 101e6}]
    widget(app.button, "Undo").click().run()
    assert cli.sql(held) == []
    import_it()
    assert cli.sql(held) == [{"value": 101e6}]


@pytest.mark.parametrize("kind", [kind for kind in TABLE_KINDS if not kind.endswith("figure")])
def test_each_form_can_say_all_that_a_starter_row_says(read_page, kind):
    app, row = read_page("add_data", kind=kind), example(TABLE_KINDS[kind])
    for box in [*app.selectbox, *app.text_input]:
        field = box.key.removeprefix(f"{kind}_").removesuffix("_0")
        if field != "kind" and getattr(row, field) is not None:
            box.set_value(cell_text(getattr(row, field)))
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
