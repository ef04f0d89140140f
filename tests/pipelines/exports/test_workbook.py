"""The workbook's formulas against the warehouse. Every figure that is added here is invented."""

import io
import shutil
import subprocess

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.exports.model import formula_model
from pipelines.exports.workbook import workbook_bytes
from tests.support import inputs_of, require, stated
from warehouse.assemble import assemble
from warehouse.catalog import load_catalog
from warehouse.database.publish import publish
from warehouse.database.query import query
from warehouse.errors import FabricscopeError
from warehouse.money.estimates import Remainder
from warehouse.money.quarters import estimate_money
from warehouse.records.entered import Allocation, ExchangeRate
from warehouse.settle.vendors.settle import settle_vendors

CATALOG = load_catalog()
AMOUNTS = ("Low, USD", "Mid, USD", "High, USD")
NVIDIA_LINES = ("infiniband_revenue", "spectrum_x_revenue", "nvlink_revenue", "other_networking_revenue")
HOSTILE = ['=HYPERLINK("http://example.com","x")', "+1+1", "{=1+1}", "<r><t>x</t></r>", "a\x01<b>&_x000D_"]


def share(vendor, base, line, pcts, fabric="ethernet", quarter="2026Q1", **columns):
    kind = {"network": "scale_out", "layer": "platform", "tier": "direct"} if fabric else {}
    row = {"vendor": vendor, "base": base, "line": line, "fabric": fabric, "from_quarter": quarter, **kind}
    ends = dict(zip(("low_pct", "mid_pct", "high_pct"), pcts, strict=True))
    return Allocation.model_validate(
        {**row, **ends, "set_on": "2026-12-25", "rationale": "Invented", **columns}
    )


def every_case(*more):
    """The starter data has filled-in bases; these rows add the method's other cases."""
    return inputs_of(
        # Two lines of one base in one fabric, so that the total's high is held to the base.
        share("nvidia", "networking_revenue", "other_networking_revenue", (1, 3, 12), quarter="2026Q2"),
        # Printed lines: under a disclosed base, under a filled-in one, and with no base at all.
        stated("nvidia", "infiniband_revenue", "FY2027Q1", 4000),
        stated("nvidia", "data_center_revenue", "FY2027Q4", 120_000),
        stated("nvidia", "nvlink_revenue", "FY2027Q4", 7000),
        stated("arista", "ai_backend_revenue", "FY2027Q2", 900),
        # A seller in another currency, with no rate for its first quarter, and a line printed in dollars.
        share("nokia", "revenue", "ai_backend_revenue", (5, 10, 70)),
        share("nokia", "revenue", "ai_optics_revenue", (10, 20, 60)),
        share("nokia", "revenue", "ai_cable_revenue", (1, 2, 30)),
        stated("nokia", "revenue", "FY2026Q1", 4000, "eur_million"),
        stated("nokia", "ai_cable_revenue", "FY2026Q1", 150),
        share("nokia", "revenue", "ai_backend_revenue", (5, 10, 70), quarter="2025Q4", to_quarter="2025Q4"),
        stated("nokia", "revenue", "FY2025Q4", 4400, "eur_million"),
        ExchangeRate(currency="EUR", quarter="2026Q1", per_usd="0.9", source="Invented example"),
        *more,
        starter=True,
    )


def rows_of(workbook, name):
    headings, *rows = workbook[name].iter_rows()
    return [{heading.value: cell for heading, cell in zip(headings, row, strict=True)} for row in rows]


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


def type_mid(workbook, line, first_quarter, mid):
    [row] = [
        row
        for row in rows_of(workbook, "Assumptions")
        if (row["Share"].value, row["From"].value) == (line, first_quarter)
    ]
    row["Mid, %"].value = mid


@pytest.fixture(scope="module")
def recalculated(content, tmp_path_factory):
    """The workbook as exported and as edited, each stripped of its cached values and run by LibreOffice."""
    require(shutil.which("soffice"), "LibreOffice (soffice) is not on PATH")
    folder, label = tmp_path_factory.mktemp("office"), CATALOG.label
    workbook = openpyxl.load_workbook(io.BytesIO(content))
    workbook.save(folder / "exported.xlsx")
    type_mid(workbook, label("spectrum_x_revenue"), "2026Q2", 38.5)
    type_mid(workbook, f"{label('networking_revenue')}, if missing", "2026Q3", 21)
    workbook.save(folder / "edited.xlsx")
    type_mid(workbook, label("infiniband_revenue"), "2026Q2", 36)
    workbook.save(folder / "overfull.xlsx")
    files = sorted(folder.glob("*.xlsx"))
    stripped = openpyxl.load_workbook(folder / "exported.xlsx", data_only=True)
    assert not any(isinstance(end, float | int) for ends in amounts_in(stripped).values() for end in ends)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out", *files]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    return {file.stem: openpyxl.load_workbook(folder / "out" / file.name, data_only=True) for file in files}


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
    assert {row["Check"].value for row in rows_of(workbook, "Assumptions")} == {"OK"}


def test_changing_a_share_moves_its_line_and_the_totals_from_their_reconciled_values(recalculated, expected):
    found = amounts_in(recalculated["edited"])
    moved = found["total.ethernet.2026Q2"][1] - expected["total.ethernet.2026Q2"][1]
    assert moved == pytest.approx(-0.015 * 17.464e9)
    assert found["total.infiniband.2026Q4"][1] > expected["total.infiniband.2026Q4"][1] + 2e8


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
        cell for sheet in workbook for row in sheet.iter_rows() for cell in row if cell.value is not None
    ]
    looks = {kind: {cell.fill.fgColor.rgb for cell in cells if cell.data_type == kind} for kind in "nf"}
    assert len(looks["n"]) == len(looks["f"]) == 1
    assert looks["n"] != looks["f"]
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
    totals = formula_model(money, str).totals
    highs = {row.cells[-1]: row.cells[4].value for row in totals.rows if row.cells[-1]}
    [quarter] = money.quarters.values()
    assert highs == pytest.approx({figure.figure_id: figure.high for figure in quarter.totals.values()})
