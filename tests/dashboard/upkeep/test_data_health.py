import sys

import pytest

from dashboard.upkeep import refresh_job
from pipelines.flows.reporting import reported
from pipelines.flows.steps import Outcome
from tests.dashboard.support import PATIENCE, tables_of, text_of
from tests.support import stated
from warehouse.database.query import query
from warehouse.stores.ledger import Ledger


def _buttons(app):
    return [button for button in app.button if button.label == "Refresh now"]


def test_sources_and_failed_checks_are_listed(read_page, starter_home):
    app = read_page("data_health")
    sources, checks, *_ = tables_of(app)
    assert {row["State"] for row in sources if "Arista" in row["Source"]} <= {"Never run", "Off"}
    assert len(checks) == len(query(starter_home.warehouse, "FROM checks WHERE NOT passed"))
    assert "No contact is set" in text_of(app)


@pytest.mark.parametrize(
    ("outcome", "words"),
    [
        (Outcome(()), "finished with every source complete"),
        (Outcome(("an invented gap",)), "Published, but incomplete: 1 problem"),
        (Outcome(("an invented gap",), reached_nothing=True), "The last refresh: failed"),
    ],
)
def test_a_refresh_shows_while_it_runs_and_then_its_outcome_whoever_started_it(
    open_page, home, outcome, words
):
    def work():
        app = open_page("data_health")
        assert _buttons(app)[0].disabled and "Refreshing" in text_of(app) and not app.success
        return outcome

    reported(home, "refresh", work)
    app = open_page("data_health")
    assert words in text_of(app) and not _buttons(app)[0].disabled


def test_a_refresh_that_could_not_start_says_why(read_page, starter_home, monkeypatch):
    monkeypatch.setattr(refresh_job, "COMMAND", [sys.executable, "-c", "raise SystemExit('Invented cause')"])
    monkeypatch.setattr(refresh_job, "_jobs", {})
    app = read_page("data_health")
    _buttons(app)[0].click().run()
    refresh_job.latest(starter_home).process.wait(PATIENCE)
    assert "The refresh did not start.** Invented cause" in text_of(app.run())
    assert app.code[0].value == "Invented cause"


def test_a_shared_dashboard_offers_no_refresh(read_page, bind):
    bind("0.0.0.0")
    app = read_page("data_health")
    assert not _buttons(app)
    assert "This dashboard is read-only" in text_of(app)


def test_proposals_that_wait_are_counted(open_page, cli, tmp_path):
    remarks = tmp_path / "invented.txt"
    remarks.write_text("Networking revenue was $25.0 billion. Data center revenue was $120.0 billion.")
    assert cli("ingest", remarks, "--vendor", "nvidia", "--period", "FY2027Q4").status == 0
    assert "Proposals waiting 2" in text_of(open_page("data_health"))


def test_a_long_table_says_how_long(read_page):
    app = read_page("data_health")
    assert f"{len(tables_of(app)[0])} rows: scroll the table for the rest." in text_of(app)


def test_a_failed_sum_reads_as_a_sum(open_page, home):
    invented = {"deferred_revenue": 100, "deferred_revenue_current": 80, "deferred_revenue_noncurrent": 70}
    Ledger(home).add(
        [stated("nokia", name, "FY2026Q1", value) for name, value in invented.items()], file=None
    )
    assert "Nokia, Deferred revenue = Current deferred revenue + Non-current" in text_of(
        open_page("data_health")
    )
