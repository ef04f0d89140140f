"""Headings, sections and marks, as models lay them out. All figures are invented, and no filing is known."""

import io
from datetime import date, datetime

import pytest
import xlsxwriter

from tests.pipelines.readers.tables.saving import as_workbook, findings_of, problems_of, records_of

TITLE = "Arista ($ in millions)\n"


def figures(content, name="t.csv", **options):
    """As `revenue 25Q1 100`, with the measure unless it is a level, and an E after an estimate."""
    return [
        " ".join(
            filter(
                None,
                (row.metric, measure * (measure != "level"), row.period.replace("FY20", ""), str(row.value)),
            )
        )
        + "E" * (row.kind == "estimate")
        for row in records_of(content, name, **options)
        for measure in [getattr(row, "measure", "level")]
    ]


def left_out(content, name="t.csv", **options):
    return findings_of(content, name, **options).remarks[-1]


def written(fill, **options):
    """For what openpyxl cannot write, such as a formula with its result."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, options) as book:
        sheet = book.add_worksheet("Model")
        sheet.write("A1", TITLE.strip())
        fill(book, sheet)
    return content.getvalue()


@pytest.mark.parametrize(
    ("headings", "periods"),
    [
        (",Q125,Q225,F2025", "25Q1 25Q2 25"),
        (",FQ1'25,F2Q25,FY 25", "25Q1 25Q2 25"),
        (",1Q25 (1),2Q25*,2025¹", "25Q1 25Q2 25"),
        (',"Q1 25\nMar-25",Q2 25 (Jun),FY25A', "25Q1 25Q2 25"),
        (",2025,,\n,Q1,Q2,FY", "25Q1 25Q2 25"),
        (",Q1,Q2,Year\n,2025,2025,2025", "25Q1 25Q2 25"),
        ("Year,2025,2025,2025\nQuarter,1,2,3", "25Q1 25Q2 25Q3"),
        (",2025,,\n,2025-03-31,2025-06-30,2025-09-30", "25Q1 25Q2 25Q3"),
        (",1Q25,2Q25,2025\n,2025-03-31,2025-06-30,2025-12-31", "25Q1 25Q2 25"),
        (",Mar-25,Jun-25,Dec-25\n,1Q,2Q,FY", "25Q1 25Q2 25"),
        ("Years ended,2023-12-31,2024-12-31,2025-12-31", "23 24 25"),
        (",Three months ended,Six months ended,\n,2025-06-30,2025-06-30,2024-06-30", "25Q2 25H1 24H1"),
        (',"Three Months Ended June 30,",,"Six Months Ended June 30,"\n,2025,2024,2025', "25Q2 24Q2 25H1"),
        (",3 months Sep-30-2025,9 months Sep-30-2025,12 months Dec-31-2024", "25Q3 25Q1-25Q3 24"),
        (",Quarter,,YTD\n,2Q25,3Q25,3Q25", "25Q2 25Q3 25Q1-25Q3"),
        ("Updated,2026-01-05\n,1Q25,2Q25,3Q25\nFiled,2025-05-06,2025-08-05,2025-11-04", "25Q1 25Q2 25Q3"),
    ],
)
def test_headings_are_read_together(headings, periods):
    expected = [
        f"revenue {period} {value}" for period, value in zip(periods.split(), (100, 110, 500), strict=True)
    ]
    assert figures(f"{TITLE}{headings}\nRevenue,100,110,500") == expected


def test_dates_a_year_apart_are_asked_about_unless_they_date_a_balance():
    text = TITLE + ",2024-12-31,2025-12-31\n{},500,600"
    assert "may end a quarter or a year" in problems_of(text.format("Revenue"))
    assert figures(text.format("Inventory")) == ["inventory 24Q4 500", "inventory 25Q4 600"]


def test_a_year_beside_its_last_quarter_is_not_that_quarter():
    assert figures(TITLE + ",2025-09-30,2025-12-31,2025-12-31\nRevenue,100,110,400") == [
        "revenue 25Q3 100",
        "revenue 25Q4 110",
    ]


@pytest.mark.parametrize(
    "headings", [",1Q25,LTM 1Q25,FY24-FY26", ",1Q25,2Q25,3Q25\n,,Old,% change", ",1Q25,,5y CAGR"]
)
def test_columns_that_are_no_period_are_named(headings):
    text = f"{TITLE}{headings}\nRevenue,100,110,500"
    assert figures(text) == ["revenue 25Q1 100"]
    assert "Columns with no usable period" in left_out(text)


def test_a_table_beside_another_does_not_lend_it_its_figures():
    assert figures(TITLE + ",1Q25,,2Q25\nRevenue,100,Inventory,7") == ["revenue 25Q1 100"]


@pytest.mark.parametrize(
    "headings",
    [
        [["", "1Q25A", "2Q25E", "2025"]],
        [["", "Historical", "Projected"], ["", "1Q25", "2Q25", "2025"]],
        [["", "1Q25", "2Q25", "2025"], ["", "A", "E", "E"]],
        [["", "1Q25", "2Q25", "2025"], ["Basis", "Actual", "Estimate", "Estimate"]],
        [["", "2025"], ["", "1QA", "2QE", "FY"]],
        [["", "1Q25", ("2Q25", '@"E"'), (2025, '"FY"0"E"')]],
        [
            [
                "",
                (date(2025, 3, 31), 'mmm-yy"A"'),
                (date(2025, 6, 30), "mmm-yy\\E"),
                (date(2025, 12, 31), 'yyyy"E"'),
            ]
        ],
    ],
)
def test_estimates_are_never_actuals_however_they_are_marked(headings):
    book = as_workbook(Model=[[TITLE], *headings, ["Revenue", 100, 110, 500]])
    assert figures(book) == ["revenue 25Q1 100"]
    assert "use --estimates mine" in findings_of(book).remarks[0]
    assert figures(book, estimates="mine") == ["revenue 25Q1 100", "revenue 25Q2 110E", "revenue 25 500E"]


def test_a_figure_may_be_marked_by_its_own_format():
    book = as_workbook(Model=[[TITLE], ["", "1Q25", "2Q25"], ["Revenue", 100, (110, '#,##0"E"')]])
    assert figures(book, estimates="mine") == ["revenue 25Q1 100", "revenue 25Q2 110E"]


def test_a_period_that_had_not_ended_at_saving_is_an_estimate_of_that_day():
    def fill(book, sheet):
        book.set_properties({"created": datetime(2025, 7, 3)})
        sheet.write_row("B2", ["1Q25", "2Q25", "3Q25"])
        sheet.write_row("A3", ["Revenue", 100, 110, 120])

    assert figures(written(fill), estimates="mine") == [
        "revenue 25Q1 100",
        "revenue 25Q2 110E",
        "revenue 25Q3 120E",
    ]
    assert records_of(written(fill), estimates="mine")[-1].published_on == "2025-07-03"
    assert records_of(written(fill), estimates="mine", date="2025-07-01")[-1].published_on == "2025-07-01"
    assert figures(TITLE + ",3Q26,4Q26\nRevenue,100,110") == ["revenue 26Q3 100"]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (
            "Revenue:|Product,80|Total,100|Cost of sales|Product sales,30",
            ["product_revenue 80", "revenue 100"],
        ),
        ("Gross profit by segment|Networking,30|Revenue|Networking,80", ["networking_revenue 80"]),
        ("COGS,35|Product,30|Service,5", ["cost_of_sales 35"]),
        ("Product,30|Service,5|Total cost of revenues,35", ["cost_of_sales 35"]),
        (
            "Product,80|Service,20|Revenue,100|Product,31|Other,9",
            ["product_revenue 80", "service_revenue 20", "revenue 100"],
        ),
        ("Revenue,100|Y/Y growth|Revenue,25%", ["revenue 100", "revenue growth_yoy 25"]),
        ("Revenue,100|Growth|Revenue,0.25", ["revenue 100"]),
        ("Revenue,100|Revenue,25%|Gross margin,0.6|Gross margin %,0.6", ["revenue 100"]),
        ("Inventory,70|Cash flow|Operating activities|Inventory,5", ["inventory 70"]),
        ("Revenue,100|D&A,3|Inventory,5|Deferred revenue,8|CFFO,40", ["revenue 100"]),
        ("Revenue,100|Inventory,-5", ["revenue 100"]),
        ("Revenue,100|Deferred revenue,60|Deferred revenue,40", ["revenue 100"]),
        ("Current liabilities|Deferred revenue,60", ["deferred_revenue_current 60"]),
        (
            "Deferred revenue|Product,10|Current,60|Total,100",
            ["deferred_revenue_current 60", "deferred_revenue 100"],
        ),
        ("Data center|Revenue,60|Consolidated|Revenue,100", ["revenue 100"]),
        (
            "Gross profit,600|Non-GAAP|Costs|COGS,30|Gross profit,660",
            ["gross_profit 600", "adjusted_gross_profit 660"],
        ),
        ("GAAP gross profit,600|Gross profit (adj.),660", ["gross_profit 600", "adjusted_gross_profit 660"]),
        ("Revenue,100|GAAP to non-GAAP|Gross profit,600", ["revenue 100"]),
        ("Revenue,100|R&D,9|y/y,12%|Consensus|Revenue,97", ["revenue 100"]),
        ("Net revenues (2),100¹|Inventories*,7 (1)", ["revenue 100", "inventory 7"]),
        (
            "Sales/Revenue,100|% Change YoY,9%|Gross Income,60",
            ["revenue 100", "revenue growth_yoy 9", "gross_profit 60"],
        ),
    ],
)
def test_a_line_is_read_under_its_section(lines, expected):
    found = figures(TITLE + ",1Q25\n" + lines.replace("|", "\n"))
    assert [figure.replace(" 25Q1", "") for figure in found] == expected


def test_a_stacked_cash_flow_statement_keeps_the_title_but_not_the_balances():
    text = (
        TITLE
        + ",1Q25,2Q25\nRevenue,1,2\nBalances,1Q25,2Q25\nInventory,70,75\nCash flow,1Q25,2Q25\nInventory,4,5"
    )
    assert figures(text) == ["revenue 25Q1 1", "revenue 25Q2 2", "inventory 25Q1 70", "inventory 25Q2 75"]


def test_a_market_value_above_the_headings_gives_the_table_no_unit():
    text = "Arista\nMarket cap ($B),160\nP/E (NTM),40\n,2024.0,2025.0\n"
    text += "Total rev,1,2\nR&D,2010.0,2050.0\nRPO,3,4"
    assert "it has no unit" in problems_of(text)
    assert figures(text, unit="$M")[1::2] == ["revenue 25 2", "remaining_performance_obligations 25 4"]


def test_figures_that_look_like_years_start_no_new_table():
    assert figures(TITLE + ",1Q25,2Q25\nR&D,2010,2050\nRevenue,1,2") == ["revenue 25Q1 1", "revenue 25Q2 2"]


@pytest.mark.parametrize("scale", ["US$ '000", "$000s", "(thousands)", "USD'000", "in 000s"])
def test_thousands_are_seen(scale):
    assert [row.unit for row in records_of(f"Arista\n{scale},1Q25,2Q25\nRevenue,100100,110100")] == [
        "usd_thousand"
    ] * 2


def test_totals_over_empty_cells_errors_and_raised_marks():
    def fill(book, sheet):
        sheet.write_row("B2", ["1Q25", "2Q25", "3Q25", "2025"])
        sheet.write_row("A3", ["AI revenue", 40])
        sheet.write_rich_string("C3", "42", book.add_format({"font_script": 1}), "2")
        sheet.write_formula("D3", "=Z1+Z2", None, 0)
        sheet.write_formula("E3", "=SUM(B3:D3)", None, 82)
        sheet.write_row("A4", ["  q/q", "#DIV/0!"])
        sheet.write_formula("D4", "=D3/C3-1", book.add_format({"num_format": "0%"}), -1)

    assert figures(written(fill)) == ["ai_revenue 25Q1 40", "ai_revenue 25Q2 42"]
    assert "Worked out from empty cells: D4 and E3. Errors and text: B4." in left_out(written(fill))


def test_hidden_rows_columns_and_sheets_are_named_and_a_sheet_can_be_asked_for():
    def fill(book, sheet):
        draft = book.add_worksheet("Draft")
        draft.hide()
        for page, values in ((sheet, (100, 110)), (draft, (9, 8))):
            page.write_row("A2", [TITLE, "1Q25", "2Q25"])
            page.write_row("A3", ["Revenue", *values])
        sheet.write_row("A4", ["Inventory", 7, 8])
        sheet.set_row(3, None, None, {"hidden": True})
        sheet.set_column(2, 2, None, None, {"hidden": True})

    book = written(fill)
    assert figures(book) == ["revenue 25Q1 100"]
    assert 'Hidden: column 2Q25, "Inventory" (row 4) and sheet "Draft".' in left_out(book)
    assert figures(book, sheet="draft") == ["revenue 25Q1 9", "revenue 25Q2 8"]
    assert 'no sheet "Other", only "Model" and "Draft"' in problems_of(book, sheet="Other")


def test_a_serial_number_counts_from_the_workbooks_own_first_day():
    def fill(book, sheet):
        sheet.write_row("A2", ["vendor", "metric", "period", "value", "published", "source"])
        sheet.write_row("A3", ["arista", "revenue", "1Q25", 5, 44321, "Invented"])

    assert records_of(written(fill, date_1904=True))[0].published_on == "2025-05-06"


def test_other_companies_sheets_and_other_cases_are_left_out():
    def model(value):
        return [["$M", "1Q25", "2Q25"], ["Revenue", value, value + 1]]

    book = as_workbook(ANET=model(100), CSCO=model(900), EXTR=model(300), Rival=model(500), Bull=model(120))
    assert figures(book, vendor="arista") == ["revenue 25Q1 100", "revenue 25Q2 101"]
    remarks = " ".join(findings_of(book, vendor="arista").remarks)
    assert all(f'"{name}"' in remarks for name in ("CSCO", "EXTR", "Rival", "Bull"))
    assert "--sheet" in problems_of(as_workbook(One=model(100), Two=model(200)), vendor="arista")


def test_vendors_may_run_down_under_the_metric():
    text = "Quarterly AI revenue by vendor\n$M,CY1Q25\nANET,310\n y/y,50%\nAcme,5\nInventory\nCelestica,70"
    assert [(row.vendor, row.metric, row.measure) for row in records_of(text)] == [
        ("arista", "ai_revenue", "level"),
        ("arista", "ai_revenue", "growth_yoy"),
        ("celestica", "inventory", "level"),
    ]


def test_a_research_firms_table_is_its_market_and_no_vendors():
    text = (
        "Dell'Oro Group: AI back-end Ethernet switch market share\n,2025,2030\nCelestica,25%,20%\nAcme,30%,"
    )
    assert [(row.market, row.subject, row.measure, row.is_forecast) for row in records_of(text)] == [
        ("ai_backend_ethernet_switch", "celestica", "share", False),
        ("ai_backend_ethernet_switch", "celestica", "share", True),
    ]
    for firm in ("Dell'Oro", "Dell’Oro", "Dell Oro"):
        assert "say whose figures" in problems_of(f"{firm} ($M)\n,CY1Q25,CY2Q25\nRevenue,1,2")
    assert "nothing in it can be stored" in problems_of("IDC widgets\nRevenue ($M),CY1Q25,CY2Q25\nArista,1,2")


def test_the_user_may_map_or_skip_a_line():
    text = TITLE + ",1Q25\nRevenue,100\nCloud titans,40\n y/y,10%"
    keys = [line.key for line in findings_of(text).sheets[0].lines]
    found = figures(text, lines={keys[0]: "", keys[1]: "ai_revenue"})
    assert found == ["ai_revenue 25Q1 40", "ai_revenue growth_yoy 25Q1 10"]
