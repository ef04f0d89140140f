import pytest

from tests.spiders.conftest import quick_crawls, real_crawls  # noqa: F401
from tests.spiders.invented import FEED, add_filer
from tests.spiders.web import serving
from tests.support import starter_data
from warehouse import starter
from warehouse.catalog import load_catalog
from warehouse.catalog.sources import load_sources


@pytest.fixture(scope="module", autouse=True)
def no_starter_rows(tmp_path_factory):
    """These tests build often and look only at rows of their own, so the starter files keep just a header."""
    folder = tmp_path_factory.mktemp("no-starter")
    for path in starter.FOLDER.glob("*.csv"):
        (folder / path.name).write_bytes(path.read_bytes().partition(b"\n")[0] + b"\n")
    with starter_data(folder):
        yield


@pytest.fixture
def web(home, monkeypatch):
    """A mirror that the home folder is set to use, with an invented filer `acme` and a feed `news` on it."""
    switched_off = "".join(
        f"sources.{slug}.enabled = false\n" for slug in load_sources(load_catalog()) if slug != "sec"
    )
    home.catalog.mkdir()
    (home.catalog / "own.toml").write_text(
        f"{switched_off}"
        f'sources.news = {{ name = "Invented news", publisher = "delloro", feeds = ["{FEED}"] }}\n'
        'vendors.acme = { name = "Acme", cik = 1, calendar = { year_end_month = 12 } }\n'
    )
    with serving() as web:
        add_filer(web, 1)
        for name, value in web.environment.items():
            monkeypatch.setenv(name, value)
        yield web
