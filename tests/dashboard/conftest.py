import pytest
from streamlit import config
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from tests.dashboard.support import APP, PATIENCE, serving

BROWSER_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(autouse=True)
def bind():
    """Pages run as if served on loopback. `bind("0.0.0.0")` makes the dashboard a shared one."""
    config.set_option("server.address", "127.0.0.1")
    yield lambda address: config.set_option("server.address", address)
    config.set_option("server.address", None)


@pytest.fixture
def open_page(built_home):
    """`open_page("vendors", vendor="arista")` runs a page on the test's own `home`, and gives its AppTest."""

    def run(name, *, user=None, **selection):
        app = AppTest.from_file(APP, default_timeout=PATIENCE)
        # `switch_page` would need a run of the front page first.
        app._page_hash = calc_hash("front" if name == "who_gets_paid" else name)
        # An empty one, or each AppTest scans every installed package for components.
        app._bidi_component_manager = BidiComponentManager()
        app.query_params.update(selection)
        app.user = user or {}
        app.run()
        assert not app.exception, app.exception[0].value
        return app

    return run


@pytest.fixture
def read_page(open_page, starter_home, monkeypatch):
    """As `open_page`, on the shared starter home, whose queries are remembered. It must not write."""
    monkeypatch.setenv("FABRICSCOPE_HOME", str(starter_home.root))
    return open_page


@pytest.fixture(scope="session")
def server(starter_home, chromium):
    """The address of a real server on the starter home. To write, start your own with `serving(home)`."""
    with serving(starter_home) as address:
        yield address


@pytest.fixture(scope="module")
def browser(chromium):
    # Not for the whole session: Playwright keeps an event loop running, which other tests trip over.
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=BROWSER_FLAGS)
        yield launched
        launched.close()


@pytest.fixture(scope="module")
def profile(browser):
    """Shared by a file's tests, so that Streamlit's scripts are fetched once."""
    context = browser.new_context(viewport={"width": 1440, "height": 1000})
    context.set_default_timeout(PATIENCE * 1000)
    yield context
    context.close()


@pytest.fixture
def page(profile):
    """A new browser tab: `text = visit(page, f"{server}/vendors?vendor=arista")`."""
    yield profile.new_page()
    for tab in profile.pages:
        tab.close()
