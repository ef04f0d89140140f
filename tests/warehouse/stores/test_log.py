"""The append-only logs, as an editor or a crash may leave them."""

from codecs import BOM_UTF8

import pytest

from warehouse.stores.archive import Archive
from warehouse.stores.crawl_log import log_refresh_start, refresh_times


def store(home, *names):
    for name in names:
        Archive(home).store(name.encode(), kind="article", source="manual", name=name)
    return Archive(home).index.path


def read(home):
    archive = Archive(home)
    return [document.name for document in archive.documents()], archive.index.damaged_lines


@pytest.mark.parametrize("names", [["one"], ["one", "twö"]])
@pytest.mark.parametrize(
    "save",
    [
        bytes.rstrip,
        lambda text: BOM_UTF8 + text.rstrip().replace(b"\n", b"\r\n"),
        lambda text: text[:-1] + b"\r",
    ],
    ids=["plain", "Notepad", "half a CRLF"],
)
def test_a_log_that_lost_its_final_newline_loses_no_record(home, names, save):
    path = store(home, *names)
    path.write_bytes(save(path.read_bytes()))
    assert read(home) == (names, [])
    store(home, "next")
    assert read(home) == ([*names, "next"], [])


def test_a_last_line_torn_at_any_byte_costs_only_itself(home):
    path = store(home, "one", "twö")
    whole = path.read_bytes()
    for length in range(whole.index(b"\n") + 1, len(whole) - 1):
        path.write_bytes(whole[:length])
        assert read(home) == (["one"], [])
        store(home, "next")
        assert read(home) == (["one", "next"], [])


def test_a_whole_but_unusable_last_line_is_kept_and_named(home):
    path = store(home, "one")
    path.write_bytes(path.read_bytes() + b'{"name": "edited"}')
    assert read(home) == (["one"], [2])
    store(home, "next")
    assert read(home) == (["one", "next"], [2]) and b"edited" in path.read_bytes()


def test_the_log_of_refreshes_is_as_safe(home):
    log_refresh_start(home)
    path = home.archive / "refreshes.jsonl"
    path.write_bytes(path.read_bytes().rstrip())
    log_refresh_start(home)
    assert len(refresh_times(home)) == 2
