"""Refresh now, on a phone, with a real refresh whose only source is down."""

import threading
from datetime import UTC, datetime

from playwright.sync_api import expect

from tests.dashboard.support import PATIENCE, serving, settle, visit
from tests.spiders import web as mirror
from tests.spiders.invented import FEED
from warehouse.catalog import load_catalog
from warehouse.catalog.sources import load_sources
from warehouse.stores.crawl_log import Attempt, attempt_log
from warehouse.stores.run_log import runs

LAST_FETCH = "Last fetch: 2026-12-20 09:30 UTC"


def test_a_refresh_that_reaches_nothing_shows_no_tick_moves_nothing_and_has_failed(built_home, page):
    built_home.catalog.mkdir()
    (built_home.catalog / "own.toml").write_text(
        "".join(f"sources.{slug}.enabled = false\n" for slug in load_sources(load_catalog()))
        + f'sources.news = {{ name = "Invented news", feeds = ["{FEED}"] }}\n'
    )
    earlier = datetime(2026, 12, 20, 9, 30, tzinfo=UTC)
    attempt_log(built_home).append(Attempt(source="news", at=earlier, state="ok", new=1))
    answer = threading.Event()
    page.set_viewport_size({"width": 390, "height": 844})
    main, sources = page.get_by_test_id("stMain"), page.get_by_role("heading", name="Sources")
    with mirror.serving() as web, serving(built_home, **web.environment) as address:
        web[FEED] = lambda handler: answer.wait(PATIENCE) and mirror.reply(500)(handler)
        assert LAST_FETCH in visit(page, f"{address}/data_health")
        try:
            page.get_by_role("button", name="Refresh now").click()
            expect(page.get_by_role("button", name="Refresh now")).to_be_disabled()
            settle(page)
            place = sources.bounding_box()["y"]
            expect(main).to_contain_text("crawling Invented news")
            notice = main.get_by_test_id("stAlert").filter(has_text="Refreshing")
            assert notice.evaluate("notice => notice.getAnimations({subtree: true}).length")
            assert not main.locator("[data-testid*=Check], [data-testid*=Success]").count()
            assert sources.bounding_box()["y"] == place
        finally:
            answer.set()
        expect(main).to_contain_text("The last refresh: failed")
        settle(page)
        expect(page.get_by_text("The last refresh: failed")).to_be_in_viewport()
        expect(main).to_contain_text(LAST_FETCH)
        expect(main.locator("tr", has_text="Invented news")).to_contain_text("HTTP 500")
        assert main.locator(".fs-table").evaluate_all("all => all.every(t => t.scrollWidth <= t.clientWidth)")
    assert [run.state for run in runs(built_home)] == ["failed"]
