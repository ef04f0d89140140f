"""The places that a refresh fetches from: the catalog's `[sources.SLUG]` entries."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from warehouse.catalog import Catalog, Item
from warehouse.errors import InputError
from warehouse.figures.wording import web_link

SEC = "sec"


def web_address(text: str) -> str:
    if not web_link(text):
        raise ValueError("must be an address that starts with https:// or http://")
    return text


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"is not a regular expression: {error}") from error
    return text


WebAddress = Annotated[str, AfterValidator(web_address)]
Currency = Annotated[str, Field(pattern=r"^[A-Z]{3}$")]


class Source(Item):
    name: str
    kind: Literal["news", "sec", "top500", "rates", "monthly_revenue"] = "news"
    publisher: str | None = None
    """The research firm whose statements these are."""
    vendor: str | None = None
    """The vendor whose newsroom this is."""
    organisation: str | None = None
    """Who speaks here. `load_sources` fills it in from the vendor, the publisher or the name."""
    enabled: bool = True
    reason: str | None = None
    """Why it is switched off."""
    feeds: tuple[WebAddress, ...] = ()
    sitemaps: tuple[WebAddress, ...] = ()
    listings: tuple[WebAddress, ...] = ()
    link_pattern: Annotated[str, AfterValidator(_pattern)] | None = None
    """Only the pages whose address holds a match are fetched."""
    wire: bool = False
    """Its feeds carry everyone's releases: only matching pages are read, and on most days there is none."""
    hosts: tuple[str, ...] = ()
    """Hosts that may be asked beside those of its own addresses."""
    fetch_pages: bool = True
    """False keeps the feeds alone, with their headlines and summaries."""
    max_pages: int = Field(default=40, gt=0)
    max_minutes: float = Field(default=10, gt=0)
    edition_url: WebAddress | None = None
    """A TOP500 workbook's address, with `{year}` and `{month}` in it."""
    first_edition: str = Field(default="2022-06", pattern=r"^\d{4}-(06|11)$")
    files: tuple[WebAddress, ...] = ()
    """Of daily exchange rates, or of monthly revenue."""
    base_currency: Currency = "USD"
    """The rates are units of each currency to one of this."""
    columns: dict[str, Currency] = Field(default_factory=dict)
    """The currency of each column that is not named by its code."""
    company_code: str | None = None
    """The vendor's code in a table of monthly revenue."""

    @property
    def addresses(self) -> tuple[str, ...]:
        return (*self.feeds, *self.sitemaps, *self.listings, *self.files, *filter(None, [self.edition_url]))

    @model_validator(mode="after")
    def _can_be_crawled(self) -> Self:
        if self.kind == "news" and not (self.feeds or self.sitemaps or self.listings):
            raise ValueError("give it feeds, sitemaps or listings")
        if (self.sitemaps or self.listings) and not self.link_pattern:
            raise ValueError("a sitemap or a listing page needs a link_pattern")
        if self.wire and not self.link_pattern:
            raise ValueError("a wire needs a link_pattern")
        if self.kind in ("rates", "monthly_revenue") and not self.files:
            raise ValueError("give it files")
        if self.kind == "monthly_revenue" and not (self.vendor and self.company_code):
            raise ValueError("give it a vendor and a company_code")
        if self.kind == "top500" and not self.edition_url:
            raise ValueError("give it an edition_url")
        return self


def load_sources(catalog: Catalog) -> dict[str, Source]:
    sources = catalog.section("sources", dict[str, Source])
    for slug, source in sources.items():
        for role, name, known in (
            ("vendor", source.vendor, catalog.vendors),
            ("publisher", source.publisher, catalog.publishers),
        ):
            if name and name not in known:
                raise InputError(f"sources.{slug} names a {role} that is not in the catalog: {name}")
    return {slug: _with_organisation(source, catalog) for slug, source in sources.items()}


def _with_organisation(source: Source, catalog: Catalog) -> Source:
    owner = source.vendor or source.publisher
    organisation = source.organisation or (catalog.label(owner) if owner else source.name)
    return source.model_copy(update={"organisation": organisation})


def subjects(source: Source, catalog: Catalog) -> list[str | None]:
    """The vendors that a source is crawled and judged for, one by one. None where it has no vendor."""
    if source.kind == "sec":
        return [slug for slug, vendor in catalog.vendors.items() if vendor.ciks]
    return [source.vendor]
