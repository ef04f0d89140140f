"""Invented tables, which tell forecasts from actuals in their own ways."""

import pytest

from pipelines.ingest.files import Options, table_context
from pipelines.readers.tables.read import read_tables
from tests.pipelines.readers.tables.saving import as_workbook
from tests.support import inputs_of


def read(text, **options):
    return read_tables(text.encode(), "notes.csv", table_context(inputs_of(), Options(**options)))


def with_column(heading, first, second):
    return read(
        f"Vendor,Metric,Period,Value,Source,{heading}\n"
        f"Arista,AI revenue,Q2 FY26,$800M,Invented example,{first}\n"
        f"Arista,AI revenue,Q3 FY26,$900M,Invented example,{second}\n"
    )


@pytest.mark.parametrize("column", [("A/E", "A", "E"), ("Actual / Estimate", "Actual", "Est.")])
def test_a_column_of_actual_or_estimate_is_the_basis(column):
    rows = [item.record for item in with_column(*column).candidates]
    assert [(row.kind, row.value) for row in rows] == [("vendor_figure", 800), ("estimate", 900)]


@pytest.mark.parametrize(
    ("heading", "word"),
    [("Type", "Guide"), ("Status", "our est."), ("Notes", "Guidance (mid)"), ("Kind", "Consensus")],
)
def test_a_forecast_that_is_marked_in_another_column_is_refused(heading, word):
    (problem,) = with_column(heading, "Actual", word).problems
    assert (problem.place.row, problem.column, problem.value) == (3, heading, word)
    assert "column basis" in problem.message


def test_a_remark_about_guidance_marks_no_forecast():
    findings = with_column("Comment", "", "Beat guidance")
    assert (findings.problems, [item.record.basis for item in findings.candidates]) == ([], ["reported"] * 2)


def test_a_markets_forecast_that_is_marked_in_another_column_is_refused():
    text = "Market,Measure,Period,Value,Source,Type\nai_backend_switch,revenue,2025,$9B,Invented,Forecast\n"
    assert [problem.value for problem in read(text).problems] == ["Forecast"]


@pytest.mark.parametrize(("title", "heading"), [("Company guidance", "Value"), ("", "Value (est.)")])
def test_rows_under_a_title_or_a_heading_of_forecasts_are_refused(title, heading):
    text = f"{title},,,,\nVendor,Metric,Period,{heading},Source\nArista,AI revenue,Q2 FY26,$800M,Invented\n"
    assert [problem.value for problem in read(text).problems] == [title or heading]


def test_rows_on_a_sheet_called_guidance_are_refused():
    rows = [
        ["Vendor", "Metric", "Period", "Value", "Source"],
        ["ANET", "AI revenue", "2Q26", "$8M", "Invented"],
    ]
    findings = read_tables(as_workbook(Guidance=rows), "notes.xlsx", table_context(inputs_of(), Options()))
    assert [problem.value for problem in findings.problems] == ["Guidance"]


def wide(title, **options):
    findings = read(f"{title},,\n,1Q26,2Q26\nAI revenue,600,700\n", unit="$M", **options)
    return [(item.record.kind, item.record.value) for item in findings.candidates]


@pytest.mark.parametrize("title", ["Arista guidance", "Arista - consensus estimates"])
def test_a_wide_table_whose_title_says_forecasts_holds_no_actuals(title):
    assert wide(title) == []
    assert wide(title, estimates="mine") == [("estimate", 600), ("estimate", 700)]


@pytest.mark.parametrize("title", ["Arista actuals and estimates", "Arista (E = estimate)"])
def test_a_title_that_only_mentions_estimates_leaves_the_past_as_actuals(title):
    assert wide(title) == [("vendor_figure", 600), ("vendor_figure", 700)]


def test_running_totals_are_no_quarters():
    assert wide("Arista cumulative") == []


def test_a_wide_line_that_is_tagged_as_guidance_is_left_out():
    findings = read("Arista ($M),Type,1Q26,2Q26\nAI revenue,Guidance,500,650\nAI revenue,Actual,600,700\n")
    assert [item.record.value for item in findings.candidates] == [600, 700]
    assert "Called guidance or an estimate" in findings.remarks[-1]


def noted(heading, note):
    return read(f"Arista ($M),1Q26,2Q26,{heading}\nAI revenue,600,700,{note}\ny/y,50%,60%,\nRPO,41,42,\n")


@pytest.mark.parametrize(
    ("heading", "note"),
    [
        ("", "my estimate"),
        ("", "E"),
        ("3Q26", "rough guess"),
        ("Notes", "assumes 20% growth"),
        ("Comment", "2Q is my estimate vs. consensus"),
        ("Type", "Guidance"),
        ("Source", "Our est."),
    ],
)
def test_a_wide_line_whose_note_speaks_of_a_forecast_is_left_out_with_its_rates(heading, note):
    findings = noted(heading, note)
    assert [item.record.value for item in findings.candidates] == [41, 42]
    assert f'"AI revenue" (row 2) under 1Q26 and 2Q26, by "{note}"' in findings.remarks[-1]


@pytest.mark.parametrize("note", ["Beat guidance", "above our own estimate", "from the call"])
def test_any_other_note_beside_a_wide_line_is_quoted(note):
    findings = noted("", note)
    assert [item.record.value for item in findings.candidates] == [600, 700, 50, 60, 41, 42]
    assert f'Notes beside figures that were taken: "{note}" (D2).' in findings.remarks[-1]


def test_a_basis_column_outweighs_a_note():
    findings = read("Arista ($M),1Q26,Basis,Notes\nAI revenue,600,actual,replaces my estimate\n")
    assert [(item.record.value, item.record.basis) for item in findings.candidates] == [(600, "reported")]


def test_a_share_that_is_noted_as_an_estimate_is_not_the_research_firms():
    text = "Dell'Oro AI back-end switch share,,\n,1Q26,\nEthernet,60%,my estimate\nInfiniBand,40%,\n"
    assert [item.record.subject for item in read(text).candidates] == ["infiniband"]


def test_a_first_line_with_one_figure_and_a_note_is_no_row_of_headings():
    findings = read("Arista ($M),1Q26,\nAI revenue,600,my estimate\nRPO,41,\n")
    assert [item.record.value for item in findings.candidates] == [41]
    assert '"AI revenue" (row 2) under 1Q26, by "my estimate"' in findings.remarks[-1]
