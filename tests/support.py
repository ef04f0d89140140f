"""Helpers for every test. All data that they make is invented."""

import json
import os
import shutil
import sys
from contextlib import contextmanager
from datetime import UTC, date, datetime
from pathlib import Path
from typing import NamedTuple

import pytest

from pipelines.cli import main
from warehouse import starter as starter_package
from warehouse.catalog import load_catalog
from warehouse.database.query import connect, fetch
from warehouse.records.entered import VendorFigure
from warehouse.records.provenance import Sourced
from warehouse.starter import starter_rows
from warehouse.stores.inputs import Inputs

FABRICSCOPE = [sys.executable, "-P", "-m", "pipelines"]
"""The command, for a test that needs a process of its own."""
TODAY = date(2026, 12, 25)
SHIPPED = Path(starter_package.__file__).parent


def require(present, reason):
    """Skip without something that the project does not install. In CI that is a failure."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@contextmanager
def starter_data(folder):
    """This process, but not its children, reads the starter data from the folder."""
    starter_rows.cache_clear()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(starter_package, "FOLDER", folder)
        try:
            yield
        finally:
            starter_rows.cache_clear()


def copy_home(original, home):
    shutil.copytree(original.cache, home.cache, dirs_exist_ok=True)
    shutil.copy(original.warehouse, home.warehouse)
    return home


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return json.loads(self.out)


class Cli:
    """Runs the command in this process."""

    def __init__(self, capsys):
        self._capsys = capsys

    def __call__(self, *arguments):
        self._capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Result(stop.value.code or 0, *self._capsys.readouterr())

    def sql(self, query):
        result = self("sql", query, "--format", "json")
        assert result.status == 0, result.err
        return result.rows


def contents(path):
    """Every row of a warehouse file, by table."""
    with connect(path) as connection:
        names = [row["table_name"] for row in fetch(connection, "FROM duckdb_tables()")]
        return {name: fetch(connection, f"FROM raw.{name}") for name in names}


def sourced(record, origin="user", **details):
    return Sourced(record, origin, datetime(2026, 12, 25, 12, tzinfo=UTC), **details)


def stated(vendor, metric, period, value, unit="usd_million", **columns):
    row = {"vendor": vendor, "metric": metric, "period": period, "value": value, "unit": unit}
    return VendorFigure.model_validate({**row, "source": "Invented example", **columns})


def inputs_of(*rows, starter=False, catalog=None, today=TODAY):
    """Inputs from records or held rows. A bare record counts as the user's."""
    history = [
        row if isinstance(row, Sourced) else sourced(row, ledger_id=f"1.{number}")
        for number, row in enumerate(rows, 1)
    ]
    return Inputs(catalog or load_catalog(), today, (*(starter_rows() if starter else ()), *history))
