"""A simulated year of weekly refreshes: the home folder's size, and a rebuild beside week one's.

python -m benchmarks.year CORPUS [WEEKS]

Each week stores what its crawls would, with no network. Only the first week and the last are built.
"""

import shutil
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from itertools import cycle
from pathlib import Path
from statistics import median

import time_machine

from benchmarks.speed import FABRICSCOPE, NVIDIA_FILINGS, run
from tests.filings import archive_corpus
from tests.spiders.invented import feed, page
from tests.support import stated
from warehouse.catalog import load_catalog
from warehouse.catalog.sources import Source, load_sources, subjects
from warehouse.home.folder import Home
from warehouse.stores.archive import Archive, Document
from warehouse.stores.crawl_log import Attempt, attempt_log, log_refresh_start
from warehouse.stores.ledger import Ledger

RELEASES = sorted((Path(__file__).parent / "prose/given/releases").glob("*.html"))
PAGES_A_WEEK = 2
PAGE_BYTES = 100_000
ROUNDS = 5


class World:
    """SEC files and rates are the corpus's, made new by white space at their end. The news is invented."""

    def __init__(self, corpus: Path, home: Home) -> None:
        archive_corpus(home, corpus)
        rates = (corpus / "rates/eurofxref-hist.zip").read_bytes()
        Archive(home).store(rates, kind="rates", source="ecb", url="https://example.com/rates.zip")
        self.home, self.archive, self.catalog = home, Archive(home), load_catalog()
        self.sources = {slug: each for slug, each in load_sources(self.catalog).items() if each.enabled}
        self.real_files = self.archive.documents()
        self.reports = cycle(each for each in self.real_files if each.kind == "filing")
        self.releases = cycle(path.read_bytes() for path in RELEASES)
        markup = max(corpus.glob(f"{NVIDIA_FILINGS}/*/nvda-*.htm"), key=lambda path: path.stat().st_size)
        self.bulk = b"<script>" + markup.read_bytes()[-PAGE_BYTES:] + b"</script></head>"

    def week(self, number: int) -> None:
        log_refresh_start(self.home)
        # The worst case: the rates, and the SEC's two lists for every filer, change every week.
        for document in self.real_files:
            if document.kind != "filing":
                self._store_again(document, number, document.url)
        report = next(self.reports)
        self._store_again(report, number, f"{report.url}?{number}")
        for slug, source in self.sources.items():
            if source.kind == "news":
                self._news(slug, source, number)
            for vendor in subjects(source, self.catalog) * (7 if source.feeds else 1):
                attempt = Attempt(source=slug, vendor=vendor, at=datetime.now(UTC), state="ok", new=1)
                attempt_log(self.home).append(attempt)

    def _store_again(self, document: Document, week: int, url: str) -> None:
        details = document.model_dump(include={"kind", "source", "vendor", "meta"})
        self.archive.store(self.archive.read(document) + b"\n" * week, url=url, **details)

    def _news(self, slug: str, source: Source, week: int) -> None:
        details = {"source": slug, "vendor": source.vendor}
        for number in range(week * PAGES_A_WEEK, (week + 1) * PAGES_A_WEEK):
            urls = [f"https://example.com/{slug}/{number - back}" for back in range(10)]
            has_figures = source.publisher and number % 10 == 0
            text = next(self.releases) if has_figures else page("An invented notice of an event. " * 100)
            content = text.replace(b"</head>", self.bulk) + urls[0].encode()
            self.archive.store(content, kind="article", url=urls[0], **details)
            # Each new page makes a new version of the feed or the page that lists it.
            kind, index = ("feed", feed(*urls)) if source.feeds else ("listing", content + b"\n")
            self.archive.store(index, kind=kind, url=source.addresses[0], **details)


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_blocks for path in folder.rglob("*")) * 512 / 1e6


def rebuild_seconds(home: Home, growth: int) -> float:
    row = stated("nvidia", "networking_revenue", "FY2027Q4", growth, "percent", measure="growth_qoq")
    Ledger(home).add([row], file=None)
    return run(home, FABRICSCOPE, "build").seconds


def simulate(corpus: Path, folder: Path, weeks: int) -> None:
    home, end = Home.open(folder / "year"), datetime.now(UTC)
    with time_machine.travel(end - timedelta(weeks=weeks)):
        world = World(corpus, home)
    for week in range(1, weeks + 1):
        with time_machine.travel(end - timedelta(weeks=weeks - week, hours=1)):
            world.week(week)
        if week == 1:
            run(home, FABRICSCOPE, "build")
            week_one = Home(shutil.copytree(home.root, folder / "week-one"))
    run(home, FABRICSCOPE, "brief")
    for brief in list(home.briefs.iterdir()):
        for week in range(1, weeks):
            shutil.copy(brief, brief.with_stem(f"week-{week}"))

    documents = world.archive.documents()
    fetched = sum(len(world.archive.read(document)) for document in documents) / 1e6
    parts = ", ".join(f"{name} {megabytes(home.root / name):.0f}" for name in ("archive", "cache", "briefs"))
    print(f"{weeks} weeks: {len(documents):,} files, {fetched:,.0f} MB as fetched")
    print(f"Home folder: {megabytes(home.root):.0f} MB ({parts}), without Prefect's (target under 300)")
    rounds = [[rebuild_seconds(each, 10 + turn) for each in (week_one, home)] for turn in range(ROUNDS)]
    first, last = map(median, zip(*rounds, strict=True))
    print(f"Rebuild: week 1 {first:.1f} s, week {weeks} {last:.1f} s, {last / first:.2f}× (target 1.5)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        simulate(Path(sys.argv[1]), Path(scratch), int(sys.argv[2]) if sys.argv[2:] else 52)
