from datetime import date

from tests.pipelines.readers.tables.saving import as_workbook, findings_of, problems_of, records_of


def brief(records):
    return [f"{row.vendor} {row.metric} {row.measure} {row.period} {row.value} {row.unit}" for row in records]


def test_an_analysts_model():
    sheet = [
        ["NVIDIA (NVDA) model, FY2027"],
        ["($ in millions, except per share)"],
        [],
        ["", "Q1 FY27A", "Q2 FY27A", "Q3 FY27E"],
        ["Period end", date(2026, 4, 26), date(2026, 7, 26)],
        ["Income statement"],
        ["Networking", (1467.1, "#,##0.0"), "$1.5B", 99],
        ["  y/y growth", (0.18, "0%"), "n/a", (0.5, "0%")],
        ["  % of data center", "", (0.2, "0.0%")],
        ["Gross margin", (0.75, "0.0%"), "–"],
        [],
        ["Source: Invented model"],
    ]
    findings = findings_of(as_workbook(Sheet1=sheet), "m.xlsx")
    records = [item.record for item in findings.candidates]
    assert not findings.problems
    assert brief(records) == [
        "nvidia networking_revenue level FY2027Q1 1467.1 usd_million",
        "nvidia networking_revenue level FY2027Q2 1.5 usd_billion",
        "nvidia networking_revenue growth_yoy FY2027Q1 18 percent",
        "nvidia networking_revenue share FY2027Q2 20.0 percent",
        "nvidia gross_profit share FY2027Q1 75.0 percent",
    ]
    assert (records[0].period_end, records[0].source) == (date(2026, 4, 26), "Invented model")
    assert "left out: Q3 FY27E" in findings.remarks[0]


def test_columns_for_the_vendor_unit_and_source():
    text = "Vendor;Metric;Unit;1Q26;2Q26;Source\n"
    text += "ANET;Revenue;$M;1.467,1;2.000;Invented\n;Inventory;$B;2,5;;Invented"
    assert brief(records_of(text)) == [
        "arista revenue level FY2026Q1 1467.1 usd_million",
        "arista revenue level FY2026Q2 2000 usd_million",
        "arista inventory level FY2026Q1 2.5 usd_billion",
    ]


def test_a_sheet_for_each_vendor_with_years_above_quarters_or_dates_across():
    years = [["$M", "FY2026", "", "FY2027"], ["", "Q3", "Q4", "Q1"], ["Revenue", 2025, 2026, 2027]]
    dates = [["USD millions", date(2026, 3, 31), (date(2026, 6, 1), "mmm-yy")], ["Inventory", 4, 5]]
    records = records_of(as_workbook(NVDA=years, Arista=dates), "m.xlsx")
    assert [(row.vendor, row.period, row.value) for row in records] == [
        ("nvidia", "FY2026Q3", 2025),
        ("nvidia", "FY2026Q4", 2026),
        ("nvidia", "FY2027Q1", 2027),
        ("arista", "FY2026Q1", 4),
        ("arista", "FY2026Q2", 5),
    ]
    assert records[0].source == 'm.xlsx, sheet "NVDA"'


def test_stacked_tables_keep_their_own_vendor_periods_and_unit():
    text = "Arista ($M)\n,1Q26,2Q26\nRevenue,1,2\n\nCisco ($B)\n,Q3 FY26,Q4 FY26\nRevenue,3,4"
    assert brief(records_of(text))[1:3] == [
        "arista revenue level FY2026Q2 2 usd_million",
        "cisco revenue level FY2026Q3 3 usd_billion",
    ]


def test_a_section_may_name_its_vendor_and_a_slip_there_is_refused():
    text = "$M,CY1Q26,CY2Q26\nCisco\nRevenue,1,2\n{}\nRevenue,3,4"
    assert [row.vendor for row in records_of(text.format("Arista"))] == ["cisco", "cisco", "arista", "arista"]
    assert "did you mean Arista?" in problems_of(text.format("Arsita"))


def test_market_figures_may_be_wide_too():
    text = "Market,Subject,Measure,Source,2025,2030E\nAI back-end switches,Ethernet,share,Invented,60%,80%"
    assert [(row.publisher, row.period, row.is_forecast) for row in records_of(text)] == [
        ("delloro", "2025", False),
        ("delloro", "2030", True),
    ]


def test_what_a_wide_sheet_leaves_open_is_asked_for():
    text = "Metric,1Q26,2Q26\nRevenue ($M),1,2"
    assert problems_of(text).count("say whose figures these are") == 1
    assert len(records_of(text, vendor="ANET")) == 2
    assert "fiscal year is not the calendar year" in problems_of(text, vendor="nvidia")
    assert "it has no unit" in problems_of(text.replace(" ($M)", ""), vendor="arista")


def test_the_labels_may_stand_to_the_right_under_their_heading():
    records = records_of("2Q26,1Q26,Metric\n2,1,Revenue ($M)", vendor="arista")
    assert [(row.period, row.value) for row in records] == [("FY2026Q2", 2), ("FY2026Q1", 1)]


def test_a_heading_or_a_line_that_is_not_ours_is_named():
    findings = findings_of("Metric,1Q26,2Q2O26\nRevenue ($M),1,2\nEPS,1,2", vendor="arista")
    assert brief(item.record for item in findings.candidates) == [
        "arista revenue level FY2026Q1 1 usd_million"
    ]
    assert 'Columns with no usable period: "2Q2O26". Not in the catalog: "EPS".' in findings.remarks[-1]
