"""A home folder that a release wrote must open, whole, in every later one. All its data is invented."""

import shutil
import signal
import subprocess
import sys
from datetime import date
from itertools import count
from pathlib import Path

import pytest

from pipelines.flows.attention import faults
from tests.pipelines.flows.support import run_steps
from warehouse.home.folder import FORMAT_VERSION, Home
from warehouse.home.settings import load_settings
from warehouse.stores.archive import Archive
from warehouse.stores.ledger import Ledger

HOMES = Path(__file__).with_name("homes")
MARKS = ("FORMAT", "upgraded-at")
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
# Format 2's folder is format 1's, with more added since.
ADDED_IN_2 = {
    "SELECT value / 1e6 FROM vendor_quarterly WHERE vendor = 'bolt'": [(70,), (80,)],
    "SELECT estimate_set, value / 1e6 FROM estimates WHERE vendor = 'bolt'": [("mine", 95)],
    "SELECT mid_pct FROM assumptions WHERE kind = 'pool' AND origin = 'user'": [(20,)],
    "SELECT year, mid_pct FROM drivers WHERE origin = 'user'": [(2029, 25)],
}
OPEN_AND_DIE = """
import os, signal, sys
from itertools import count
from warehouse.home.folder import Home

steps, last = count(1), int(sys.argv[1])

def die_at_step(event, details):
    if event in ("open", "os.rename", "os.remove") and next(steps) == last:
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(die_at_step)
Home.open()
"""


def thaw(name, home):
    shutil.rmtree(home.root)
    shutil.copytree(HOMES / name, home.root)
    return home


def contents(folder):
    files = (path for path in folder.rglob("[!.]*") if path.is_file() and path.name not in MARKS)
    return {path.relative_to(folder): path.read_bytes() for path in files}


def answers(cli, queries):
    return {sql: [tuple(row.values()) for row in cli.sql(f"{sql} ORDER BY ALL")] for sql in queries}


@pytest.fixture
def format_1(home):
    return thaw("format-1", home)


def test_each_format_has_a_frozen_home():
    assert {path.name for path in HOMES.iterdir()} == {f"format-{n + 1}" for n in range(FORMAT_VERSION)}


def test_format_1_opens_with_all_that_was_stored(format_1, cli):
    assert answers(cli, STORED) == STORED
    archive, settings = Archive(format_1), load_settings(format_1)
    assert [archive.is_intact(document) for document in archive.documents()] == [True] * 4
    assert (settings.filings_since, settings.cron) == (date(2023, 1, 1), "30 5 * * 2")


def test_format_1_can_be_added_to(format_1, cli):
    assert cli("ledger", "undo", "3").status == 0
    assert run_steps(format_1).exit_status == 0
    assert len(Ledger(format_1).history()) == 14
    assert cli.sql(f"SELECT * FROM ({ACME}) t(m, p, millions) WHERE p = 'FY2024Q1'")[0]["millions"] == 100


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_kill_at_any_step_of_the_migration_loses_nothing(home):
    marks = set()
    for step in count(1):
        thaw("format-1", home)
        status = subprocess.run([sys.executable, "-P", "-c", OPEN_AND_DIE, str(step)]).returncode
        marks.add((home.root / "FORMAT").read_text())
        Home.open()
        assert (home.root / "FORMAT").read_text() == "2\n"
        assert home.upgraded_at
        assert contents(home.root) == contents(HOMES / "format-1")
        if status != -signal.SIGKILL:
            break
    assert (status, marks) == (0, {"1\n", "2\n"})


def test_format_2_opens_with_all_that_was_stored(home, cli):
    thaw("format-2", home)
    assert answers(cli, STORED | ADDED_IN_2) == STORED | ADDED_IN_2
    archive = Archive(home)
    copies = [(archive.path(each).suffix, archive.is_intact(each)) for each in archive.documents()]
    assert copies == [("", True)] * 4 + [(".gz", True)]
    assert [entry.header.action for entry in Ledger(home).entries()][6:8] == ["set_aside", "add"]
    assert [fault.state for fault in faults(home)] == ["killed"]
    assert cli("brief", "--check", "2026-12-25").status == 0
