"""A kill or a full disk in a refresh: the last warehouse stands, the ledger is whole, the next run mends."""

import os
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from spiders import edgar
from spiders.launch import stop_crawls
from tests.pipelines.flows.support import acme_revenue, refresh, run_steps
from tests.spiders.forks import fork
from tests.spiders.invented import add_filer, filed, report
from tests.spiders.web import hang, wait_for
from warehouse import starter
from warehouse.errors import FabricscopeError
from warehouse.home.folder import Home
from warehouse.stores.archive import Archive
from warehouse.stores.ledger import Ledger

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")
ROW = "vendor,metric,period,value,unit,source\nacme,revenue,FY2025Q{},{},usd_million,Invented\n"
BEFORE = {"2025Q2": 120e6}


def killed(step):
    """Dies just before the nth step that makes a write last: a later run can tell no others apart."""
    steps = count(1)

    def die_at_step(event, _):
        if event in ("os.rename", "os.link") and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(die_at_step)
    run_steps(Home.open())


def with_no_room(room):
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    try:
        refresh(Home.open(), vendors=["acme"])
    except (FabricscopeError, OSError) as error:
        sys.exit(f"Error: {error}")


def with_starter(folder, function, argument):
    starter.FOLDER = folder
    function(argument)


def run(function, home, argument):
    reading, writing = os.pipe()
    variables = {"FABRICSCOPE_HOME": str(home.root), "PYTHONDONTWRITEBYTECODE": "1"}
    with patch.dict(os.environ, variables), os.fdopen(writing, "wb") as pipe:
        process = fork(with_starter, starter.FOLDER, function, argument, stderr=pipe)
    with os.fdopen(reading) as pipe:
        stderr = pipe.read()
    process.join()
    return SimpleNamespace(returncode=process.exitcode, stderr=stderr)


@pytest.fixture
def lived_in(home, web):
    """A home with one entry and a warehouse, and a second entry waiting in the inbox."""
    (home.inbox / "first.csv").write_text(ROW.format(2, 120))
    run_steps(home)
    (home.inbox / "second.csv").write_text(ROW.format(3, 150))
    return home


def test_a_kill_at_each_write_loses_nothing_and_enters_nothing_twice(lived_in, tmp_path):
    after, seen = BEFORE | {"2025Q3": 150e6}, []
    for step in count(1):
        home = Home(shutil.copytree(lived_in.root, tmp_path / f"killed-{step}"))
        result = run(killed, home, step)
        if result.returncode != -signal.SIGKILL:
            break
        seen.append(acme_revenue(home))
        assert len(Ledger(home).history()) in (1, 2)
        assert run_steps(home).exit_status == 0
        assert (acme_revenue(home), len(Ledger(home).history())) == (after, 2)
    assert result.returncode == 0, result.stderr
    assert BEFORE in seen and after in seen and all(state in (BEFORE, after) for state in seen)


@pytest.mark.parametrize(
    ("room", "words"),
    [
        (60, "File too large"),
        (5_000, "The archive could not be written"),
        (50_000, "the last warehouse stands"),
    ],
    ids=["in a log", "in the crawl", "in the build"],
)
def test_a_full_disk_fails_the_run_and_the_next_one_recovers(lived_in, web, room, words):
    add_filer(web, 1, (1, "10-Q"))
    # The archive compresses, so the filing is padded with what cannot be compressed.
    web[filed(1)] = report().replace(b"<body>", b"<body>" + os.urandom(10_000).hex().encode())
    result = run(with_no_room, lived_in, room)
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert words in result.stderr
    assert acme_revenue(lived_in) == BEFORE
    assert not list(lived_in.root.rglob("*.partial"))
    assert refresh(lived_in, vendors=["acme"]).exit_status == 0
    assert acme_revenue(lived_in) == BEFORE | {"2025Q1": 100e6, "2025Q3": 150e6}
    archive = Archive(lived_in)
    assert [archive.is_intact(document) for document in archive.documents()] == [True] * 3
    assert len(Ledger(lived_in).history()) == 2


@pytest.mark.usefixtures("real_crawls")
def test_a_crawl_that_dies_is_a_failed_source_and_what_it_stored_is_published(home, web):
    web[edgar.filing_list_url(1)] = hang
    with ThreadPoolExecutor() as pool:
        running = pool.submit(refresh, home, vendors=["acme"])
        wait_for(lambda: edgar.filing_list_url(1) in web.urls, "the crawl")
        stop_crawls()
    assert running.result().problems == ("sec acme: the crawl stopped early: it was interrupted",)
    assert acme_revenue(home) == {"2025Q1": 100e6}
