"""The SEC's list of tickers, fetched on demand with the same manners as a refresh."""

from spiders.edgar import TICKERS_URL
from spiders.job import Job
from spiders.launch import crawl
from warehouse.catalog.sources import SEC, Source
from warehouse.errors import FabricscopeError
from warehouse.home.folder import Home
from warehouse.home.settings import Settings
from warehouse.stores.archive import Archive


def fetch_ticker_file(home: Home, settings: Settings) -> bytes:
    """Today's `company_tickers.json`, which is also kept in the archive."""
    source = Source(name="SEC tickers", kind="sec")
    (attempt,) = crawl(Job(root=home.root, settings=settings, slug=SEC, source=source, spider="tickers"))
    if attempt.problems:
        raise FabricscopeError(f"The SEC's list of tickers could not be fetched. {attempt.problems[0]}")
    archive = Archive(home)
    return archive.read([document for document in archive.documents() if document.url == TICKERS_URL][-1])
