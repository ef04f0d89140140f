"""The workbook's formulas against the warehouse. Every figure that is added here is invented."""

import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.exports.layout import blank_layout
from pipelines.exports.model import formula_model
from pipelines.exports.workbook import workbook_bytes
from tests.pipelines.exports.support import (
    HOSTILE,
    NVIDIA_LINES,
    every_case,
    recalculate,
    rows_of,
    share,
    type_mid,
)
from tests.support import inputs_of, stated
from warehouse.assemble import assemble
from warehouse.catalog import load_catalog
from warehouse.database.publish import publish
from warehouse.database.query import query
from warehouse.errors import FabricscopeError
from warehouse.money.estimates import Remainder
from warehouse.money.quarters import estimate_money
from warehouse.settle.vendors.settle import settle_vendors

CATALOG = load_catalog()
REMAINDER = "paid.nvidia.other_networking_revenue.2025Q4"
AMOUNTS = ("Low, USD", "Mid, USD", "High, USD")


def amounts_in(workbook):
    return {
        row["Figure ID"].value: [row[name].value for name in AMOUNTS]
        for sheet in ("Who gets paid", "Totals", "Who keeps it")
        for row in rows_of(workbook, sheet)
        if row["Figure ID"].value
    }


def warehouse_amounts(inputs, path):
    publish(assemble(inputs), path)
    return {
        row["figure_id"]: ["unconverted" if row[end] is None else row[end] for end in list(row)[1:]]
        for view in ("who_gets_paid", "fabric_totals", "money_flows")
        for row in query(path, f"SELECT figure_id, low_usd, mid_usd, high_usd FROM {view}")
        if row["figure_id"]
    }


def assert_same(found, expected):
    assert found.keys() == expected.keys()
    for figure_id, ends in expected.items():
        assert found[figure_id] == (ends if "unconverted" in ends else pytest.approx(ends, 1e-9)), figure_id


@pytest.fixture(scope="module")
def content():
    return workbook_bytes(every_case())


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return warehouse_amounts(every_case(), tmp_path_factory.mktemp("expected") / "warehouse.duckdb")


@pytest.fixture(scope="module")
def recalculated(content, tmp_path_factory):
    """The workbook as exported and as edited, each stripped of its cached values and run by LibreOffice."""
    folder, label = tmp_path_factory.mktemp("office"), CATALOG.label
    workbook = openpyxl.load_workbook(io.BytesIO(content))
    workbook.save(folder / "exported.xlsx")
    type_mid(workbook, label("spectrum_x_revenue"), "2026Q2", 38.5)
    type_mid(workbook, f"{label('networking_revenue')}, if missing", "2026Q3", 21)
    workbook.save(folder / "edited.xlsx")
    type_mid(workbook, label("infiniband_revenue"), "2026Q2", 36)
    workbook.save(folder / "overfull.xlsx")
    workbook = openpyxl.load_workbook(io.BytesIO(content))
    [row] = [row for row in rows_of(workbook, "Who gets paid") if row["Figure ID"].value == REMAINDER]
    row["Mid, USD"].value = 1e6
    type_mid(workbook, label("other_networking_revenue"), "2026Q1", 9)
    workbook.save(folder / "overtyped.xlsx")
    stripped = openpyxl.load_workbook(folder / "exported.xlsx", data_only=True)
    assert not any(isinstance(end, float | int) for ends in amounts_in(stripped).values() for end in ends)
    return recalculate(folder)


def test_the_cases_are_all_there(content, expected):
    workbook = openpyxl.load_workbook(io.BytesIO(content), data_only=True)
    assert "estimated" in {row["Status"].value for row in rows_of(workbook, "Bases")}
    assert expected["paid.nvidia.infiniband_revenue.2026Q1"][1] == 4e9
    lines = [expected[f"paid.nvidia.{line}.2026Q1"][1] for line in NVIDIA_LINES]
    assert sum(lines) == pytest.approx(14.8e9)
    assert expected["paid.arista.ai_backend_revenue.2027Q2"][1] == 9e8
    assert expected["paid.nokia.ai_backend_revenue.2026Q1"][1] == pytest.approx((4e9 / 0.9 - 15e7) * 10 / 98)
    assert expected["paid.nokia.ai_backend_revenue.2025Q4"] == ["unconverted"] * 3


def test_cached_values_equal_the_warehouse(content, expected):
    assert_same(amounts_in(openpyxl.load_workbook(io.BytesIO(content), data_only=True)), expected)


def test_recalculated_in_libreoffice_it_equals_the_warehouse(recalculated, expected):
    workbook = recalculated["exported"]
    assert_same(amounts_in(workbook), expected)
    assert {row["Check"].value for row in rows_of(workbook, "Assumptions")} == {"OK", "OK: the remainder"}


def test_changing_a_share_moves_its_line_and_the_totals_from_their_reconciled_values(recalculated, expected):
    found = amounts_in(recalculated["edited"])
    line = "paid.nvidia.spectrum_x_revenue.2026Q2"
    assert found[line][1] - expected[line][1] == pytest.approx(-0.015 * 17.464e9)
    assert sum(found[f"paid.nvidia.{line}.2026Q2"][1] for line in NVIDIA_LINES) == pytest.approx(17.464e9)
    assert found["total.infiniband.2026Q4"][1] > expected["total.infiniband.2026Q4"][1] + 2e8


def test_the_checks_fail_when_money_is_lost_or_a_typed_share_does_nothing(recalculated):
    workbook = recalculated["overtyped"]
    failed = {
        (row["Quarter"].value, row["Check"].value)
        for row in rows_of(workbook, "Totals")
        if row["Check"].value not in (None, "OK")
    }
    assert failed == {("2025Q4", "Lines fall short of their base")}
    checks = {row["Check"].value for row in rows_of(workbook, "Assumptions")}
    assert "The remainder: change another line" in checks
    assert workbook["Summary"]["A3"].value.startswith("A check fails")
    assert recalculated["exported"]["Summary"]["A3"].value.startswith("OK")


def test_mids_over_100_are_flagged_and_never_exceed_the_base(recalculated):
    workbook = recalculated["overfull"]
    assert "Mids pass 100%: scaled to fit" in {row["Check"].value for row in rows_of(workbook, "Totals")}
    found = amounts_in(workbook)
    [base] = [
        row["Base mid"].value
        for row in rows_of(workbook, "Bases")
        if (row["Quarter"].value, row["Vendor"].value) == ("2026Q2", "NVIDIA")
    ]
    assert sum(found[f"paid.nvidia.{line}.2026Q2"][1] for line in NVIDIA_LINES) == pytest.approx(base)


def test_inputs_look_different_from_formulas_and_link_to_their_sources(content):
    workbook = openpyxl.load_workbook(io.BytesIO(content))
    cells = [
        cell
        for sheet in blank_layout()
        for row in workbook[sheet.name].iter_rows()
        for cell in row
        if cell.value is not None
    ]
    looks = {kind: {cell.fill.fgColor.rgb for cell in cells if cell.data_type == kind} for kind in "nf"}
    assert (len(looks["n"]), len(looks["f"])) == (2, 1)
    assert not looks["n"] & looks["f"]
    inputs = every_case()
    urls = {
        level.figure_id: level.source_url
        for b in settle_vendors(inputs).values()
        for level in b.levels.values()
    }
    rows = [row for row in rows_of(workbook, "Inputs") if not row["Figure ID"].value.startswith("late.")]
    assert all(row["Source"].value for row in rows)
    links = {row["Figure ID"].value: row["Source"].hyperlink for row in rows}
    assert any(links.values())
    assert {name: link and link.target for name, link in links.items()} == {
        name: urls[name] for name in links
    }


@pytest.mark.parametrize("text", HOSTILE)
def test_outside_text_stays_text(text):
    inputs = inputs_of(
        stated("arista", "revenue", "FY2026Q1", 100, source=text, source_url="javascript:alert(1)"),
        share("arista", "revenue", "ai_backend_revenue", (1, 2, 3), rationale=text),
    )
    workbook = openpyxl.load_workbook(io.BytesIO(workbook_bytes(inputs)))
    for cell in (rows_of(workbook, "Inputs")[0]["Source"], rows_of(workbook, "Assumptions")[0]["Rationale"]):
        assert (cell.data_type, cell.hyperlink) == ("s", None)
        assert cell.value.replace("_x0001_", "\x01") == text


def test_with_no_data_the_workbook_says_so():
    workbook = openpyxl.load_workbook(io.BytesIO(workbook_bytes(inputs_of())))
    assert "no estimates yet" in workbook["About"]["A2"].value


def test_formulas_that_drift_from_the_method_stop_the_export(monkeypatch):
    monkeypatch.setattr(Remainder, "left", property(lambda pool: pool.base.interval.scaled(0.5)))
    with pytest.raises(FabricscopeError, match="no workbook was made"):
        workbook_bytes(inputs_of(starter=True))


LINES = st.tuples(
    st.lists(st.integers(0, 100), min_size=3, max_size=3).map(sorted),
    st.sampled_from(["ethernet", "infiniband"]),
    st.sampled_from(["direct", "direct", "upstream"]),
    st.none() | st.integers(1, 900),
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(LINES, min_size=1, max_size=3))
def test_formulas_follow_the_method_for_any_shares_and_printed_lines(lines):
    rows = [stated("arista", "revenue", "FY2026Q1", 1000, qualifier="about")]
    for line, (pcts, fabric, tier, printed) in zip(
        ("ai_backend_revenue", "ai_optics_revenue", "ai_cable_revenue"), lines, strict=False
    ):
        rows.append(share("arista", "revenue", line, pcts, fabric, tier=tier))
        rows += [stated("arista", line, "FY2026Q1", printed)] if printed else []
    inputs = inputs_of(*rows, catalog=CATALOG)
    money = estimate_money(inputs, settle_vendors(inputs))
    totals = formula_model(inputs).lists.totals
    highs = {row.cells[-1]: row.cells[4].value for row in totals.rows if row.cells[-1]}
    [quarter] = money.quarters.values()
    assert highs == pytest.approx({figure.figure_id: figure.high for figure in quarter.totals.values()})
