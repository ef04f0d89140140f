"""Read the starter data, the archive and the ledger into a build's inputs."""

from dataclasses import replace
from datetime import date

from pipelines.load.filings import read_filings
from pipelines.load.publications import read_publications
from pipelines.load.series import read_series
from warehouse.catalog import load_catalog
from warehouse.home.cache import Cache
from warehouse.home.folder import Home
from warehouse.settle.giving_way import documents_under_own_slugs, fitting_rows, under_own_slugs
from warehouse.settle.limits import within_limits
from warehouse.starter import reused_starter_rows
from warehouse.starter.editions import earlier_editions
from warehouse.stores.archive import Archive
from warehouse.stores.brief_log import earlier_briefs
from warehouse.stores.crawl_log import attempt_rows, refresh_times
from warehouse.stores.inputs import Inputs, Notice
from warehouse.stores.ledger import Ledger
from warehouse.stores.saved_filings import standing_documents


def gather(home: Home, *, starter: bool = True, today: date | None = None) -> Inputs:
    catalog = load_catalog(home)
    ledger = Ledger(home)
    entries = ledger.entries()
    entered = under_own_slugs(catalog, ledger.history(entries))
    archive, cache = Archive(home), Cache(home.cache)
    documents = documents_under_own_slugs(
        catalog, standing_documents(archive.documents(), entries, home.as_of)
    )
    shipped, unfit = fitting_rows(catalog, reused_starter_rows(cache) if starter else (), entered)
    filed, notices = read_filings(home, catalog, documents, shipped, cache)
    series, unread = read_series(archive, catalog, documents, cache)
    notices += unread
    notices += [
        Notice(
            "archive",
            None,
            f"line {number} of {archive.index.path.name} is damaged, so its document is left out",
        )
        for number in archive.index.damaged_lines
    ]
    today = today or date.today()
    briefs, damaged = earlier_briefs(home, today)
    inputs = Inputs(
        catalog,
        today,
        (*shipped, *filed, *series, *entered, *attempt_rows(home)),
        documents,
        (*notices, *unfit, *damaged),
        refreshes=refresh_times(home),
        briefs=briefs,
        editions=earlier_editions(home) if starter else (),
        upgraded_at=home.upgraded_at,
        cache=cache,
    )
    inputs = within_limits(inputs)
    # Prose is read last: its periods need the fiscal calendars, which are learnt from the filings.
    published, more_notices = read_publications(home, inputs)
    inputs = replace(inputs.with_rows(published), notices=(*inputs.notices, *more_notices))
    return inputs.published_by(home.as_of) if home.as_of else inputs
