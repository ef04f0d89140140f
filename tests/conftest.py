import os
import shutil
from pathlib import Path

import pytest

from pipelines.load.rebuild import build_file
from tests.support import Cli, require
from warehouse.home.folder import Home

os.environ.update(DO_NOT_TRACK="1", PREFECT_SERVER_ANALYTICS_ENABLED="false")
for name in [name for name in os.environ if name.startswith("FABRICSCOPE_") or name == "PREFECT_API_URL"]:
    del os.environ[name]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A new home folder for each test, so that none can touch the user's own."""
    monkeypatch.setenv("FABRICSCOPE_HOME", str(tmp_path / "home"))
    return Home.open()


@pytest.fixture
def cli(capsys):
    return Cli(capsys)


@pytest.fixture(scope="session")
def starter_warehouse(tmp_path_factory):
    """The path of a warehouse built from the starter data alone. Read-only."""
    home = Home.open(tmp_path_factory.mktemp("starter"))
    build_file(home, home.warehouse)
    return home.warehouse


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
