"""The catalog: the TOML files in this folder, with those in the user's `catalog/` folder laid over them."""

import tomllib
from collections.abc import Callable, Mapping
from datetime import date
from decimal import Decimal
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar, cast

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from warehouse.catalog.giving_way import StandIns, give_way
from warehouse.errors import InputError, describe_errors
from warehouse.figures.wording import inside_a_sentence, tidied
from warehouse.home.cache import digest
from warehouse.home.folder import Home
from warehouse.records.fields import name_key
from warehouse.records.fiscal import FiscalCalendar

SHIPPED = Path(__file__).parent
T = TypeVar("T")
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


class Item(BaseModel):
    """The base of every catalog entry: a misspelt key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class Named(Item):
    name: str
    aliases: tuple[str, ...] = ()


class SeriesBreak(Item):
    metric: str
    first_period: str = Field(pattern=r"^FY\d{4}Q[1-4]$")
    """The first fiscal quarter after the break."""
    reason: str
    comparable: bool = True
    """False where the line was re-cut, so that no growth rate or bridge may cross the break."""


class Vendor(Named):
    role: Literal["seller", "buyer", "both"] = "seller"
    """A buyer is tracked for the metrics under its `concepts` alone."""
    cik: int | None = Field(default=None, gt=0, lt=10**10)
    former_ciks: tuple[int, ...] = ()
    """A reorganised company leaves its history under an older CIK."""
    ticker: str | None = None
    currency: str = "USD"
    calendar: FiscalCalendar | None = None
    """Left out, it is learnt from the filings."""
    members: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Metric to the XBRL members of revenue that stand for it, the preferred one first."""
    concepts: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Metric to this filer's concepts, in place of the metric's own. `CONCEPT[MEMBER]` names one member."""
    parts: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """A whole to the lines that add up to it, for this vendor alone."""
    totals_since: dict[str, Annotated[str, Field(pattern=r"^FY\d{4}Q[1-4]$")]] = Field(default_factory=dict)
    """Metric to the first fiscal quarter in which its tag is on the total, and not on a minor part."""
    breaks: tuple[SeriesBreak, ...] = ()
    network_lines: tuple[str, ...] = ("networking_revenue",)
    """The lines that hold its network sales. The first is the one compared with other vendors'."""

    @property
    def ciks(self) -> tuple[int, ...]:
        return (self.cik, *self.former_ciks) if self.cik else ()


class Metric(Named):
    kind: Literal["flow", "balance"] = "flow"
    description: str = ""
    signed: bool = False
    """Whether it can be negative."""
    concepts: tuple[str, ...] = ()
    """XBRL concepts, the preferred one first. Chosen period by period."""
    members: tuple[str, ...] = ()
    """Standard XBRL members of revenue that stand for it at any filer."""
    parts: tuple[str, ...] = ()
    """The lines that add up to it at any vendor."""
    parts_win: bool = False
    """Whether the sum of the filed parts beats a filed total that differs."""
    gives_way: bool = False
    """Whether it is worked out from its whole when the filed parts do not add up."""
    rounded_in_notes: bool = False
    """Filed in prose, and so rounder than the filing's statements."""


class Market(Named):
    publisher: str
    description: str = ""
    includes: str = ""
    excludes: str = ""


class FabricEntry(Named):
    sellers: tuple[str, ...] = ()
    """Known direct sellers. Those with no estimate are a total's missing vendors."""


class Hedges(Item):
    about: Decimal = Field(ge=0, lt=1)
    nearly: Decimal = Field(gt=0, le=1)
    more_than: Decimal = Field(ge=1)
    less_than: Decimal = Field(gt=0, le=1)
    whole_multiple: Decimal = Field(ge=0, lt=1)


class Xbrl(Item):
    since: date
    forms: tuple[str, ...]
    line_axes: tuple[str, ...]
    neutral_members: tuple[str, ...]


class Catalog(BaseModel):
    """Sections that one feature alone reads stay raw until it asks for them with `section`."""

    model_config = ConfigDict(frozen=True, extra="allow")

    vendors: dict[str, Vendor]
    metrics: dict[str, Metric]
    markets: dict[str, Market]
    publishers: dict[str, Named]
    groups: dict[str, Named]
    fabrics: dict[str, FabricEntry]
    names: dict[str, str]
    hedges: Hedges
    xbrl: Xbrl
    later: dict[str, tuple[str, ...]]
    stand_ins: StandIns

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        for slug, vendor in self.vendors.items():
            parts = [part for whole, lines in vendor.parts.items() for part in (whole, *lines)]
            used = [*vendor.members, *vendor.concepts, *parts, *(item.metric for item in vendor.breaks)]
            if unknown := sorted({*used, *vendor.network_lines} - set(self.metrics)):
                raise ValueError(f"vendors.{slug} names a metric that is not in the catalog: {unknown[0]}")
        for slug, metric in self.metrics.items():
            if unknown := sorted(set(metric.parts) - set(self.metrics)):
                raise ValueError(f"metrics.{slug} names a part that is not in the catalog: {unknown[0]}")
        return self

    def section(self, name: str, shape: type[T]) -> T:
        try:
            return cast(T, _adapter(shape).validate_python((self.model_extra or {})[name]))
        except ValidationError as error:
            raise InputError(f"Bad catalog entry under [{name}]: {describe_errors(error)}") from error

    @cached_property
    def fingerprint(self) -> str:
        """Taken once, since it is in the key of nearly every result that is reused."""
        return digest(self.model_dump_json())

    def __copy__(self) -> Self:
        """A copy is made to be changed, so it keeps nothing that was worked out from this one."""
        copy = super().__copy__()
        for name in vars(copy).keys() - type(self).model_fields.keys():
            del vars(copy)[name]
        return copy

    @cached_property
    def sellers(self) -> dict[str, Vendor]:
        return {slug: vendor for slug, vendor in self.vendors.items() if vendor.role != "buyer"}

    @cached_property
    def buyers(self) -> dict[str, Vendor]:
        return {slug: vendor for slug, vendor in self.vendors.items() if vendor.role != "seller"}

    @cached_property
    def vendor_names(self) -> dict[str, str]:
        """`name_key` of each slug, name, ticker and alias, to the vendor's slug."""
        names = {
            name_key(name): slug
            for slug, vendor in self.vendors.items()
            for name in (vendor.name, vendor.ticker or slug, *vendor.aliases)
        }
        return names | {name_key(slug): slug for slug in self.vendors}

    def vendor_by_cik(self, cik: int) -> str | None:
        return next((slug for slug, vendor in self.vendors.items() if cik in vendor.ciks), None)

    def identities(self, vendor: str) -> list[tuple[str, tuple[str, ...]]]:
        """Each whole, with lines that add up to it at this vendor. A whole may be cut in several ways."""
        shared = [(slug, metric.parts) for slug, metric in self.metrics.items() if metric.parts]
        return [*shared, *self.vendors[vendor].parts.items()]

    def _named(self) -> tuple[Mapping[str, Named], ...]:
        return self.vendors, self.metrics, self.fabrics, self.publishers, self.markets, self.groups

    def label(self, slug: str) -> str:
        """The reader's name for any slug; one that the catalog lacks is only tidied."""
        for section in self._named():
            if slug in section:
                return section[slug].name
        return self.names.get(slug) or tidied(slug)

    def labels(self) -> dict[str, str]:
        return {slug: self.label(slug) for section in (*self._named(), self.names) for slug in section}

    def noun(self, slug: str) -> str:
        return self._nouns.get(slug) or inside_a_sentence(self.label(slug))

    @cached_property
    def _nouns(self) -> dict[str, str]:
        return {slug: inside_a_sentence(name) for slug, name in self.labels().items()}


def load_catalog(home: Home | None = None) -> Catalog:
    files = sorted(home.catalog.glob("*.toml")) if home else []
    return _catalog_with(tuple((path, path.read_bytes()) for path in files))


@lru_cache(maxsize=1)
def _catalog_with(files: tuple[tuple[Path, bytes], ...]) -> Catalog:
    merged: dict[str, Any] = {}
    for path in sorted(SHIPPED.glob("*.toml")):
        _lay_over(merged, _parse(path, path.read_bytes()))
    own: dict[str, Any] = {}
    for path, content in files:
        tables = _parse(path, content)
        if unknown := sorted(set(tables) - set(merged)):
            raise InputError(
                f"{path}: no section is called [{unknown[0]}]. There are: {', '.join(sorted(merged))}."
            )
        _lay_over(own, tables)
    stand_ins = give_way(merged, own)
    _lay_over(merged, own)
    try:
        return Catalog.model_validate({**merged, "stand_ins": stand_ins})
    except ValidationError as error:
        folder = files[0][0].parent if files else SHIPPED
        raise InputError(f"Bad catalog entry in {folder}: {describe_errors(error)}") from error


def _parse(path: Path, content: bytes) -> dict[str, Any]:
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from error


def _lay_over(base: dict[str, Any], changes: dict[str, Any]) -> None:
    """Tables merge key by key; any other value, a list included, is replaced."""
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(base.get(key), dict):
            _lay_over(base[key], value)
        else:
            base[key] = value
