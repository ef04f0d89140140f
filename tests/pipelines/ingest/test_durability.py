"""An import is all or nothing, whoever else is writing and whenever it is killed."""

import signal
import subprocess
import sys

import pytest

from tests.support import FABRICSCOPE
from warehouse.database.query import query
from warehouse.stores.ledger import Ledger

ROWS = 300
KILLED_AT = """
import os, signal, sys
from pipelines.cli import main

calls, step, wanted = 0, sys.argv[1], int(sys.argv[2])
real = getattr(os, step)

def stand_in(*arguments):
    global calls
    calls += 1
    if calls == wanted:
        if step == "fsync" and wanted == 1:
            os.ftruncate(arguments[0], 1000)
        os.kill(os.getpid(), signal.SIGKILL)
    return real(*arguments)

setattr(os, step, stand_in)
main(sys.argv[3:])
"""


def milestones(path, name="Invented"):
    lines = [f"2026-01,Arista,{name} {number},ethernet,shipping,Invented" for number in range(ROWS)]
    path.write_text("\n".join(["date,organisation,product,fabric,stage,source", *lines]))
    return path


@pytest.mark.parametrize(
    ("step", "call", "kept"),
    [("fsync", 1, 0), ("replace", 1, 0), ("fsync", 2, ROWS)],
    ids=["half written", "before the rename", "after the rename"],
)
def test_a_killed_import_leaves_all_or_none_and_the_next_recovers(cli, home, tmp_path, step, call, kept):
    path = milestones(tmp_path / "rows.csv")
    killed = subprocess.run(
        [sys.executable, "-P", "-c", KILLED_AT, step, str(call), "ingest", path], check=False
    )
    assert killed.returncode == -signal.SIGKILL
    assert len(Ledger(home).rows()) == kept
    assert f"{ROWS - kept} new" in cli("ingest", path).err
    assert [path.name for path in home.ledger.iterdir()] == ["000001.jsonl"]


def test_writers_at_once_all_succeed_and_the_same_rows_are_stored_once(home, tmp_path):
    paths = [milestones(tmp_path / f"{name}.csv", name) for name in "aab"]
    writers = [subprocess.Popen([*FABRICSCOPE, "ingest", path]) for path in paths]
    assert [writer.wait(300) for writer in writers] == [0, 0, 0]
    assert sorted((entry.header.file, entry.header.rows) for entry in Ledger(home).entries()) == [
        ("a.csv", ROWS),
        ("b.csv", ROWS),
    ]


def test_deleting_the_warehouse_loses_nothing(cli, home, tmp_path):
    def views():
        assert cli("build").status == 0
        names = query(
            home.warehouse,
            "SELECT view_name FROM duckdb_views() WHERE database_name = 'warehouse' AND NOT "
            "internal AND schema_name = 'main'",
        )
        return {
            row["view_name"]: query(home.warehouse, f"FROM {row['view_name']} ORDER BY ALL") for row in names
        }

    (tmp_path / "figure.csv").write_text(
        "vendor,metric,period,value,source\nnvda,networking,Q4 FY27,$30B,Invented"
    )
    cli("ingest", milestones(tmp_path / "rows.csv"), tmp_path / "figure.csv")
    cli("ledger", "undo", "1.1")
    before = views()
    assert sum(row["source"] == "Invented" for row in before["milestones"]) == ROWS - 1
    home.warehouse.unlink()
    assert views() == before


def test_a_damaged_entry_is_named_and_stops_the_build(cli, home, tmp_path):
    cli("ingest", milestones(tmp_path / "rows.csv"))
    entry = home.ledger / "000001.jsonl"
    entry.write_bytes(entry.read_bytes().replace(b"Invented 7", b"Invented 8"))
    for command in (["build"], ["sql", "select 1"], ["ledger", "list"], ["ingest", tmp_path / "rows.csv"]):
        result = cli(*command)
        assert (result.status, "Ledger entry 1 is damaged" in result.err, str(entry) in result.err) == (
            1,
            True,
            True,
        )
    assert not home.warehouse.exists()
