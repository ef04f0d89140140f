import pytest

from tests.support import stated
from warehouse.stores.ledger import Ledger


@pytest.fixture
def ledger(home):
    """Two imports, and an undo of a row of each."""
    ledger = Ledger(home)
    for year, file in ((2023, "a.csv"), (2024, "b.csv")):
        rows = [stated("nokia", "revenue", f"FY{year}Q{quarter}", 500 + quarter) for quarter in (1, 2)]
        ledger.add(rows, file=file, who="ann")
    ledger.undo(["1.2", "2.2"])
    return ledger


def in_force(ledger):
    return [row.ledger_id for row in ledger.rows()]


def test_a_damaged_entry_is_kept_its_loss_is_told_and_work_goes_on(built_home, ledger, cli):
    path = built_home.ledger / "000001.jsonl"
    whole = path.read_bytes()
    path.write_bytes(whole[:-40])
    stopped = cli("build")
    assert stopped.status == 1 and "fabricscope ledger set-aside 1" in stopped.err

    result = cli("ledger", "set-aside", 1)
    assert result.status == 0
    assert "Lost: 2 rows that ann entered on 2026-12-25 from a.csv." in result.err
    assert "FY2023Q1: $501" in result.err
    assert (built_home.ledger / "set-aside" / "000001-1.jsonl").read_bytes() == whole[:-40]
    assert cli.sql("SELECT value FROM vendor_quarterly WHERE vendor = 'nokia'") == [{"value": 501e6}]
    assert cli("ledger", "list", "--format", "json").rows[0]["what"] == "Damaged, and set aside"
    assert ledger.add([stated("nokia", "revenue", "FY2025Q1", 7)], file=None).id == 4

    path.write_bytes(whole)
    assert in_force(ledger) == ["1.1", "2.1", "4.1"]


def test_a_lost_undo_says_which_rows_count_again(home, ledger, cli):
    path = home.ledger / "000003.jsonl"
    path.write_bytes(path.read_bytes() + b"stray\n")
    assert "fabricscope ledger undo 1.2 2.2" in cli("ledger", "set-aside", 3).err
    assert in_force(ledger) == ["1.1", "1.2", "2.1", "2.2"]


def test_each_of_several_entries_can_be_set_aside_whether_missing_or_past_reading(home, ledger, cli):
    (home.ledger / "000001.jsonl").unlink()
    assert "was missing" in cli("ledger", "set-aside", 1).err
    for content in (b"\xff\x00", b"[1]\n"):
        (home.ledger / "000002.jsonl").write_bytes(content)
        assert "cannot be told in full" in cli("ledger", "set-aside", 2).err
    assert {path.read_bytes() for path in (home.ledger / "set-aside").iterdir()} == {b"\xff\x00", b"[1]\n"}
    assert in_force(ledger) == []


@pytest.mark.parametrize(("number", "words"), [(1, "not damaged"), (4, "no entry 4"), (0, "no entry 0")])
def test_a_whole_or_unknown_entry_is_refused(ledger, cli, number, words):
    result = cli("ledger", "set-aside", number)
    assert (result.status, words in result.err, in_force(ledger)) == (2, True, ["1.1", "2.1"])
