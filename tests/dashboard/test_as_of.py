"""Every page as of a past day."""

import csv
import re
from datetime import date
from urllib.parse import urlencode

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.dashboard.support import PAGES, serving, settle, text_of, visit
from warehouse.database.query import query
from warehouse.home.folder import Home
from warehouse.records.periods import last_day
from warehouse.stores.ledger import Ledger

DAY = "2026-11-04"
PAID = "SELECT figure_id, mid_usd FROM who_gets_paid ORDER BY ALL"


def downloaded(page, label, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).first.click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def test_a_past_day_is_the_commands_build_on_every_page_and_in_downloads(built_home, page, cli, tmp_path):
    then = tmp_path / "then.duckdb"
    assert cli("build", "--as-of", DAY, "--output", then).status == 0
    paid = query(then, PAID)
    assert paid and paid != query(built_home.warehouse, PAID)
    dated = query(then, "SELECT DISTINCT published_on FROM figures WHERE status <> 'estimated'")
    assert max(last_day(row["published_on"]) for row in dated if row["published_on"]) <= date.fromisoformat(
        DAY
    )

    with serving(built_home) as address:
        main, sidebar = page.get_by_test_id("stMain"), page.get_by_test_id("stSidebar")
        text = visit(page, f"{address}/?as_of={DAY}")
        assert f"As of {DAY}" in text and "starter assumptions apply" in text and "buyers spent" in text
        kept = Home(built_home.root, date.fromisoformat(DAY)).warehouse
        assert query(kept, PAID) == paid
        built_at = kept.stat().st_mtime_ns
        expect(main.locator("a.fs-figure").first).to_have_attribute("href", re.compile(f"as_of={DAY}"))

        sidebar.get_by_role("link", name="Add data").click()
        expect(main).to_contain_text(f"read-only view as of {DAY}")
        settle(page)
        assert not main.get_by_role("button", name="Add", exact=True).count()

        visit(page, f"{address}/sql?{urlencode({'as_of': DAY, 'q': PAID})}")
        file = downloaded(page, "Download CSV", tmp_path)
        assert file.name == f"query-as-of-{DAY}.csv"
        rows = list(csv.DictReader(file.read_text("utf-8-sig").splitlines()))
        assert [float(row["mid_usd"]) for row in rows] == pytest.approx([row["mid_usd"] for row in paid])
        workbook = openpyxl.load_workbook(downloaded(page, "Excel model", tmp_path), data_only=True)
        cells = {str(cell) for sheet in workbook for row in sheet.values for cell in row}
        assert any(DAY in cell for cell in cells) and not any(cell.startswith("2026-11-1") for cell in cells)

        page.get_by_role("button", name="Back to today").click()
        expect(main).not_to_contain_text(f"As of {DAY}")
        settle(page)
        assert "as_of" not in page.url
        sidebar.get_by_role("spinbutton").first.click()
        page.keyboard.type(DAY.replace("-", ""))
        page.get_by_role("heading", name="SQL").click()
        expect(main).to_contain_text(f"As of {DAY}")
        expect(page).to_have_url(re.compile(f"as_of={DAY}"))
        assert kept.stat().st_mtime_ns == built_at
    assert not Ledger(built_home).entries()


@pytest.mark.parametrize("day", [DAY, "2005-01-01"])
def test_every_page_opens_on_a_past_day_even_one_before_the_record(open_page, day):
    for name in PAGES:
        app = open_page(name, as_of=day)
        assert f"As of {day}" in text_of(app), name
        assert not app.error, (name, app.error[0].value)


@pytest.mark.parametrize("asked", ["last week", "2031-01-01"])
def test_a_date_that_cannot_be_shown_is_named(read_page, asked):
    text = text_of(read_page("cluster", as_of=asked))
    assert f"“{asked}”, which is not a usable date" in text and "Showing today instead" in text
