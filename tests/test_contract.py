"""What programs outside the project rely on. A release may add to it, and may never take from it."""

import json
import os
import pkgutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from dashboard.navigation import SECTIONS
from pipelines.cli import build_app
from tests.support import require
from warehouse.database.query import query
from warehouse.database.views import load_views
from warehouse.home.settings import Settings

RELEASED = json.loads(Path(__file__).with_name("released.json").read_text())
OLD_CLIENT = Path(sys.prefix) / "duckdb-1.4"
COUNT_ROWS = """
import sys, duckdb
print(duckdb.__version__)
with duckdb.connect(sys.argv[1], read_only=True) as connection:
    for view in sys.argv[2:]:
        print(len(connection.execute(f"FROM {view}").fetchall()))
"""


@pytest.mark.parametrize(("name", "flags"), RELEASED["commands"].items())
def test_a_released_command_keeps_its_flags(name, flags):
    command = get_command(build_app())
    for word in name.split():
        command = command.commands[word]
    assert set(flags.split()) <= {flag for parameter in command.params for flag in parameter.opts}


@pytest.mark.parametrize(("view", "columns"), RELEASED["views"].items(), ids=RELEASED["views"])
def test_a_released_view_keeps_its_columns_in_their_order(starter_warehouse, view, columns):
    present = [row["column_name"] for row in query(starter_warehouse, f"DESCRIBE {view}")]
    assert present[: len(columns.split())] == columns.split()


def test_every_released_page_keeps_its_address():
    assert set(RELEASED["pages"].split()) <= {name for pages in SECTIONS.values() for name, *_ in pages}


def test_every_released_setting_is_still_read():
    assert set(RELEASED["settings"].split()) <= set(Settings.model_fields)


def test_the_flow_that_stored_deployments_name_is_still_there():
    from prefect import Flow

    assert isinstance(pkgutil.resolve_name(RELEASED["python"]), Flow)


def test_a_duckdb_1_4_client_can_query_every_view(starter_warehouse):
    require(OLD_CLIENT.is_dir(), "DuckDB 1.4 is not installed; `make test` installs it")
    views = [view.name for view in load_views()]
    result = subprocess.run(
        [sys.executable, "-c", COUNT_ROWS, starter_warehouse, *views],
        env={**os.environ, "PYTHONPATH": str(OLD_CLIENT)},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    version, *counts = result.stdout.split()
    assert version.startswith("1.4.")
    assert list(map(int, counts)) == [len(query(starter_warehouse, f"FROM {view}")) for view in views]
