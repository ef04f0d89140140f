"""Each form as a person fills it in: what they see, and what is stored. All figures are invented."""

from playwright.sync_api import expect

from tests.dashboard.support import PATIENCE, pick, serving, settle, visit
from warehouse.records.kinds import TABLE_KINDS
from warehouse.stores.ledger import Ledger

SOURCE = {"Source": "Invented example"}
SHARES = {"From quarter": "2026Q2", "Low (%)": "2", "Mid (%)": "3", "High (%)": "4", "Rationale": "Invented"}
FORMS = {
    "vendor_figure": ({"Period": "FY2027Q2"}, {**SOURCE, "Value": "$30.0B"}, ("value", "30.0")),
    "market_figure": (
        {"Market": "Datacom optics", "Measure": "Revenue"},
        {"Period": "2021Q1", "Value": "$2.5B", **SOURCE},
        ("period", "2021Q1"),
    ),
    "milestone": (
        {"Fabric": "Ethernet", "Stage": "Sampling"},
        {"Date": "2026-11", "Organisation": "Acme", **SOURCE, "Product": "Invented 1"},
        ("product", "Invented 1"),
    ),
    "deployment": (
        {"Fabric": "InfiniBand"},
        {"Date": "2026Q3", "Operator": "Acme", **SOURCE, "Cluster": "Invented 2"},
        ("cluster", "Invented 2"),
    ),
    "signal": (
        {"Publisher": "Crehan", "Topic": "Supply", "Reading": "Easing"},
        SOURCE,
        ("reading", "easing"),
    ),
    "price": (
        {"Kind of part": "Switch"},
        {"Part": "Invented 3", **SOURCE, "Low price (US dollars)": "900", "High price (US dollars)": "950"},
        ("price_high_usd", "950"),
    ),
    "allocation": ({"Vendor": "Dell", "Base": "Revenue", "Line": "AI revenue"}, SHARES, ("mid_pct", "3")),
    "supply_link": (
        {"Vendor": "Arista", "Line": "AI back-end revenue", "Supplier": "Credo"},
        SHARES,
        ("supplier", "credo"),
    ),
    "pool": (
        {"Pool": "Other sellers"},
        SHARES,
        ("pool", "other_sellers"),
    ),
    "driver": (
        {"Driver": "Scale-up to Ethernet"},
        {"Year": "2027", **{label: text for label, text in SHARES.items() if label != "From quarter"}},
        ("mid_pct", "3"),
    ),
    "exchange_rate": (
        {},
        {"Currency": "TWD", "Quarter": "2021Q1", **SOURCE, "Units per US dollar": "28.1"},
        ("per_usd", "28.1"),
    ),
}


def box(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def choose(page, label, option):
    # A period's option goes on to give its dates.
    pick(page, label, option, typed=option, exact=label != "Period")
    settle(page)


def add(page):
    # Held as a person holds it, so that the page has time to redraw for the box that was just left.
    page.get_by_role("button", name="Add", exact=True).click(delay=400)


def test_each_form_stores_on_the_first_click_and_says_so_on_screen(built_home, page):
    assert FORMS.keys() == TABLE_KINDS.keys()
    with serving(built_home) as address:
        before = visit(page, f"{address}/?quarter=2026Q2")
        for number, (kind, (choices, texts, (field, value))) in enumerate(FORMS.items(), start=1):
            visit(page, f"{address}/add_data?kind={kind}")
            for label, option in choices.items():
                choose(page, label, option)
            for label, text in texts.items():
                box(page, label).fill(text)
            add(page)
            said = page.get_by_test_id("stAlert").filter(has_text=f"Stored as entry {number}.")
            expect(said).to_be_in_viewport(timeout=PATIENCE * 1000)
            record = Ledger(built_home).rows()[-1].record
            assert (record.kind, str(getattr(record, field))) == (kind, value)
        assert visit(page, f"{address}/?quarter=2026Q2") != before


def test_nothing_typed_is_lost_on_an_error_or_by_switching_away(server, page):
    visit(page, f"{server}/add_data")
    choose(page, "Vendor", "Arista")
    box(page, "Source").fill("Invented example")
    box(page, "Value").fill("2.2")
    add(page)
    page.get_by_text("it has no unit").wait_for()

    page.get_by_text("Upload files").click()
    page.get_by_test_id("stFileUploader").wait_for()
    settle(page)
    page.get_by_text("Enter by hand").click()
    choose(page, "What to add", "Price")
    box(page, "Part").wait_for()
    choose(page, "What to add", "Vendor figure")
    page.get_by_text("it has no unit").wait_for()
    expect(box(page, "Value")).to_have_value("2.2")
    expect(box(page, "Source")).to_have_value("Invented example")
    expect(page.get_by_role("combobox", name="Vendor").first).to_have_value("Arista")
