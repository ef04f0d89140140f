"""A home folder that a release wrote must open, whole, in every later one. All its data is invented."""

import shutil
from datetime import date
from pathlib import Path

import pytest

from tests.pipelines.flows.support import run_steps
from warehouse.home.folder import FORMAT_VERSION
from warehouse.home.settings import load_settings
from warehouse.stores.archive import Archive
from warehouse.stores.ledger import Ledger

HOMES = Path(__file__).with_name("homes")
ACME = "SELECT metric, fiscal_period, value / 1e6, status FROM vendor_quarterly WHERE vendor = 'acme'"
STORED = {
    ACME: [
        ("inventory", "FY2024Q3", 40, "reported"),
        ("revenue", "FY2024Q1", 101, "reported"),
        ("revenue", "FY2024Q2", 120, "reported"),
        ("revenue", "FY2024Q3", 130, "reported"),
        ("revenue", "FY2024Q4", 149, "derived"),
        ("revenue", "FY2025Q1", pytest.approx(163.9), "bridged"),
    ],
    "SELECT mid_usd FROM who_gets_paid WHERE vendor = 'acme' AND quarter = '2024Q2'": [(60e6,)],
    "SELECT mid_usd FROM who_keeps_it WHERE keeper = 'acme' AND quarter = '2024Q2'": [(48e6,)],
    "SELECT value, qualifier FROM market_figures WHERE source = 'Invented example'": [(12, "about")],
    "SELECT product FROM milestones WHERE organisation = 'Acme'": [("Roadrunner",)],
    "SELECT accelerators FROM deployments WHERE operator = 'Acme'": [(512,)],
    "SELECT reading FROM signals WHERE publisher = 'acme'": [("easing",)],
    "SELECT price_high_usd FROM prices WHERE vendor = 'acme'": [(40000,)],
    "SELECT per_usd FROM exchange_rates WHERE currency = 'CHF'": [(0.9,)],
    "SELECT state, coalesce(record ->> 'metric', kind) FROM proposals": [
        ("accepted", "inventory"),
        ("rejected", "product_revenue"),
        ("waiting", "milestone"),
        ("waiting", "service_revenue"),
    ],
    "SELECT detail LIKE '%HTTP 404%' FROM source_health WHERE source = 'acme_news'": [(True,)],
}


@pytest.fixture
def format_1(home):
    shutil.rmtree(home.root)
    shutil.copytree(HOMES / "format-1", home.root)
    return home


def test_each_format_has_a_frozen_home():
    assert {path.name for path in HOMES.iterdir()} == {f"format-{n + 1}" for n in range(FORMAT_VERSION)}


def test_format_1_opens_with_all_that_was_stored(format_1, cli):
    found = {sql: [tuple(row.values()) for row in cli.sql(f"{sql} ORDER BY ALL")] for sql in STORED}
    assert found == STORED
    archive, settings = Archive(format_1), load_settings(format_1)
    assert [archive.is_intact(document) for document in archive.documents()] == [True] * 4
    assert (settings.filings_since, settings.cron) == (date(2023, 1, 1), "30 5 * * 2")


def test_format_1_can_be_added_to(format_1, cli):
    assert cli("ledger", "undo", "3").status == 0
    assert run_steps(format_1).exit_status == 0
    assert len(Ledger(format_1).history()) == 14
    assert cli.sql(f"SELECT * FROM ({ACME}) t(m, p, millions) WHERE p = 'FY2024Q1'")[0]["millions"] == 100
