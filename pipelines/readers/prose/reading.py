"""A whole document to proposals: choose the readers that fit each of its articles, and make the records."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from urllib.parse import urlsplit

from pydantic import ValidationError

from pipelines.readers.documents.article import Article
from pipelines.readers.documents.dates import has_dateline, parse_date
from pipelines.readers.documents.formats import sniff
from pipelines.readers.documents.origin import Origin
from pipelines.readers.documents.pages import read_page
from pipelines.readers.documents.plain import read_pdf, read_text
from pipelines.readers.documents.sentences import LONGEST, split_sentences
from pipelines.readers.encoding import decode
from pipelines.readers.prose.findings import Doubt, FoundFigure
from pipelines.readers.prose.market.statements import read_market
from pipelines.readers.prose.milestones.headlines import (
    Headlines,
    NewsItem,
    first_named,
    organisation_names,
    read_milestone,
)
from pipelines.readers.prose.repeats import without_repeats
from pipelines.readers.prose.syntax.tokens import UnclearError
from pipelines.readers.prose.syntax.vocabulary import ProseWords, market_lexicon
from pipelines.readers.prose.vendor.issuer import read_issuer
from pipelines.readers.prose.vendor.release_tables import read_tables
from pipelines.readers.prose.vendor.statements import read_vendor
from warehouse.catalog import Catalog
from warehouse.errors import InputError, describe_errors
from warehouse.records.entered import MarketFigure, Milestone, VendorFigure
from warehouse.records.fields import name_key
from warehouse.records.fiscal import FiscalCalendar, calendar_unknown
from warehouse.records.proposals import (
    DocumentWarning,
    KeyLine,
    Proposal,
    ProposedRecord,
    UnreadSentence,
    propose,
)
from warehouse.settle.describe import describe

_TICKER = re.compile(r"\((?:NASDAQ|Nasdaq|NYSE|TSX)[\w ,/]{0,25}: ?([A-Z]{1,5})\b")
_TITLE_LENGTH = 160

_Row = tuple[type[ProposedRecord], dict[str, object], str] | Doubt
"""A model, its cells and their sentence; or a sentence that gave none."""


@dataclass
class ProseReading:
    proposals: list[Proposal] = field(default_factory=list)
    unread: list[UnreadSentence] = field(default_factory=list)
    key_lines: list[KeyLine] = field(default_factory=list)
    warnings: list[DocumentWarning] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)
    """The vendors and publishers whose words they were taken to be."""


def read_document(
    content: bytes, origin: Origin, catalog: Catalog, calendars: Mapping[str, FiscalCalendar]
) -> ProseReading:
    reading, reader = ProseReading(), _ArticleReader(origin, catalog, calendars)
    for article in articles_in(content):
        reader.read(article, reading)
    return reading


def articles_in(content: bytes) -> list[Article]:
    file_format = sniff(content)
    if file_format == "feed":
        from pipelines.readers.documents.feeds import read_feed

        return read_feed(content)
    if file_format == "pdf":
        return [read_pdf(content)]
    return [(read_page if file_format == "markup" else read_text)(decode(content)[0])]


@dataclass
class _ArticleReader:
    origin: Origin
    catalog: Catalog
    calendars: Mapping[str, FiscalCalendar]

    @cached_property
    def vocabulary(self) -> ProseWords:
        return self.catalog.section("prose", ProseWords)

    @cached_property
    def headlines(self) -> Headlines:
        return self.catalog.section("headlines", Headlines)

    def read(self, article: Article, reading: ProseReading) -> None:
        origin = self.origin
        article = replace(
            article,
            url=article.url if origin.is_feed or not origin.url else origin.url,
            title=article.title or origin.title or "",
            published=article.dateline or article.published or parse_date(origin.published_on or ""),
        )
        publisher = self._publisher(article)
        vendor = None if publisher else origin.vendor or self._vendor(article)
        speaker = publisher or vendor
        columns = self._source_columns(article, speaker)
        rows: list[_Row] = []
        if publisher:
            items = read_market(article, publisher, self.catalog, self.vocabulary, origin.span)
            rows += self._rows(MarketFigure, {"publisher": publisher}, items)
        if vendor:
            rows += self._rows(VendorFigure, {"vendor": vendor}, self._vendor_items(article, vendor))
        if not publisher and article.title:
            rows += self._milestone(article)
        reading.speakers += [speaker] if speaker else []
        self._collect(rows, columns, article, reading)

    def _collect(
        self,
        rows: list[_Row],
        columns: dict[str, object],
        article: Article,
        reading: ProseReading,
    ) -> None:
        place = article.url or self.origin.url or self.origin.name
        doubts = {row.sentence: row.reason for row in rows if isinstance(row, Doubt)}
        for model, cells, sentence in (row for row in rows if not isinstance(row, Doubt)):
            try:
                record = model.from_cells(columns | cells)
                reading.proposals.append(propose(record, describe(self.catalog, record), sentence, place))
            except ValidationError as error:
                doubts[sentence] = describe_errors(error)
        reading.unread += [
            UnreadSentence.from_cells(
                {**columns, "evidence": None, "sentence": sentence, "reason": reason, "place": place}
            )
            for sentence, reason in doubts.items()
        ]

    def _rows(
        self, model: type[ProposedRecord], own: dict[str, object], items: Iterable[FoundFigure | Doubt]
    ) -> Iterator[_Row]:
        for item in without_repeats(items, self.catalog.hedges):
            if isinstance(item, Doubt):
                yield item
                continue
            value, unit, qualifier, high = item.quantity
            stated = {
                "qualifier": qualifier,
                "value": value,
                "value_high": high,
                "unit": unit,
                "note": item.note,
            }
            yield model, {**own, **item.key, **stated}, item.sentence

    def _vendor_items(self, article: Article, vendor: str) -> Iterator[FoundFigure | Doubt]:
        calendar = self.calendars.get(vendor)
        period = self.origin.span
        if period and str(self.origin.period).startswith("CY"):
            if calendar is None:
                raise InputError(calendar_unknown(self.catalog.label(vendor)))
            period = period.shifted(calendar.to_fiscal(0))
        if calendar is None:
            # With no calendar, named quarters still hold; only dates cannot be placed.
            article = replace(article, published=None, grids=[])
        issuer = read_issuer(
            article, vendor, calendar or FiscalCalendar(), period, self.catalog, self.vocabulary
        )
        yield from read_tables(article.grids, issuer)
        yield from read_vendor(article, issuer)

    def _milestone(self, article: Article) -> list[_Row]:
        names = organisation_names(self.catalog, self.headlines)
        vendor = self.origin.vendor and self.catalog.label(self.origin.vendor)
        speaker = (
            self.origin.organisation or vendor or first_named(f"{article.author}, {article.site}", names)
        )
        lead = next(iter(split_sentences(article.lead or " ".join(article.opening[1:2]))), "")
        item = NewsItem(article.title[:LONGEST], lead[:LONGEST], article.published, speaker)
        try:
            cells = read_milestone(item, self.headlines, names, market_lexicon(self.catalog, self.vocabulary))
        except UnclearError as error:
            return [Doubt(item.text, str(error))]
        return [(Milestone, cells, item.text)] if cells else []

    def _publisher(self, article: Article) -> str | None:
        if self.origin.publisher or self.origin.vendor or _TICKER.search(article.lead):
            return self.origin.publisher
        names = {
            name: slug
            for slug, item in self.catalog.publishers.items()
            for name in (item.name, *item.aliases)
        }
        host = name_key(urlsplit(article.url or "").netloc)
        on_site = next(
            (slug for slug in self.catalog.publishers if f"www{slug}" in host or host.startswith(slug)), None
        )
        texts = [article.site, *article.opening, *(block.text for block in article.blocks[-6:])]
        return on_site or first_named(" ".join(texts), names)

    def _vendor(self, article: Article) -> str | None:
        names = {
            name: slug for slug, item in self.catalog.vendors.items() for name in (item.name, *item.aliases)
        }
        ticker = _TICKER.search(" ".join(article.opening))
        if ticker:
            return next(
                (slug for slug, item in self.catalog.vendors.items() if item.ticker == ticker[1]), None
            )
        named = first_named(article.title, names) or first_named(article.site, names)
        headings = (block.text for block in article.blocks if block.kind == "heading")
        opened = (
            first_named(text, names, opening=True) for text in (*split_sentences(article.lead)[:1], *headings)
        )
        return named or next(filter(None, opened), None)

    def _source_columns(self, article: Article, speaker: str | None) -> dict[str, object]:
        name = self.catalog.label(speaker) if speaker else ""
        title = article.title[:_TITLE_LENGTH] or self.origin.name
        is_own = self.origin.is_attributed or any(map(has_dateline, article.opening)) or not article.url
        is_own = is_own or (speaker or "?") in name_key(f"{article.site}{urlsplit(article.url or '').netloc}")
        return {
            "published_on": article.published and article.published.isoformat(),
            "source": title if name_key(name) in name_key(title) else f"{name}: {title}",
            "source_url": article.url or self.origin.url,
            "evidence": "primary" if is_own or not speaker else "secondary",
        }
