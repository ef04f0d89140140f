"""How single cells are read: numbers, periods, dates and names."""

import json
from datetime import date

import pytest

from pipelines.readers.tables.number_formats import printed
from tests.pipelines.readers.tables.saving import (
    HEADER,
    as_text,
    as_workbook,
    findings_of,
    problems_of,
    records_of,
)
from tests.support import TODAY

PLAIN = {
    "vendor": "arista",
    "metric": "gross_profit",
    "period": "FY2026Q1",
    "value": "$1.5B",
    "source": "Invented",
}


def table(*rows, separator=","):
    rows = [PLAIN | row for row in rows]
    return as_text([list(rows[0]), *(list(row.values()) for row in rows)], separator)


def figure(**cells):
    (record,) = records_of(table(cells))
    return record


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"value": "$14.8B"}, "exact 14.8 usd_billion"),
        ({"value": "US$ 4.70 bn"}, "exact 4.70 usd_billion"),
        ({"value": "1,467.1", "unit": "$M"}, "exact 1467.1 usd_million"),
        ({"value": "1.467,1", "unit": "USD millions"}, "exact 1467.1 usd_million"),
        ({"value": "1\u202f467,1", "unit": "MUSD"}, "exact 1467.1 usd_million"),
        ({"value": "1'467", "unit": "usd_million"}, "exact 1467 usd_million"),
        ({"value": "0,125", "unit": "usd_billion"}, "exact 0.125 usd_billion"),
        ({"value": "$1,467,100"}, "exact 1467100 usd"),
        ({"value": "１４.８", "unit": "usd_billion"}, "exact 14.8 usd_billion"),
        ({"value": "1.48E+10", "unit": "usd"}, "exact 1.48E+10 usd"),
        ({"value": "(26.4)", "unit": "usd_million"}, "exact -26.4 usd_million"),
        ({"value": "$(26.4)M"}, "exact -26.4 usd_million"),
        ({"value": "−$26.4m"}, "exact -26.4 usd_million"),
        ({"value": ">10", "unit": "usd_billion"}, "more_than 10 usd_billion"),
        ({"value": "$10B+"}, "more_than 10 usd_billion"),
        ({"value": "~3.5", "unit": "usd_billion"}, "about 3.5 usd_billion"),
        ({"value": "nearly €2 billion"}, "nearly 2 eur_billion"),
        ({"value": "14.8", "currency": "TWD", "scale": "billions"}, "exact 14.8 twd_billion"),
        ({"value": "¥14.8B", "vendor": "innolight"}, "exact 14.8 cny_billion"),
        ({"value": "$10-12B"}, "range 10 12 usd_billion"),
        ({"value": "18%", "measure": "YoY growth"}, "exact 18 percent"),
        ({"value": "down 5.0%", "measure": "q/q"}, "exact -5.0 percent"),
        ({"value": "-5% to -3%", "measure": "growth_qoq"}, "range -5 -3 percent"),
        ({"value": "2.6x", "measure": "growth yoy"}, "exact 2.6 multiple"),
        ({"value": "14.8¹", "unit": "usd_billion"}, None),
        ({"value": "1,46,7.1", "unit": "usd_million"}, None),
        ({"value": "--5", "unit": "usd_million"}, None),
        ({"value": "1e999", "unit": "usd"}, None),
        ({"value": "NaN", "unit": "usd"}, None),
    ],
)
def test_numbers(cells, expected):
    if expected is None:
        assert f'column value: "{cells["value"]}"' in problems_of(table(cells))
    else:
        row = figure(**cells)
        assert (
            " ".join(str(part) for part in (row.qualifier, row.value, row.value_high, row.unit) if part)
            == expected
        )


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ({"value": "14.8"}, "it has no unit"),
        (
            {"value": "1,234", "unit": "usd_million"},
            "ambiguous: the comma may mark thousands (1234) or decimals (1.234)",
        ),
        ({"value": "$14.8B", "unit": "usd_million"}, "contradicts the value"),
        ({"value": ">$14.8B", "qualifier": "exact"}, "contradicts the value"),
        ({"value": "$14.8B", "vendor": "accton"}, "$ is ambiguous"),
        ({"value": "14.8B", "vendor": "nokia"}, "names no currency"),
        ({"value": "18%"}, "say under `measure`"),
        ({"value": "18%", "measure": "growth"}, "growth_yoy or growth_qoq"),
        ({"value": "#DIV/0!"}, "spreadsheet's error"),
        (
            {"vendor": "nvidia", "period": "3Q26"},
            "Write FY2026Q3 for the fiscal period that ends in October 2025, or CY2026Q3",
        ),
        ({"vendor": "nvidia", "period": "2026-12-10"}, "no quarter of NVIDIA ends then"),
        ({"period": "Q5 2026"}, "not a period"),
        ({"period": "2026-2030"}, "a year at most"),
        ({"published_on": "03/04/2026"}, "it may be 3 April or March 4"),
        ({"published_on": "2026-02-30"}, "no such date"),
        ({"vendor": "Arsita"}, '"Arsita": did you mean Arista?'),
        ({"metric": "Netwrking revenue"}, "did you mean Networking revenue?"),
        ({"evidence": "filed"}, "The choices are primary, secondary and unverified"),
        ({"source": ""}, "column source: this is required"),
        ({"Mesure": "growth_yoy"}, '"Mesure": did you mean measure?'),
    ],
)
def test_what_is_wrong_or_ambiguous_gets_a_message(cells, words):
    assert words in problems_of(table(cells))


def test_another_cell_settles_a_number_even_from_a_later_row():
    def first(other, **options):
        rows = [{"value": value, "unit": "usd_million"} for value in ("1,234", other)]
        return str(records_of(table(*rows, separator=";"), **options)[0].value)

    assert [first("14.8"), first("14,8"), first("1,234,567")] == ["1234", "1.234", "1234"]
    assert first("12", decimal_mark="comma") == "1.234"


def test_another_cell_settles_a_date_and_a_contradiction_does_not():
    def dates(*cells):
        return table(*({"published_on": cell} for cell in ("03/04/2026", *cells)))

    assert records_of(dates("25/04/2026"))[0].published_on == "2026-04-03"
    assert records_of(dates("04/25/2026"))[0].published_on == "2026-03-04"
    assert records_of(dates(), date_order="month-first")[0].published_on == "2026-03-04"
    assert "ambiguous" in problems_of(dates("25/04/2026", "04/25/2026"))


@pytest.mark.parametrize(
    ("vendor", "written", "period"),
    [
        *[
            ("NVDA", text, "FY2027Q3")
            for text in ("Q3 FY27", "3QFY27", "F3Q27", "FQ3'27", "FY27-Q3", "CY2026Q3")
        ],
        *[
            ("nvidia corp.", text, "FY2027Q3")
            for text in ("third quarter of fiscal 2027", "Oct-26", "2026-10-31")
        ],
        *[
            ("Arista Networks, Inc.", text, "FY2026Q3")
            for text in ("3Q26", "Q3 2026", "2026-Q3", "3Q26A", "Q3'26")
        ],
        ("NVIDIA (NVDA)", "FY 2027", "FY2027"),
        ("NASDAQ: CSCO", "1H FY26", "FY2026H1"),
        ("anet", "9M 2026", "FY2026Q1-FY2026Q3"),
        ("anet", "Q2-Q3 2026", "FY2026Q2-FY2026Q3"),
    ],
)
def test_vendors_and_periods(vendor, written, period):
    assert figure(vendor=vendor, period=written).period == period


def test_an_end_date_settles_or_stands_in_for_a_period():
    assert figure(vendor="nvidia", period="3Q26", period_end="2026-10-25").period == "FY2027Q3"
    assert figure(vendor="nvidia", period="3Q26", period_end="2025-10-26").period == "FY2026Q3"
    row = figure(vendor="nvidia", period="", period_end="25 Oct 2026")
    assert (row.period, row.period_end) == ("FY2027Q3", date(2026, 10, 25))


def test_a_heading_can_say_fiscal_and_the_unit():
    (row,) = records_of(
        "Ticker,Metric,Fiscal year,Quarter,Value ($M),Source\nNVDA,Sales,2027,3,12.5,Invented"
    )
    assert (row.vendor, row.metric, row.period, row.unit) == ("nvidia", "revenue", "FY2027Q3", "usd_million")


@pytest.mark.parametrize(
    "written",
    [
        "2026/5/20",
        "20260520",
        "20.05.2026",
        "20-May-26",
        "Wed, May 20th, 2026",
        "2026-05-20T16:20:00Z",
        "46162",
    ],
)
def test_dates(written):
    assert figure(published_on=written).published_on == "2026-05-20"


def test_defaults():
    row = figure()
    assert (row.measure, row.qualifier, row.basis, row.evidence) == (
        "level",
        "exact",
        "reported",
        "unverified",
    )
    assert row.published_on == TODAY.isoformat()
    assert figure(published_on="").published_on is None


@pytest.mark.parametrize(
    ("label", "value", "expected"),
    [
        ("Gross margin", "62.9%", ("gross_profit", "share", "revenue")),
        ("Gross margin", "$1.5B", ("gross_profit", "level", None)),
        ("Revenue growth (y/y)", "18%", ("revenue", "growth_yoy", None)),
        ("Deferred revenue q/q change", "$26.4M", ("deferred_revenue", "change_qoq", None)),
        ("AI networking as % of AI revenue", "40", ("ai_networking_revenue", "share", "ai_revenue")),
        ("Spectrum-X annualized run rate", "$8B", ("spectrum_x_revenue", "run_rate", None)),
    ],
)
def test_a_metrics_label_may_say_its_measure(label, value, expected):
    row = figure(metric=label, value=value)
    assert (row.metric, row.measure, row.of) == expected


@pytest.mark.parametrize(
    ("value", "look", "expected"),
    [
        (4.7, "0.00", "4.70"),
        (4.7, "General", "4.7"),
        (0.1 + 0.2, "General", "0.3"),
        (0.183456, "0.0%", "18.3%"),
        (0.18, "0%", "18%"),
        (-1467.1, "#,##0.0_);[Red](#,##0.0)", "-1467.1"),
        (1467, '_("$"* #,##0.0_);_("$"* \\(#,##0.0\\)', "1467.0 $"),
        (14.8e9, '"$"0.0,,,"B"', "14.8 $ B"),
        (2.6, '0.0"x"', "2.6 x"),
        (2.5, "[$€-407]0.0#", "2.5 €"),
        (14.8e9, "0.00E+00", "1.48E+10"),
    ],
)
def test_a_number_cell_reads_as_it_prints(value, look, expected):
    assert printed(value, look) == expected


def test_a_rate_keeps_the_digits_that_its_format_hides():
    grid = [["currency", "quarter", "per_usd", "source"], ["CNY", "2026Q4", (7.188, "0.0"), "Invented"]]
    assert str(records_of(as_workbook(Rates=grid))[0].per_usd) == "7.188"


def test_a_formula_with_no_saved_result_is_not_an_empty_cell():
    grid = [["NVIDIA ($M)", "Q1 FY27", "Q2 FY27"], ["Revenue", 100, "=B2*2"]]
    assert "saved without their results" in findings_of(as_workbook(Model=grid)).remarks[-1]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "it is empty"),
        (HEADER, "no rows of data"),
        ("a,b,c\n1,2,3", "no row has the headings of a known kind"),
        ("vendor,metric,value,unit\narista,revenue,1,usd", "has no column for period and source"),
        (f"{HEADER},Value\n", "two columns have this heading"),
        (f"{HEADER}\narista,revenue,level,1Q26,1,467.1,usd_million,Invented", "put it in double quotes"),
        (
            f'{HEADER}\nanet,revenue,level,1Q26,1,usd,"Invented\nanet,revenue,level,2Q26,1,usd,Invented',
            "never closed",
        ),
        (
            f'{HEADER}\nanet,revenue,level,1Q26,1,usd,"Invented\nanet,revenue,level,2Q26,1,usd,Invented"',
            "swallows",
        ),
        ('[{"vendor": "arista",', "not valid JSON"),
        ('{"vendor": "arista", "vendor": "cisco"}', 'the key "vendor" twice'),
        ("[" * 100_000, "nested too deeply"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "old .xls workbook"),
        (bytes(range(256)), "neither text nor"),
        (as_workbook(Data=[["a"]])[:500], "damaged or cut off"),
    ],
    ids=lambda case: str(case)[:30],
)
def test_a_broken_file_is_told_what_is_wrong(content, words):
    assert words in problems_of(content)


def test_a_dated_title_does_not_make_a_table_wide():
    (row,) = records_of(
        "As of,2026-12-01\nMetric,Vendor,Period,Value,Source\n,,,$M,\nRevenue,anet,1Q26,5,Invented"
    )
    assert (row.period, row.unit) == ("FY2026Q1", "usd_million")
    (row,) = records_of("Arista\nAs of,2026-12-01\n$M\n,1Q26\nRevenue,5")
    assert (row.vendor, row.period, row.unit) == ("arista", "FY2026Q1", "usd_million")


def test_billions_with_three_decimals_need_no_other_cell():
    (row,) = records_of(table({"value": "$3.658B"}, separator=";"))
    assert str(row.value) == "3.658"
    assert "ambiguous" in problems_of(table({"value": "$3.658M"}, separator=";"))


def test_json_may_come_in_a_code_fence():
    assert records_of(f"```json\n// invented\n{json.dumps(PLAIN)}\n```\n") == [figure()]


def test_what_is_left_out_is_said():
    findings = findings_of(f"{HEADER},Analyst\nanet,revenue,level,1Q26,5,usd,Invented,me\nTotal,,,,5,,,")
    assert len(findings.candidates) == 1
    assert ['"Analyst"' in findings.remarks[0], '"Total"' in findings.remarks[1]] == [True, True]
