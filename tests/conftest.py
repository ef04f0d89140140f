"""Every test runs on the frozen starter data, at noon on `TODAY`, and so does each process that it starts."""

import os
import shutil
import sys
import time
from datetime import datetime
from pathlib import Path

import pytest
from filelock import FileLock

from pipelines.load.rebuild import ensure_warehouse
from tests.frozen import sitecustomize as frozen
from tests.support import SHIPPED, TODAY, Cli, copy_home, require, starter_data
from warehouse import starter
from warehouse.home.folder import Home

os.environ.update(DO_NOT_TRACK="1", PREFECT_SERVER_ANALYTICS_ENABLED="false")
for name in [name for name in os.environ if name.startswith("FABRICSCOPE_") or name == "PREFECT_API_URL"]:
    del os.environ[name]

# Or each of some hundred child processes compiles the sources again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

NOON = datetime(TODAY.year, TODAY.month, TODAY.day, 12)
os.environ.setdefault(frozen.CLOCK_OFFSET, str(NOON.timestamp() - time.time()))
frozen.set_clock()
starter.FOLDER = frozen.STARTER

SLOWEST = ("test_prefect.py", "test_browser_safety.py", "test_browser.py", "test_crashes.py", "test_docs.py")


def pytest_addoption(parser):
    parser.addoption("--rewrite-examples", action="store_true", help="Write commands' output into the docs.")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, because many tests wait for a server or keep a pace."""
    return min((os.cpu_count() or 1) + 1, 8)


def pytest_collection_modifyitems(items):
    """The slowest files start first, so that no worker is left to finish one alone."""
    items.sort(key=lambda item: item.path.name not in SLOWEST)


@pytest.fixture(scope="session", autouse=True)
def frozen_children():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(frozen.__file__).parent), prepend=os.pathsep)
        yield


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A new home folder for each test, so that none can touch the user's own."""
    monkeypatch.setenv("FABRICSCOPE_HOME", str(tmp_path / "home"))
    return Home.open()


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """Streamlit leaves the last script that it ran as `__main__`, and a forked crawl would run it again."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture
def cli(capsys):
    return Cli(capsys)


def _built_once(tmp_path_factory, name):
    folder = tmp_path_factory.getbasetemp()
    folder = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
    with FileLock(folder / f"{name}.lock"):
        home = Home.open(folder / name)
        ensure_warehouse(home)
    return home


@pytest.fixture(scope="session")
def starter_home(tmp_path_factory):
    """A home with the frozen starter data alone, built once for all workers. Never write to it."""
    return _built_once(tmp_path_factory, "starter-home")


@pytest.fixture(scope="session")
def shipped_home(tmp_path_factory):
    """The same with the starter data that ships."""
    with starter_data(SHIPPED):
        return _built_once(tmp_path_factory, "shipped-home")


@pytest.fixture(scope="session")
def starter_warehouse(starter_home):
    return starter_home.warehouse


@pytest.fixture
def built_home(home, starter_home):
    """The test's own `home`, with a copy of the starter home's warehouse and cache."""
    return copy_home(starter_home, home)


@pytest.fixture
def read(cli, starter_home, monkeypatch):
    """As `cli`, on the shared starter home. For tests that write nothing."""
    monkeypatch.setenv("FABRICSCOPE_HOME", str(starter_home.root))
    return cli


@pytest.fixture
def shipped_data():
    """This process reads the starter data that ships. Test it for invariants, never for amounts."""
    with starter_data(SHIPPED):
        yield


@pytest.fixture(scope="session")
def corpus():
    """Real third-party files, which are not part of the project."""
    folder = Path(os.environ.get("CORPUS_DIR") or Path(__file__).parents[2] / "shared" / "corpus")
    require(folder.is_dir(), "the corpus of real files is absent; set CORPUS_DIR")
    return folder


@pytest.fixture(scope="session")
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    require(path, "chromium is not on PATH")
    return path
