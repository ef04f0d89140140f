"""A whole document to proposals: learn whose words each of its articles is, and hand it to the readers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from urllib.parse import urlsplit

from pipelines.readers.documents.article import Article
from pipelines.readers.documents.dates import has_dateline, parse_date
from pipelines.readers.documents.files import articles_in
from pipelines.readers.documents.origin import Origin
from pipelines.readers.documents.sentences import split_sentences
from pipelines.readers.prose.coverage import is_results
from pipelines.readers.prose.findings import ArticleFindings, Caveat
from pipelines.readers.prose.milestones.headlines import (
    first_named,
)
from pipelines.readers.prose.milestones.words import Headlines
from pipelines.readers.prose.proposing import ProseReading, propose_all, sizes_for
from pipelines.readers.prose.readers import Document, read_with_all
from pipelines.readers.prose.syntax.vocabulary import ProseWords
from pipelines.readers.prose.vendor.issuer import Issuer, call_date, read_issuer
from warehouse.catalog import Catalog
from warehouse.errors import InputError
from warehouse.records.fields import name_key
from warehouse.records.fiscal import FiscalCalendar, calendar_unknown
from warehouse.records.provenance import USUAL_DELAY
from warehouse.settle.vendors.sizes import KnownSizes

_TICKER = re.compile(r"\((?:NASDAQ|Nasdaq|NYSE|TSX)[\w ,/]{0,25}: ?([A-Z]{1,5})\b")
_TITLE_LENGTH = 160


def read_document(
    content: bytes,
    origin: Origin,
    catalog: Catalog,
    calendars: Mapping[str, FiscalCalendar],
    known: KnownSizes | None = None,
    stored_on: date | None = None,
) -> ProseReading:
    articles = find_in(content, origin, catalog, calendars)
    return propose_all(articles, sizes_for(articles, known), catalog, stored_on)


def find_in(
    content: bytes, origin: Origin, catalog: Catalog, calendars: Mapping[str, FiscalCalendar]
) -> list[ArticleFindings]:
    """The slow half of the reading, which no change in the vendors' figures can alter."""
    return list(map(_ArticleReader(origin, catalog, calendars).read, articles_in(content)))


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

    def read(self, article: Article) -> ArticleFindings:
        origin = self.origin
        article = replace(
            article,
            url=article.url if origin.is_feed or not origin.url else origin.url,
            title=article.title or origin.title or "",
            published=article.dateline or article.published or parse_date(origin.published_on or ""),
        )
        publisher = self._publisher(article)
        vendor = None if publisher else origin.vendor or self._vendor(article)
        issuer = self._issuer(article, vendor) if vendor else None
        has_calendar = vendor in self.calendars
        quarter_end = issuer.quarter_end if issuer and has_calendar else None
        if issuer and not article.published:
            article = replace(article, published=call_date(article, quarter_end))
        findings = read_with_all(
            Document(
                article,
                origin,
                self.catalog,
                self.vocabulary,
                self.headlines,
                publisher,
                issuer,
                has_calendar,
            )
        )
        if vendor and not has_calendar:
            findings.append(Caveat(calendar_unknown(self.catalog.label(vendor))))
        findings += [
            Caveat(f"Its attachment {name} was not read. Save it, and add it.") for name in article.left_out
        ]
        return ArticleFindings(
            findings,
            article.url or origin.url or origin.name,
            self._source_columns(article, publisher or vendor),
            vendor,
            publisher,
            bool(issuer) and not origin.is_feed and is_results(article),
            f"{quarter_end + USUAL_DELAY:%Y-%m}" if quarter_end else None,
            issuer.clock.now if issuer else None,
        )

    def _issuer(self, article: Article, vendor: str) -> Issuer:
        calendar = self.calendars.get(vendor)
        period = self.origin.span
        if period and str(self.origin.period).startswith("CY"):
            if calendar is None:
                raise InputError(calendar_unknown(self.catalog.label(vendor)))
            period = period.shifted(calendar.to_fiscal(0))
        if calendar is None:
            # With no calendar, named quarters still hold; only dates cannot be placed.
            article = replace(article, published=None)
        return read_issuer(
            article, vendor, calendar or FiscalCalendar(), period, self.catalog, self.vocabulary
        )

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
