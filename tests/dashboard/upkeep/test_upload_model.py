"""An invented model on the upload page."""

from playwright.sync_api import expect

from tests.dashboard.support import HOSTILE, pick, serving, settle, tables_of, text_of, visit
from tests.dashboard.upkeep.test_add_data import widget
from tests.pipelines.readers.tables.saving import as_workbook
from warehouse.stores.ledger import Ledger

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def model(title, quarters, *more):
    lines = [
        ["AI revenue", 110, 120, 330],
        ["AI orders", 5, 6, 7],
        ["Titans", 40, 50, 60],
        [HOSTILE, 1, 2, 3],
        *more,
    ]
    return as_workbook(Model=[[title], ["", *quarters], *lines])


def test_choices_for_a_sheet_are_applied_and_remembered_for_its_shape(open_page, home):
    def upload(name, content):
        app = open_page("add_data", view="file")
        return app.file_uploader[0].set_value((name, content, XLSX)).run()

    app = upload("first.xlsx", model("Arista", ["1Q20", "2Q20", "1Q28E"]))
    assert "it has no unit" in text_of(app) and "--unit" not in text_of(app)
    assert HOSTILE in [row["Line"] for row in tables_of(app)[0]]
    widget(app.selectbox, "Unit").set_value("usd_million")
    widget(app.multiselect, "Lines to skip").set_value(["Model|ai orders|1"])
    widget(app.multiselect, "Lines to map to a metric").set_value(["Model|titans|1"]).run()
    next(box for box in app.selectbox if "Titans" in box.label).set_value("ai_backend_revenue").run()
    assert tables_of(app)[0][1] == {
        "Row": "5",
        "Line": "Titans",
        "Read as": "Arista AI back-end revenue, USD million",
        "FY2020Q1": "40",
        "FY2020Q2": "50",
        "FY2028Q1 estimate": "60",
    }
    widget(app.button, "Import").click().run()

    app = upload("second.xlsx", model("Arista", ["3Q20", "4Q20", "1Q28E"], ["EPS", 1, 2, 3]))
    assert "the shape of first.xlsx" in text_of(app)
    widget(app.button, "Import").click().run()
    second = Ledger(home).entries()[1].records
    assert {(row.metric, row.unit) for row in second} == {
        ("ai_revenue", "usd_million"),
        ("ai_backend_revenue", "usd_million"),
    }

    other = as_workbook(Model=[["Arista"], ["", "1Q21", "2Q21"], ["AI orders", 8, 9]])
    assert "it has no unit" in text_of(upload("other.xlsx", other))


def test_a_model_uploaded_in_a_browser_gives_actuals_and_estimates(built_home, page, cli):
    content = model("Arista ($M)", ["1Q20", "2Q20", "1Q28"])
    with serving(built_home) as address:
        visit(page, f"{address}/add_data?view=file")
        main = page.get_by_test_id("stMain")
        page.locator("input[type=file]").set_input_files(
            {"name": "model.xlsx", "mimeType": XLSX, "buffer": content}
        )
        main.get_by_text("model.xlsx: 4 new").wait_for()
        pick(page, "Lines to skip", "AI orders (row 4)", typed="AI orders")
        page.keyboard.press("Escape")
        main.get_by_text("model.xlsx: 2 new").wait_for()
        page.get_by_role("textbox", name="Keep estimates as").fill("mine")
        page.keyboard.press("Enter")
        main.get_by_text("model.xlsx: 3 new").wait_for()
        settle(page)
        expect(main).to_contain_text("Left out: skipped by you")
        page.get_by_role("button", name="Import").click()
        main.get_by_text("Stored as entry 1").wait_for()
    actuals = (
        "SELECT metric, fiscal_period, value FROM vendor_statements WHERE ledger_id IS NOT NULL ORDER BY 2"
    )
    assert [tuple(row.values()) for row in cli.sql(actuals)] == [
        ("ai_revenue", "FY2020Q1", 110e6),
        ("ai_revenue", "FY2020Q2", 120e6),
    ]
    assert cli.sql("SELECT estimate_set, metric, fiscal_period, value FROM estimates") == [
        {"estimate_set": "mine", "metric": "ai_revenue", "fiscal_period": "FY2028Q1", "value": 330e6}
    ]
