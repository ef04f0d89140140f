"""A shared dashboard, in a real browser, on invented data whose every text is hostile."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from pipelines.edits.entry import enter
from pipelines.ingest.files import Options, Upload, ingest
from tests.dashboard.support import HOSTILE, PAGES, PATIENCE, serving, settle, visit
from tests.support import stated
from warehouse.home.folder import Home
from warehouse.records.assumed import Allocation
from warehouse.records.entered import Deployment, MarketFigure, Milestone, Price, Signal

SAID = {"source": HOSTILE, "source_url": None, "evidence": "primary"}
EVENT = {"organisation": "Acme", "product": HOSTILE, "fabric": "ethernet", "note": HOSTILE, **SAID}
MARKET = {"publisher": "delloro", "period": "2026Q3", "published_on": "2026-12-01", **SAID}
VIEWS_THAT_CITE_IT = [
    "?quarter=2026Q2",
    "assumptions?vendor=arista&quarter=2026Q2",
    "vendors?vendor=arista&view=guidance",
    "market_share",
    "market_share?view=markets&market=delloro.ai_backend_switch",
    "market_share?view=forecasts",
    "milestones",
    "milestones?view=timeline",
    "milestones?view=volume",
    "milestones?view=promises",
    "milestones?view=clusters",
    "what_changed",
    "results?vendor=nvidia&period=FY2027Q2",
    "watch_list",
    "brief",
    "add_data",
    "review",
    "cluster?speed=400",
    "figure?id=paid.nvidia.infiniband_revenue.2026Q2",
    f"sql?{urlencode({'q': 'SELECT DISTINCT source FROM milestones'})}",
]
TEXT_OUTSIDE_CHARTS = """main => {
    const copy = main.cloneNode(true);
    copy.querySelectorAll('svg').forEach(chart => chart.remove());
    return copy.textContent;
}"""
WRITING_CONTROLS = "[data-testid=stFileUploader], [data-testid=stFormSubmitButton]"
WRITING_WORDS = ("accept", "reject", "save", "undo", "reset", "refresh now", "confirm", "enter", "store")


def _records():
    when = {"published_on": "2026-12-01", "note": HOSTILE, **SAID}
    yield stated("nvidia", "networking_revenue", "FY2027Q2", "17500", **when)
    yield stated("arista", "revenue", "FY2027Q1", "4000", basis="guidance", **when)
    yield MarketFigure(
        market="ai_backend_switch", subject="ethernet", measure="share", value="70", unit="percent", **MARKET
    )
    yield MarketFigure(
        market="ai_backend_switch",
        measure="revenue",
        value="9",
        unit="usd_billion",
        is_forecast=True,
        **MARKET,
    )
    for stage, day in (("announced", "2025-01"), ("expected", "2025Q4"), ("volume", "2026-02")):
        yield Milestone(stage=stage, date=day, **EVENT)
    yield Deployment(
        date="2026", operator=HOSTILE, cluster=HOSTILE, fabric="ethernet", accelerators=64, **SAID
    )
    yield Signal(
        published_on="2026-12-01",
        publisher="delloro",
        topic="supply",
        reading="tight",
        summary=HOSTILE,
        **SAID,
    )
    yield Price(
        part="Quantum-2 QM9700",
        kind="switch",
        fabric="infiniband",
        vendor="nvidia",
        ports=64,
        port_speed_gbps=400,
        price_low_usd=30000,
        price_high_usd=50000,
        **SAID,
    )
    yield Allocation(
        vendor="arista",
        base="revenue",
        line="ai_backend_revenue",
        fabric="ethernet",
        network="scale_out",
        layer="switch_system",
        tier="direct",
        from_quarter="2026Q2",
        low_pct=12,
        mid_pct=17,
        high_pct=22,
        set_on="2026-12-01",
        rationale=HOSTILE,
    )


@pytest.fixture(scope="module")
def shared(tmp_path_factory, chromium):
    """A server that listens on every address, and is reached over loopback; and its home."""
    home = Home.open(tmp_path_factory.mktemp("hostile"))
    enter(home, list(_records()), file=HOSTILE, who=HOSTILE)
    remark = Upload(HOSTILE, b"Networking revenue was $25.0 billion.")
    ingest(home, [remark], Options(vendor="nvidia", period="FY2027Q4"))
    with serving(home, "--host", "0.0.0.0", "--no-browser") as address:
        yield address, home


@pytest.mark.parametrize("view", dict.fromkeys([*VIEWS_THAT_CITE_IT, *PAGES[1:]]))
def test_outside_text_stays_text_and_nothing_can_be_changed(page, shared, view):
    visit(page, f"{shared[0]}/{view}")
    main = page.get_by_test_id("stMain")
    if view in VIEWS_THAT_CITE_IT:
        # A grid fills in its cells some time after the page has run.
        expect(main).to_contain_text(HOSTILE, timeout=PATIENCE * 1000)
    # A chart may wrap a label, so its text is judged by the elements that it holds.
    text = main.evaluate(TEXT_OUTSIDE_CHARTS)
    assert (HOSTILE in text) or view not in VIEWS_THAT_CITE_IT
    assert not any(part in text.replace(HOSTILE, "") for part in ("$1 and", "javascript", "<b>", "&lt;"))
    assert not main.locator("a[href^=javascript], .katex, :is(b, tspan):text-is('x')").count()

    assert "Read-only" in page.get_by_test_id("stSidebar").inner_text()
    labels = [
        label.lower().removesuffix("ctrl + enter")
        for label in main.locator("button:enabled").all_inner_texts()
    ]
    assert not [label for label in labels if any(word in label for word in WRITING_WORDS)]
    assert view.startswith("sql") or not main.locator(WRITING_CONTROLS).count()


@pytest.mark.parametrize(
    "text", [HOSTILE, "me@example.com www.example.com :smile: :red[a] a -> b -- $x$ `c`"]
)
def test_outside_text_in_markdown_reads_exactly(page, shared, text):
    visit(page, f"{shared[0]}/vendors?{urlencode({'vendor': text})}")
    notice = page.get_by_test_id("stAlert").first
    assert f"“{text}”" in notice.inner_text().replace("\u2060", "")
    assert not notice.locator("a").count()


def test_a_new_build_shows_without_a_restart(page, shared):
    address, home = shared
    assert "No quarterly figures are held for Nokia" in visit(page, f"{address}/vendors?vendor=nokia")
    enter(home, [stated("nokia", "revenue", "FY2026Q1", "4321", "eur_million")], file=None)
    page.reload()
    settle(page)
    expect(page.locator(".fs-card").first).to_contain_text("EUR 4.321B")
