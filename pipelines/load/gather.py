"""Read the starter data, the archive and the ledger into a build's inputs."""

from dataclasses import replace
from datetime import date

from pipelines.load.filings import read_filings
from pipelines.load.publications import read_publications
from warehouse.catalog import load_catalog
from warehouse.home.cache import Cache
from warehouse.home.folder import Home
from warehouse.starter import starter_rows
from warehouse.stores.archive import Archive
from warehouse.stores.crawl_log import attempt_rows, refresh_times
from warehouse.stores.inputs import Inputs, Notice
from warehouse.stores.ledger import Ledger


def gather(home: Home, *, starter: bool = True, today: date | None = None) -> Inputs:
    catalog = load_catalog(home)
    entered = Ledger(home).history()
    archive, cache = Archive(home), Cache(home.cache)
    documents = tuple(archive.documents())
    shipped = starter_rows() if starter else ()
    filed, notices = read_filings(home, catalog, documents, shipped, cache)
    notices += [
        Notice(
            "archive",
            None,
            f"line {number} of {archive.index.path.name} is damaged, so its document is left out",
        )
        for number in archive.index.damaged_lines
    ]
    inputs = Inputs(
        catalog,
        today or date.today(),
        (*shipped, *filed, *entered, *attempt_rows(home)),
        documents,
        refreshes=refresh_times(home),
        cache=cache,
    )
    # Prose is read last: its periods need the fiscal calendars, which are learnt from the filings.
    published, more_notices = read_publications(home, inputs)
    return replace(inputs.with_rows(published), notices=(*notices, *more_notices))
