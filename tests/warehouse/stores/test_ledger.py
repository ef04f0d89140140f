import errno
import json
import os

import pytest

from tests.support import stated
from warehouse.errors import FabricscopeError
from warehouse.records.kinds import TABLE_KINDS
from warehouse.starter import starter_rows
from warehouse.stores.ledger import Ledger


@pytest.fixture
def ledger(home):
    """Two rows, and an undo of the second."""
    ledger = Ledger(home)
    ledger.add(
        [stated("arista", "revenue", "FY2026Q1", value) for value in ("4.70", "5")], file="a.csv", who="me"
    )
    ledger.undo(["1.2"])
    return ledger


def test_every_kind_comes_back_to_its_last_digit(home):
    records = [row.record for row in starter_rows() if row.record.kind in TABLE_KINDS]
    Ledger(home).add(records, file=None)
    assert [row.record.model_dump_json() for row in Ledger(home).rows()] == [
        row.model_dump_json() for row in records
    ]


def test_an_entry_is_plain_text_that_says_who_when_and_from_where(home, ledger):
    header, row, _ = map(json.loads, (home.ledger / "000001.jsonl").read_text().splitlines())
    assert header.items() >= {"format": 2, "id": 1, "who": "me", "file": "a.csv", "rows": 2}.items()
    assert (row["kind"], row["record"]["value"]) == ("vendor_figure", "4.70")
    assert [(row.ledger_id, row.retracted_at is None) for row in ledger.history()] == [
        ("1.1", True),
        ("1.2", False),
    ]


def test_windows_line_ends_are_no_damage(home, ledger):
    for path in home.ledger.iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert len(ledger.rows()) == 1


@pytest.mark.parametrize("number", [1, 2])
def test_any_changed_byte_or_cut_is_noticed(home, ledger, number):
    path = home.ledger / f"00000{number}.jsonl"
    whole = path.read_bytes()
    for at in range(len(whole) - 1):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(FabricscopeError, match=path.name):
                ledger.rows()


def test_a_missing_entry_or_a_stray_one_is_never_passed_over(home, ledger):
    stray = (home.ledger / "000001.jsonl").rename(home.ledger / "000001 (conflicted copy).jsonl")
    with pytest.raises(FabricscopeError, match="conflicted copy"):
        ledger.rows()
    stray.unlink()
    with pytest.raises(FabricscopeError, match=r"entry 1 is damaged.*missing"):
        ledger.rows()


def test_an_entry_of_a_newer_format_is_refused_and_is_not_taken_for_damage(ledger, monkeypatch):
    monkeypatch.setattr("warehouse.stores.ledger.FORMAT_VERSION", 1)
    for action in (ledger.rows, lambda: ledger.set_aside(1)):
        with pytest.raises(FabricscopeError, match="newer Fabricscope"):
            action()


def test_a_full_disk_leaves_the_ledger_as_it_was(home, ledger, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        ledger.undo(["1"])
    assert (len(ledger.rows()), len(list(home.ledger.iterdir()))) == (1, 2)
