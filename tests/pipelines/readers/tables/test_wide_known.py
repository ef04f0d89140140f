"""Invented models whose past is taken from invented filings, which settle what they leave unsaid."""

from dataclasses import replace
from functools import cache

import pytest

from pipelines.ingest.files import Options, table_context
from pipelines.readers.tables.findings import RefusedError
from pipelines.readers.tables.read import read_tables
from tests.pipelines.readers.tables.saving import as_workbook
from tests.support import inputs_of, sourced, stated
from warehouse.records.periods import Span

QUARTERS = ["FY2024Q3", "FY2024Q4", "FY2025Q1", "FY2025Q2"]


FILED = {
    ("nvidia", "revenue"): [7311, 8422, 9533, 11644],
    ("cisco", "revenue"): [12311, 13422, 14533, 15644],
    ("cisco", "gross_profit"): [8111, 8722, 9333, 9944],
    ("cisco", "inventory"): [3111, 3222, 3333, 3444],
    ("marvell", "revenue"): [1411, 1422, 1533, 1644],
}
ROWS = [
    stated(vendor, metric, period, value)
    for (vendor, metric), values in FILED.items()
    for period, value in zip(QUARTERS, values, strict=True)
] + [stated("arista", "revenue", "FY2023", 5811), stated("arista", "revenue", "FY2024", 7022)]


@cache
def known():
    return table_context(inputs_of(*(sourced(row, "starter") for row in ROWS)), Options()).known


def read(content, **options):
    return read_tables(
        content, "model.xlsx", replace(table_context(inputs_of(), Options(**options)), known=known())
    )


def filed(vendor, metric="revenue"):
    return list(FILED[vendor, metric])


def stored(findings, metric="revenue", kind="vendor_figure"):
    assert not findings.problems, RefusedError(findings.problems)
    rows = (item.record for item in findings.candidates)
    return {row.period: row.value for row in rows if (row.kind, row.metric) == (kind, metric)}


@pytest.mark.parametrize(
    ("vendor", "headings", "scale", "said"),
    [
        ("nvidia", "Q324 Q424 Q125 Q225", "million", "Q324 as fiscal periods"),
        ("nvidia", "Q323 Q423 Q124 Q224", "million", "Q323 as calendar periods"),
        ("cisco", "Q124 Q224 Q324 Q424", "thousand", "Q124 as calendar periods"),
        ("nvidia", "FQ323 FQ423 FQ124 FQ224", "million", "FQ323 as"),
    ],
)
def test_the_filings_settle_vendor_scale_and_year(vendor, headings, scale, said):
    revenue = [value * (1000 if scale == "thousand" else 1) for value in filed(vendor)]
    book = as_workbook(
        Main=[["Price", 120], ["Shares", 2400, "Q424"]],
        Model=[["", *headings.split()], ["Revenue", *revenue], ["AI orders", "", "", "", 77]],
    )
    findings = read(book)
    assert stored(findings) == dict(zip(QUARTERS, revenue, strict=True))
    assert stored(findings, "ai_orders") == {"FY2025Q2": 77}
    assert {(item.record.vendor, item.record.unit) for item in findings.candidates} == {
        (vendor, f"usd_{scale}")
    }
    assert said in findings.remarks[0] and f"in {scale}s of USD" in findings.remarks[0]


def test_what_matches_nothing_is_asked_for():
    book = as_workbook(Model=[["", "FQ124", "FQ224"], ["Revenue", 1234, 1345]])
    assert "--vendor" in read(book).problems[0].message
    assert "--unit" in read(book, vendor="nvidia").problems[0].message
    assert stored(read(book, vendor="nvidia", unit="$M")) == {"FY2024Q1": 1234, "FY2024Q2": 1345}


def test_a_unit_that_the_filings_contradict_is_refused_until_it_is_corrected():
    book = as_workbook(Model=[["$ in billions", *QUARTERS], ["Revenue", *filed("cisco")]])
    assert "match the filings in millions" in read(book, vendor="cisco").problems[0].message
    assert {item.record.unit for item in read(book, vendor="cisco", unit="$M").candidates} == {"usd_million"}


def test_old_forecasts_are_no_actuals_though_the_file_was_saved_since():
    revenue = [*filed("marvell")[:2], 1300, 1400]
    book = as_workbook(
        Model=[["", *QUARTERS, "FY2025"], ["Revenue", *revenue, 5500], ["AI revenue", 1, 2, 3, 4, 20]]
    )
    findings = read(book, estimates="mine")
    assert stored(findings, "ai_revenue") == {"FY2024Q3": 1, "FY2024Q4": 2}
    assert stored(findings, "ai_revenue", "estimate") == {"FY2025Q1": 3, "FY2025Q2": 4, "FY2025": 20}
    assert "old forecasts: FY2025Q1, FY2025Q2 and FY2025" in findings.remarks[1]


@pytest.mark.parametrize("look", ["General", "#,##0"])
def test_an_old_forecast_that_no_filing_covers_is_known_by_its_unrounded_amount(look):
    later = ["FY2025Q3", "FY2025Q4", "FY2026Q1"]
    revenue = [*filed("marvell"), 1755.123, (1755.123 * 1.07, look), 2000]
    book = as_workbook(Model=[["", *QUARTERS, *later], ["Revenue", *revenue]])
    findings = read(book, estimates="mine")
    assert list(stored(findings)) == [*QUARTERS, "FY2025Q3"]
    assert list(stored(findings, kind="estimate")) == ["FY2025Q4", "FY2026Q1"]


def test_unrounded_amounts_prove_nothing_in_a_line_whose_past_is_unrounded_too():
    revenue = [(value + 0.00017, "0") for value in (*filed("marvell"), 1755)]
    book = as_workbook(Model=[["", *QUARTERS, "FY2025Q3"], ["Revenue", *revenue]])
    assert stored(read(book))["FY2025Q3"] == 1755


def test_a_slip_in_the_past_makes_no_forecast_of_what_follows():
    revenue = filed("cisco")
    revenue[1] += 500
    assert list(stored(read(as_workbook(Model=[["", *QUARTERS], ["Revenue", *revenue]])))) == QUARTERS


def test_lines_that_only_share_a_filed_lines_name_are_left_out():
    adjusted = [round(value * 1.02) for value in filed("cisco", "gross_profit")]
    lines = [["Revenue", *filed("cisco")], ["Gross profit", *adjusted], [" y/y", *[(0.5, "0%")] * 4]]
    lines += [["Inventory", 5, 6, 7, 8], ["Inventory", *filed("cisco", "inventory")]]
    findings = read(as_workbook(Model=[["", *QUARTERS], *lines]))
    assert stored(findings, "gross_profit") == {}
    assert list(stored(findings, "inventory").values()) == filed("cisco", "inventory")
    assert '"Gross profit" (row 3)' in findings.remarks[-1]


def test_a_line_under_a_doubtful_heading_is_read_only_if_it_is_as_filed():
    lines = [["Revenue and growth"], ["Revenue", *filed("cisco")], ["AI orders", 1, 2, 3, 4]]
    findings = read(as_workbook(Model=[["", *QUARTERS], *lines]))
    assert {item.record.metric for item in findings.candidates} == {"revenue"}


def test_a_rate_that_the_filed_amounts_do_not_give_is_left_out():
    lines = [["Revenue", *filed("cisco")], [" q/q", "", "9%", "2%", "8%"]]
    findings = read(as_workbook(Model=[["", *QUARTERS], *lines]))
    assert [item.record.value for item in findings.candidates if item.record.unit == "percent"] == [9, 8]
    assert "do not give: D3." in findings.remarks[-1]


def test_a_refusal_mentions_formulas_that_were_never_calculated():
    findings = read(as_workbook(Model=[["", *QUARTERS[:2]], ["Product", 1, 2], ["Revenue", "=B2", "=C2"]]))
    assert "let the workbook calculate" in findings.problems[-1].message


def test_the_filings_tell_a_year_from_its_last_quarter():
    years = [5811, 7022]
    findings = read(
        as_workbook(Model=[["", "2023-12-31", "2024-12-31"], ["Revenue", *years]]), vendor="arista"
    )
    assert stored(findings) == {"FY2023": years[0], "FY2024": years[1]}


@pytest.mark.parametrize(
    ("vendor", "last_actual", "first_estimate"),
    [("arista", "FY2025Q3", None), ("broadcom", "FY2025Q1", "FY2025Q2"), ("nvidia", "FY2025Q4", "FY2026")],
)
def test_a_real_model_goes_in_as_it_is(corpus, shipped_data, vendor, last_actual, first_estimate):
    context = table_context(inputs_of(starter=True), Options(vendor=vendor, estimates="mine"))
    findings = read_tables((corpus / "models" / f"{vendor}.xlsx").read_bytes(), "model.xlsx", context)
    rows = [item.record for item in findings.candidates]
    assert (
        max(Span.parse(row.period).last for row in rows if row.kind != "estimate")
        == Span.parse(last_actual).last
    )
    assert next(iter(stored(findings, kind="estimate")), None) == first_estimate
    revenue = [row for row in rows if (row.metric, vars(row).get("measure")) == ("revenue", "level")]
    pairs = [(row, context.known.level(vendor, "revenue", Span.parse(row.period))) for row in revenue]
    assert sum(bool(level) for _, level in pairs) >= 7
    assert all(
        float(row.value) * 1e6 == pytest.approx(level.value, rel=1e-3) for row, level in pairs if level
    )


def test_a_note_of_an_estimate_spares_the_filed_figures_and_the_marked_estimates():
    rows = [
        ["Cisco ($M)", *QUARTERS, "FY2025Q3", "FY2025Q4E", ""],
        ["Revenue", *filed("cisco"), 16000, 17000, "my estimate"],
    ]
    records = [item.record for item in read(as_workbook(Model=rows), estimates="mine").candidates]
    assert [(record.kind, record.value) for record in records] == [
        *(("vendor_figure", value) for value in filed("cisco")),
        ("estimate", 17000),
    ]
