"""Which crawls a refresh runs, from the catalog and the user's choice of sources and vendors."""

from collections.abc import Sequence

from pipelines.readers.tables.names import resolve_vendor
from spiders.job import Job, require_crawl_settings
from warehouse.catalog import Catalog, load_catalog
from warehouse.catalog.sources import Source, load_sources, subjects
from warehouse.errors import InputError
from warehouse.home.folder import Home
from warehouse.home.settings import load_settings


def plan_crawls(home: Home, sources: Sequence[str] = (), vendors: Sequence[str] = ()) -> list[Job] | None:
    """None if no contact is set and nothing was named, so that the rest of a refresh can go on."""
    settings, catalog = load_settings(home), load_catalog(home)
    chosen = _chosen_sources(home, load_sources(catalog), sources)
    wanted = {resolve_vendor(catalog, name) for name in vendors}
    if not (sources or vendors or (settings.contact or "").strip()):
        return None
    require_crawl_settings(home, settings)
    jobs = [
        Job(
            root=home.root,
            settings=settings,
            slug=slug,
            source=source,
            vendors=tuple(covered),
            ciks={vendor: catalog.vendors[vendor].ciks for vendor in covered if vendor},
            facts_only=tuple(vendor for vendor in catalog.vendors if vendor not in catalog.sellers),
            forms=catalog.xbrl.forms,
        )
        for slug, source in chosen.items()
        if (covered := [vendor for vendor in subjects(source, catalog) if not wanted or vendor in wanted])
    ]
    _require_coverage(catalog, jobs, wanted, list(chosen) if sources else [])
    return jobs


def plan_poll(home: Home) -> list[Job]:
    """The sources with a feed, which may hold only its last ten items."""
    return [job for job in plan_crawls(home) or () if job.source.feeds]


def _chosen_sources(home: Home, known: dict[str, Source], names: Sequence[str]) -> dict[str, Source]:
    if not names:
        return {slug: source for slug, source in known.items() if source.enabled}
    slugs = [name if name in known else name.lower() for name in names]
    for slug in slugs:
        if slug not in known:
            raise InputError(f"No source is called {slug!r}. There are: {', '.join(known)}.")
        if not known[slug].enabled:
            raise InputError(
                f"The source {slug} is switched off. {known[slug].reason or ''}".strip()
                + f" To use it, put enabled = true under [sources.{slug}] in {home.catalog / 'sources.toml'}."
            )
    return {slug: known[slug] for slug in slugs}


def _require_coverage(catalog: Catalog, jobs: list[Job], vendors: set[str], named_sources: list[str]) -> None:
    if uncovered := sorted(vendors - {vendor for job in jobs for vendor in job.vendors}):
        where = f"in {', '.join(named_sources)}" if named_sources else "to crawl: it has no CIK and no feed"
        raise InputError(f"There is nothing of {catalog.label(uncovered[0])} {where}.")
    if idle := [slug for slug in named_sources if all(job.slug != slug for job in jobs)]:
        raise InputError(f"The source {idle[0]} covers none of the vendors that you named.")
