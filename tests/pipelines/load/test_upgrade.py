"""A home from the first release, whose catalog or ledger collides with what ships now. All of it invented."""

import pytest

from pipelines.load.gather import gather
from tests.support import stated
from warehouse.catalog import load_catalog
from warehouse.money.assumptions import covering, faults, in_force
from warehouse.records.assumed import Allocation, SupplyLink
from warehouse.records.entered import MarketFigure, VendorFigure
from warehouse.records.periods import Span, quarter_index
from warehouse.settle.vendors.settle import settle_vendors
from warehouse.stores.archive import Archive
from warehouse.stores.ledger import Ledger

pytestmark = pytest.mark.usefixtures("shipped_data")
MICROSOFT = 789019


def with_catalog(home, text, *rows):
    home.catalog.mkdir(exist_ok=True)
    (home.catalog / "mine.toml").write_text(text)
    if rows:
        Ledger(home).add(rows, file="mine.csv")
    return gather(home)


def capex_of(inputs):
    rows = inputs.of(VendorFigure)
    return {row.record.vendor for row in rows if (row.origin, row.record.metric) == ("starter", "capex")}


@pytest.mark.parametrize(
    ("slug", "entry", "is_the_buyer"),
    [
        ("microsoft", f'name = "My Microsoft"\ncik = {MICROSOFT}', True),
        ("msft", f'name = "Microsoft"\ncik = {MICROSOFT}\nticker = "MSFT"', True),
        ("redmond", f'name = "Redmond"\ncik = 5\nformer_ciks = [{MICROSOFT}]', True),
        ("ms", 'name = "Microsoft"\ncalendar = { year_end_month = 6 }', True),
        ("microsoft", 'name = "Microsoft Japan"\ncik = 5', False),
        ("microsoft", 'name = "Microsoft"\ncalendar = { year_end_month = 12 }', False),
        ("microsoft", f'name = "Microsoft"\ncik = {MICROSOFT}\ncurrency = "EUR"', False),
        ("softco", 'name = "Softco"\ncik = 5\naliases = ["Microsoft"]', False),
    ],
)
def test_the_users_vendor_stands(home, slug, entry, is_the_buyer):
    inputs = with_catalog(home, f"[vendors.{slug}]\n{entry}")
    catalog = inputs.catalog
    assert slug in catalog.sellers
    assert (
        catalog.vendor_names["microsoft"] == slug
        if "Microsoft" in entry
        else "microsoft" not in catalog.vendors
    )
    assert catalog.vendor_by_cik(MICROSOFT) == (slug if str(MICROSOFT) in entry else None)
    assert (slug in catalog.buyers, slug in capex_of(inputs)) == (is_the_buyer, is_the_buyer)
    assert any("defines microsoft otherwise" in item.detail for item in inputs.notices) != is_the_buyer
    assert {slug, "amazon"} <= settle_vendors(inputs, only={slug, "amazon"}).keys()


def test_an_alias_or_a_ticker_stays_the_users_and_the_buyer_stays_too(home):
    inputs = with_catalog(home, '[vendors.arista]\naliases = ["Google", "AMZN"]')
    assert [inputs.catalog.vendor_names[name] for name in ("google", "amzn")] == ["arista", "arista"]
    assert {"alphabet", "amazon"} <= capex_of(inputs)


def test_an_entry_with_no_name_amends_the_buyer(home):
    meta = with_catalog(home, '[vendors.meta]\naliases = ["Facebook"]').catalog.buyers["meta"]
    assert (meta.role, meta.cik, meta.aliases) == ("buyer", 1326801, ("Facebook",))


@pytest.mark.parametrize(
    "entry",
    [
        '[metrics.capex]\nname = "Capex committed"\nkind = "balance"',
        '[metrics.capex]\nname = "Capex, as an outflow"\nsigned = true',
        '[metrics.investment]\nname = "Investment"\naliases = ["CapEx"]',
    ],
)
def test_a_metric_that_may_mean_something_else_gets_no_starter_rows_and_no_filings(home, entry):
    inputs = with_catalog(home, entry)
    assert not capex_of(inputs)
    assert not inputs.catalog.vendors["meta"].concepts
    assert "Capex" not in [metric.name for metric in inputs.catalog.metrics.values()]


def test_the_users_figure_for_their_own_metric_beats_the_starters(home):
    own = stated("meta", "capex", "FY2025Q1", "13000", published_on="2025-04-30")
    inputs = with_catalog(home, '[metrics.capex]\nname = "My capex"', own)
    levels = settle_vendors(inputs, only={"meta"})["meta"].levels
    assert levels["capex", Span.parse("FY2025Q1")].value == 13e9
    assert ("capex", Span.parse("FY2025Q2")) in levels


def test_a_market_of_another_publisher_gets_no_starter_rows(home):
    inputs = with_catalog(home, '[markets.ai_datacenter_capex]\nname = "Mine"\npublisher = "idc"')
    assert inputs.catalog.markets["ai_datacenter_capex"].description == ""
    assert "ai_datacenter_capex" not in {row.record.market for row in inputs.of(MarketFigure)}


def assumed(model, vendor, mid, **columns):
    shares = {"low_pct": mid, "mid_pct": mid, "high_pct": mid, "from_quarter": "2026Q1"}
    return model(vendor=vendor, set_on="2026-12-01", rationale="Invented", **shares, **columns)


def allocation(vendor, base, line, mid=30, network="scale_out"):
    place = {"fabric": "ethernet", "network": network, "layer": "switch_system", "tier": "direct"}
    return assumed(Allocation, vendor, mid, base=base, line=line, **place)


@pytest.mark.parametrize(
    ("own", "lines"),
    [
        (allocation("accton", "revenue", "ai_backend_revenue"), ["ai_backend_revenue"]),
        (allocation("accton", "revenue", "ai_revenue"), ["ai_revenue"]),
        (
            allocation("accton", "revenue", "network_switch_revenue", 50, "front_end"),
            ["network_switch_revenue"],
        ),
        (allocation("hpe", "networking_revenue", "ai_revenue"), ["ai_revenue"]),
        (allocation("astera", "revenue", "ai_cable_revenue", 90), ["ai_cable_revenue"]),
        (
            allocation("astera", "revenue", "ai_cable_revenue"),
            ["ai_cable_revenue", "scale_up_silicon_revenue"],
        ),
    ],
)
def test_the_users_allocation_is_not_counted_twice_with_the_starters(home, own, lines):
    inputs = with_catalog(home, "", own)
    rows = [row for row in in_force(inputs, Allocation) if row.record.vendor == own.vendor]
    assert sorted(row.record.line for row in covering(rows, quarter_index("2026Q3"))) == lines
    assert not list(faults(inputs))


def test_the_starters_allocation_stays_for_the_quarters_that_the_users_leaves(home):
    rows = in_force(with_catalog(home, "", allocation("accton", "revenue", "ai_revenue")), Allocation)
    (row,) = (row for row in covering(rows, quarter_index("2025Q4")) if row.record.vendor == "accton")
    assert row.sourced.origin == "starter"


def test_the_users_supply_link_is_not_overdrawn_by_the_starters(home):
    link = assumed(SupplyLink, "accton", 70, line="ai_backend_revenue", supplier="marvell")
    assert not list(faults(with_catalog(home, "", link)))


@pytest.mark.parametrize("slug", ["microsoft", "msft"])
def test_a_buyer_can_be_added_as_a_vendor_and_keeps_what_is_stored(cli, home, slug):
    Ledger(home).add([stated("microsoft", "capex", "FY2020Q1", "1")], file=None)
    Archive(home).store(b"{}", kind="company_facts", source="sec", vendor="microsoft")
    assert cli("vendor", "add", slug, "--cik", MICROSOFT, "--name", "Microsoft").status == 0
    inputs = gather(home)
    assert inputs.catalog.vendors[slug].role == "both"
    assert {row.record.vendor for row in inputs.history if row.origin == "user"} == {slug}
    assert [document.vendor for document in inputs.documents] == [slug]
    assert "tracked already" in cli("vendor", "add", "again", "--cik", MICROSOFT).err


def test_another_company_may_take_a_buyers_slug_only_while_nothing_is_stored_under_it(cli, home):
    Ledger(home).add([stated("oracle", "capex", "FY2020Q1", "1")], file=None)
    assert "whose figures you hold" in cli("vendor", "add", "oracle", "--cik", 5).err
    assert cli("vendor", "add", "meta", "--cik", 5).status == 0
    assert load_catalog(home).vendors["meta"].cik == 5
