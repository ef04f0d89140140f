import sys

import pytest

from dashboard.upkeep import refresh_job
from tests.dashboard.support import PATIENCE, tables_of, text_of
from warehouse.database.query import query


def _buttons(app):
    return [button for button in app.button if button.label == "Refresh now"]


def test_sources_and_failed_checks_are_listed(read_page, starter_home):
    app = read_page("data_health")
    sources, checks, *_ = tables_of(app)
    assert {row["State"] for row in sources if "Arista" in row["Source"]} <= {"Never run", "Off"}
    assert len(checks) == len(query(starter_home.warehouse, "FROM checks WHERE NOT passed"))
    assert "No contact is set" in text_of(app)


@pytest.mark.parametrize(
    ("status", "outcome"), [(0, "finished"), (3, "some sources were incomplete"), (1, "failed")]
)
def test_a_refresh_shows_its_progress_and_its_outcome(
    read_page, starter_home, monkeypatch, tmp_path, status, outcome
):
    gate = tmp_path / "go"
    script = (
        "import os, sys, time; print('Fetching', file=sys.stderr, flush=True)\n"
        f"while not os.path.exists({str(gate)!r}): time.sleep(0.05)\n"
        f"sys.exit({status})"
    )
    monkeypatch.setattr(refresh_job, "COMMAND", [sys.executable, "-c", script])
    monkeypatch.setattr(refresh_job, "_jobs", {})
    app = read_page("data_health")
    try:
        _buttons(app)[0].click().run()
        assert _buttons(app)[0].disabled
        assert app.code[0].value in ("Starting…", "Fetching")
    finally:
        gate.touch()
    refresh_job.latest(starter_home).process.wait(PATIENCE)
    assert outcome in text_of(app.run())
    assert app.code[0].value == "Fetching"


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
