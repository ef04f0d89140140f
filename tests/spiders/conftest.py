import pytest

from spiders import children, launch
from tests.spiders.forks import CAN_FORK, forked_crawl
from tests.spiders.web import serving


@pytest.fixture
def web():
    with serving() as web:
        yield web


@pytest.fixture(scope="module", autouse=True)
def quick_crawls():
    with pytest.MonkeyPatch.context() as patch:
        if CAN_FORK:
            patch.setattr(launch, "child_process", forked_crawl)
        yield


@pytest.fixture
def real_crawls(monkeypatch):
    """Each crawl is started as the product starts it, and keeps the SEC's pace."""
    monkeypatch.setattr(launch, "child_process", children.child_process)
