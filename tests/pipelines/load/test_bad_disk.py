"""On a full or read-only disk, commands read the last warehouse, and say that it is old."""

import errno
import os
import shutil
import subprocess
import sys

import pytest

from tests.support import stated
from warehouse.stores.archive import Log
from warehouse.stores.brief_log import brief_log
from warehouse.stores.ledger import Ledger

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits")
QUERY = ("sql", "SELECT count(*) AS n FROM vendor_quarterly WHERE vendor = 'nokia'", "--format", "csv")
WITH_ROOM = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({0}, {0}))"
# Permissions would not stop root, so each write in the home folder is refused as a mount would refuse it.
READ_ONLY = """
import errno, os, sys

def refuse(event, details):
    writes = event == "os.mkdir" or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR))
    if writes and str(details[0]).startswith(os.environ["FABRICSCOPE_HOME"]):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

sys.addaudithook(refuse)
"""


def run(disk, *arguments):
    """The exit status, and all that was printed."""
    command = [sys.executable, "-BP", "-c", f"{disk}\nfrom pipelines.cli import main; main()", *arguments]
    result = subprocess.run(command, capture_output=True, text=True)
    return result.returncode, result.stderr + result.stdout


@pytest.fixture
def behind(built_home):
    Ledger(built_home).add([stated("nokia", "revenue", "FY2024Q1", 5)], file=None)
    return built_home


@pytest.mark.parametrize("share", [0, 0.9], ids=["no room", "room for most of a warehouse"])
def test_a_full_disk_gives_the_last_figures_and_room_gives_new_ones(behind, cli, share):
    status, printed = run(WITH_ROOM.format(int(share * behind.warehouse.stat().st_size)), *QUERY)
    assert status == 0 and "These figures are old" in printed and printed.endswith("n\n0\n"), printed
    assert cli(*QUERY) == (0, "n\n1\n", "")


@pytest.mark.parametrize(
    ("arguments", "expected"), [(QUERY, 0), (["paid"], 0), (["changes"], 0), (["status", "--check"], 3)]
)
def test_a_read_only_disk_does_too_even_in_format_1(behind, arguments, expected):
    (behind.root / "FORMAT").write_text("1\n")
    shutil.rmtree(behind.root / "locks")
    status, printed = run(READ_ONLY, *arguments)
    assert status == expected and "These figures are old" in printed and "Read-only" in printed, printed


def test_a_build_that_was_asked_for_or_one_with_no_last_warehouse_still_fails(behind):
    assert run(READ_ONLY, "build")[0] == 1
    behind.warehouse.unlink()
    assert run(READ_ONLY, *QUERY) == (1, "Error: Read-only file system\n")


@pytest.mark.parametrize("disk", [READ_ONLY, WITH_ROOM.format(0)], ids=["read-only", "full"])
def test_a_brief_and_a_note_are_printed_and_their_unwritten_files_named(built_home, cli, disk):
    assert cli("build").status == 0
    status, printed = run(disk, "brief")
    assert status == 1 and "| Celestica (provisional) | Ethernet | 1 (tied) |" in printed, printed
    assert "brief-2026-12-25.html and brief-2026-12-25.docx could not be written" in printed
    assert "does not count as told" in printed and "Wrote" not in printed
    status, printed = run(disk, "results", "broadcom")
    assert status == 1 and "# Broadcom: FY2026Q3 results" in printed, printed
    assert "results-broadcom-FY2026Q3.docx could not be written" in printed
    assert not list(built_home.briefs.glob("*")) and not list(brief_log(built_home).read())


@pytest.mark.parametrize("options", [[], ["--since", "2026-12-01"]])
def test_a_brief_of_old_figures_uses_up_no_news_though_there_is_room_for_it(built_home, options):
    Ledger(built_home).add([stated("nvidia", "networking_revenue", "FY2027Q4", 27000)], file=None)
    status, printed = run(WITH_ROOM.format(built_home.warehouse.stat().st_size // 2), "brief", *options)
    assert status == 1 and "## Who is paid, 2026Q3" in printed and "is not saved" in printed, printed
    assert "These figures were built on 2026-12-25 and could not be updated" in printed
    assert not list(built_home.root.glob("briefs*"))


def test_a_brief_that_cannot_be_logged_says_so(built_home, cli, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Log, "append", refuse)
    status, out, err = cli("brief")
    assert status == 1 and out.startswith("# Fabricscope brief")
    assert "briefs.jsonl could not be written" in err and "does not count as told" in err
