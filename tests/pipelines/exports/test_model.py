"""The sheets with periods across, against the warehouse. Every figure that is added here is invented."""

import io
import subprocess

import openpyxl
import pypdfium2
import pytest

from pipelines.exports.grid import year_span
from pipelines.exports.model import formula_model
from pipelines.exports.seller_layout import Block, sheet_name
from pipelines.exports.workbook import workbook_bytes
from tests.money_support import allocation
from tests.pipelines.exports.support import HOSTILE, NVIDIA_LINES, every_case, recalculate, share, type_mid
from tests.support import inputs_of, stated
from warehouse.assemble import assemble
from warehouse.catalog import load_catalog
from warehouse.database.publish import publish
from warehouse.database.query import query
from warehouse.outlook.forward import outlook_of
from warehouse.records.assumed import Driver
from warehouse.records.periods import Span, quarter_index

LISTS = ["About", "Totals", "Who gets paid", "Who keeps it", "Assumptions", "Inputs", "Rates", "Bases"]
LATEST = quarter_index("2026Q3")
DRIVEN = {
    "forward": {
        ("growth_beyond_guidance", 2028): -20,
        ("infiniband_to_ethernet", 2027): 60,  # More than InfiniBand has.
        ("nvidia_share_of_moved", 2027): 10,
        ("scale_up_to_ethernet", 2027): 90,  # More than some sellers' revenue has room for.
        ("cpo_share_of_ports", 2028): 40,
    },
    "back": {("infiniband_to_ethernet", 2027): -70, ("cpo_paid_to_switch_seller", 2029): 100},
}


def driver(name, year, pct, rationale="Invented"):
    ends = dict.fromkeys(("low_pct", "mid_pct", "high_pct"), pct)
    row = {"driver": name, "year": year, "set_on": "2026-12-25", "rationale": rationale}
    return Driver.model_validate(row | ends)


def guidance(vendor, period, value):
    return stated(vendor, "revenue", period, value, basis="guidance", published_on="2026-12-24")


def starter(*more):
    """With a year's guidance, so that NVIDIA's lines are shares of a base for several quarters."""
    return inputs_of(guidance("nvidia", "FY2028", 700_000), *more, starter=True)


def cell(workbook, grid, key, period):
    span = Span.single(period) if isinstance(period, int) else period
    return workbook[grid.name].cell(grid.rows[key].index + 1, grid.columns[span] + 1)


def usd(workbook, grid, key, period):
    return cell(workbook, grid, key, period).value * 1e6


def line(metric, part="amount"):
    return Block(metric, True), part


@pytest.fixture(scope="module")
def model():
    return formula_model(starter())


@pytest.fixture(scope="module")
def content():
    return workbook_bytes(starter())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("office")


@pytest.fixture(scope="module")
def books(model, content, folder):
    """As cached, and then recalculated: as exported, and with each edit."""
    workbook, nvidia = openpyxl.load_workbook(io.BytesIO(content)), model.sellers["nvidia"]
    drivers = {
        name: {(model.drivers, key, year_span(year)): pct for (key, year), pct in typed.items()}
        for name, typed in DRIVEN.items()
    }
    year_guide = model.sellers["arista"], (Block("revenue", False), "year_guide"), quarter_index("2027Q4")
    shares = {
        (nvidia, line("nvlink_revenue", "assumed"), LATEST - 1): 0.22,
        (nvidia, line("nvlink_revenue", "share"), LATEST + 2): 0.1,
    }
    overfull = {(nvidia, line("nvlink_revenue", "share"), LATEST + 2): 0.6}
    edits = {"exported": {}, "shares": shares | {year_guide: 24_000}, "overfull": overfull, **drivers}
    for name, typed in edits.items():
        before = {place: cell(workbook, *place).value for place in typed}
        for place, value in typed.items():
            cell(workbook, *place).value = value
        workbook.save(folder / f"{name}.xlsx")
        for place, value in before.items():
            cell(workbook, *place).value = value
    type_mid(workbook, load_catalog().label("infiniband_revenue"), "2026Q2", 15)
    workbook.save(folder / "lowered.xlsx")
    return recalculate(folder) | {"cached": openpyxl.load_workbook(io.BytesIO(content), data_only=True)}


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    path = tmp_path_factory.mktemp("expected") / "warehouse.duckdb"
    publish(assemble(starter()), path)
    return lambda sql: [tuple(row.values()) for row in query(path, sql)]


@pytest.mark.parametrize("name", ["cached", "exported"])
def test_it_equals_the_warehouse(books, model, view, name):
    workbook, columns = books[name], "quarter, fabric, layer, seller, mid_usd"
    cells = view(
        f"SELECT {columns} FROM money_map UNION ALL "
        f"SELECT {columns} FROM fabric_outlook WHERE scenario = 'base'"
    )
    totals = {}
    for quarter, fabric, layer, seller, mid in cells:
        assert usd(workbook, model.map, (fabric, layer, seller), quarter_index(quarter)) == pytest.approx(
            mid, abs=1
        )
        totals[int(quarter[:4])] = totals.get(int(quarter[:4]), 0) + mid
    assert {
        year: usd(workbook, model.summary, "all", year_span(year)) for year in range(2024, 2030)
    } == pytest.approx(totals)
    for quarter, fabric, seller, mid in view("SELECT quarter, fabric, seller, mid_usd FROM switch_market"):
        assert usd(
            workbook, model.market, ("switches", fabric, seller), quarter_index(quarter)
        ) == pytest.approx(mid)
    projected = view("SELECT quarter, vendor, metric, tier, mid_usd FROM outlook WHERE scenario = 'base'")
    checked = 0
    for quarter, vendor, metric, tier, mid in projected:
        key, grid = (Block(metric, bool(tier)), "amount"), model.sellers.get(vendor)
        if tier or (grid and key in grid.rows):
            assert usd(workbook, grid, key, quarter_index(quarter)) == pytest.approx(mid), (vendor, metric)
            checked += 1
    assert checked > 250


def test_every_cached_value_is_what_libreoffice_works_out(books):
    for sheet in books["cached"]:
        worked_out = books["exported"][sheet.title]
        for own in (own for row in sheet.iter_rows() for own in row if own.value is not None):
            wanted = own.value if isinstance(own.value, str) else pytest.approx(own.value, rel=1e-9, abs=1e-4)
            assert worked_out[own.coordinate].value == wanted, (sheet.title, own.coordinate)


@pytest.mark.parametrize("name", DRIVEN)
def test_a_changed_driver_moves_the_projections_as_the_outlook_does(books, model, name):
    outlook = outlook_of(starter(*(driver(*key, pct) for key, pct in DRIVEN[name].items())))
    workbook, last = books[name], year_span(2029)
    assert outlook.limits
    for (vendor, metric), series in outlook.series.items():
        for quarter, wanted in outlook.usd[vendor, metric].items() if series.line else ():
            found = usd(workbook, model.sellers[vendor], line(metric), quarter)
            assert found == pytest.approx(wanted.value, abs=1), (vendor, metric, quarter)
    for fabric, wanted in outlook.spend(last.quarters, "fabric").items():
        key = "all" if fabric == "all" else ("fabric", fabric)
        assert usd(workbook, model.summary, key, last) == pytest.approx(wanted.value, abs=1)
    key = "fabric", "infiniband"
    assert usd(workbook, model.summary, key, last) != pytest.approx(
        usd(books["exported"], model.summary, key, last), rel=0.1
    )


@pytest.mark.parametrize(
    ("name", "metric"), [("lowered", "infiniband_revenue"), ("shares", "nvlink_revenue")]
)
def test_lowering_a_share_leaves_the_lines_adding_up_to_their_base(books, model, name, metric):
    workbook, grid, base = (
        books[name],
        model.sellers["nvidia"],
        (Block("networking_revenue", False), "amount"),
    )
    lost = usd(books["exported"], grid, line(metric), LATEST - 1) - usd(
        workbook, grid, line(metric), LATEST - 1
    )
    assert lost == pytest.approx(0.1 * 17.464e9)
    for quarter in range(LATEST - 1, LATEST + 5):
        part = "amount" if quarter <= LATEST else "own"
        lines = sum(usd(workbook, grid, line(metric, part), quarter) for metric in NVIDIA_LINES)
        assert lines == pytest.approx(usd(books["exported"], grid, base, quarter))
    assert workbook["Summary"]["A3"].value.startswith("OK")


def test_a_typed_share_holds_in_later_quarters_and_one_too_large_fails_the_check(books, model):
    grid = model.sellers["nvidia"]
    assert cell(books["shares"], grid, line("nvlink_revenue", "share"), LATEST + 4).value == pytest.approx(
        0.1
    )
    checks = [cell(books["overfull"], grid, "check", LATEST + ahead).value for ahead in (1, 2)]
    assert checks == ["OK", "Over"]
    assert books["overfull"]["Summary"]["A3"].value.startswith("A check fails")


def test_a_changed_year_of_guidance_is_met_at_the_rate_that_the_outlook_finds(books, model):
    wanted = outlook_of(starter(guidance("arista", "FY2027", 24_000))).usd["arista", "revenue"]
    grid, key = model.sellers["arista"], (Block("revenue", False), "amount")
    assert usd(books["shares"], grid, key, year_span(2027)) == pytest.approx(24e9)
    for quarter in year_span(2027).quarters:
        assert usd(books["shares"], grid, key, quarter) == pytest.approx(wanted[quarter].value)


def test_quarters_run_across_with_years_and_marks_and_unknown_is_not_zero(books, model):
    workbook = books["cached"]
    assert workbook.sheetnames[:4] == ["Summary", "Market", "Drivers", "NVIDIA"]
    assert workbook.sheetnames[-len(LISTS) :] == LISTS
    heads = [period.value + mark.value for period, mark in workbook["Market"].iter_cols(2, 16, 3, 4)]
    assert heads[:6] == ["2024Q1A", "2024Q2A", "2024Q3A", "2024Q4A", "2024A", "2025Q1A"]
    assert heads[-3:] == ["2026Q3A", "2026Q4E", "2026E"]
    formats = [
        cell(workbook, model.summary, ("seller", name), LATEST).number_format for name in ("hpe", "arista")
    ]
    assert ['"E"' in own for own in formats] == [True, False]
    totals = [usd(workbook, model.market, "all", LATEST - back) for back in (0, 1, 4)]
    growth = [cell(workbook, model.market, ("all", back), LATEST).value for back in (1, 4)]
    assert growth == pytest.approx([totals[0] / before - 1 for before in totals[1:]])
    assert model.sellers["hpe"].mark(Span.single(LATEST)) == "E"
    for period in (quarter_index("2025Q2"), year_span(2025)):
        assert cell(workbook, model.market, ("seller", "hpe"), period).value == "n/a"
    assert len(workbook["Summary"]._charts) == 1


def test_it_prints_on_a_few_pages(books, content, folder):
    (folder / "out" / "printed.xlsx").write_bytes(content)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "printed.xlsx"]
    subprocess.run(command, cwd=folder / "out", check=True, capture_output=True, timeout=600)
    pages = [
        page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(folder / "out" / "printed.pdf")
    ]
    assert len(pages) == 9
    assert not any("###" in page for page in pages)


def places(model):
    """Of each named row, and of each column but the summary's latest quarter. Workings may move."""
    grids = [grid for grid in model.grids if grid is not model.workings]
    rows = {(grid.name, key): row.index for grid in grids for key, row in grid.rows.items() if row.label}
    return rows | {
        (grid.name, period): grid.columns[period]
        for grid in grids
        for period in (grid.years if grid is model.summary else grid.periods)
    }


def test_cells_keep_their_places_in_a_later_export(model):
    later = formula_model(
        every_case(  # It adds a seller, and lines to it.
            stated("nvidia", "networking_revenue", "FY2027Q4", 20_000),
            stated("arista", "revenue", "FY2026Q4", 3000),
            share("arista", "revenue", "ai_cable_revenue", (1, 2, 3)),
            share(
                "arista", "revenue", "ai_backend_revenue", (9, 9, 9), quarter="2025Q2", to_quarter="2025Q2"
            ),
        )
    )
    assert later.market.last_actual > model.market.last_actual
    assert "nokia" in later.sellers
    before, after = places(model), places(later)
    assert {key: after[key] for key in before} == before
    assert len(after) > len(before)


@pytest.mark.parametrize("text", HOSTILE)
def test_a_sellers_name_and_a_drivers_reason_stay_text(text):
    catalog = load_catalog()
    vendors = catalog.vendors | {"arista": catalog.vendors["arista"].model_copy(update={"name": text})}
    inputs = inputs_of(
        stated("arista", "revenue", "FY2026Q1", 100),
        share("arista", "revenue", "ai_backend_revenue", (1, 2, 3)),
        driver("growth_beyond_guidance", None, 10, text),
        catalog=catalog.model_copy(update={"vendors": vendors}),
    )
    workbook = openpyxl.load_workbook(io.BytesIO(workbook_bytes(inputs)))
    cells = [own for sheet in workbook for row in sheet.iter_rows() for own in row if own.value]
    holding = [own for own in cells if text in str(own.value).replace("_x0001_", "\x01")]
    assert {"Summary", "Market", "Drivers", workbook.sheetnames[3]} <= {own.parent.title for own in holding}
    assert {own.data_type for own in holding} == {"s"}


@pytest.mark.parametrize(
    ("label", "name"),
    [("market", "market 2"), ("O'Brien [A/B]", "O Brien A B"), ("?", "Seller"), ("x" * 40, "x" * 31)],
)
def test_a_sheets_name_is_one_that_excel_takes(label, name):
    assert sheet_name(label, ["Market"]) == name


@pytest.mark.parametrize("row", ["all", ("layer", "switches")])
def test_growth_is_unknown_across_a_missing_seller_as_in_the_warehouse(tmp_path, model, row):
    switches = {"from_quarter": "2024Q1", "layer": "switch_system"}
    rows = [
        allocation(vendor, "revenue", "ai_backend_revenue", 50, 50, 50, **switches)
        for vendor in ("arista", "celestica")
    ]
    quarters = [f"FY{year}Q{n}" for year in (2024, 2025, 2026) for n in (1, 2, 3, 4)][:-1]
    rows += [stated("arista", "revenue", period, 1000 + 10 * n) for n, period in enumerate(quarters)]
    rows += [stated("celestica", "revenue", period, 500) for period in quarters[2:]]
    publish(assemble(inputs := inputs_of(*rows)), path := tmp_path / "warehouse.duckdb")
    sheets = formula_model(inputs)

    def growth(back, period):
        found = sheets.market.get((row, back), period)
        return found and 100 * found.value

    for total in query(path, "FROM switch_totals WHERE fabric = 'all'"):
        assert growth(4, quarter_index(total["quarter"])) == pytest.approx(total["growth_yoy_pct"])
    on_the_quarter = [growth(1, quarter_index(f"2024Q{n}")) for n in (2, 3, 4)]
    assert on_the_quarter == pytest.approx([1, None, 100 * (1530 / 1520 - 1)])
    assert sheets.summary.rows[row, 4].cells[year_span(2025)] == "n/a"
    assert all(model.summary.get((row, 4), year_span(year)) for year in (2026, 2027))
