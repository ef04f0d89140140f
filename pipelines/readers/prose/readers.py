"""The one interface in front of the readers of prose: a document in, findings out."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from pipelines.readers.documents.article import Article
from pipelines.readers.documents.origin import Origin
from pipelines.readers.documents.sentences import LONGEST, split_sentences
from pipelines.readers.prose.findings import Doubt, Finding, FoundFigure, FoundMilestone
from pipelines.readers.prose.market.statements import read_market
from pipelines.readers.prose.milestones.headlines import (
    NewsItem,
    first_named,
    organisation_names,
    read_milestone,
)
from pipelines.readers.prose.milestones.words import Headlines
from pipelines.readers.prose.syntax.tokens import UnclearError
from pipelines.readers.prose.syntax.vocabulary import ProseWords, market_lexicon
from pipelines.readers.prose.vendor.issuer import Issuer
from pipelines.readers.prose.vendor.manner import is_call
from pipelines.readers.prose.vendor.statements import read_vendor
from pipelines.readers.prose.vendor.tables.reader import read_tables
from warehouse.catalog import Catalog


@dataclass(frozen=True)
class Document:
    """An article, and whose words it is: a research firm's, a vendor's or neither's."""

    article: Article
    origin: Origin
    catalog: Catalog
    vocabulary: ProseWords
    headlines: Headlines
    publisher: str | None
    issuer: Issuer | None
    has_calendar: bool


Reader = Callable[[Document], Iterable[Finding]]


def _market(document: Document) -> Iterator[Finding]:
    if document.publisher:
        yield from read_market(
            document.article, document.publisher, document.catalog, document.vocabulary, document.origin.span
        )


def _tables(document: Document) -> Iterator[Finding]:
    for item in read_tables(document.article, document.issuer) if document.issuer else ():
        if isinstance(item, FoundFigure) and not document.has_calendar:
            undated = item._replace(key=item.key | {"period": None})
            yield undated.doubted("its dates cannot be placed until the vendor's fiscal calendar is known")
        else:
            yield item


def _sentences(document: Document) -> Iterator[Finding]:
    if document.issuer:
        yield from read_vendor(document.article, document.issuer)


def _headlines(document: Document) -> Iterator[Finding]:
    article, origin, catalog = document.article, document.origin, document.catalog
    if document.publisher or not article.title or is_call(article):
        return
    names = organisation_names(catalog, document.headlines)
    vendor = origin.vendor and catalog.label(origin.vendor)
    speaker = origin.organisation or vendor or first_named(f"{article.author}, {article.site}", names)
    lead = next(iter(split_sentences(article.lead or " ".join(article.opening[1:2]))), "")
    item = NewsItem(article.title[:LONGEST], lead[:LONGEST], article.published, speaker)
    try:
        cells = read_milestone(item, document.headlines, names, market_lexicon(catalog, document.vocabulary))
    except UnclearError as error:
        yield Doubt(item.text, str(error))
    else:
        yield from [FoundMilestone(cells, item.text)] if cells else []


READERS: dict[str, Reader] = {
    "market": _market,
    "tables": _tables,
    "sentences": _sentences,
    "headlines": _headlines,
}


def read_with_all(document: Document) -> list[Finding]:
    """Each finding names its reader."""
    return [item._replace(reader=name) for name, reader in READERS.items() for item in reader(document)]
