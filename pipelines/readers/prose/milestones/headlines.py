"""A newsroom item's headline and lead to a milestone: whose product reached which stage."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from pipelines.readers.prose.milestones.products import Family, Product, find_product, named_products
from pipelines.readers.prose.milestones.speeds import own_speeds
from pipelines.readers.prose.milestones.words import Headlines
from pipelines.readers.prose.syntax.lexer import tokenise
from pipelines.readers.prose.syntax.times import Clock
from pipelines.readers.prose.syntax.tokens import UnclearError
from pipelines.readers.prose.syntax.vocabulary import Lexicon, finder
from warehouse.catalog import Catalog
from warehouse.records.fiscal import FiscalCalendar
from warehouse.records.periods import quarter_of

_FABRICS = {
    "infiniband": "infiniband",
    "ethernet": "ethernet, roce, uec",
    "nvlink": "nvlink",
    "ualink": "ualink",
}
_PAST_LAUNCH = ("sampling", "shipping", "volume")
_PURPOSE = re.compile(r"(?i) (?:for|with) ")
_WORDS_TO_AN_OBJECT = 8
_TARGET = re.compile(r"(?:[A-Z0-9][\w&.'-]*)(?: (?!(?:To|For|In|And|With|From|As)\b)[A-Z][\w&.-]*){0,3}")


@dataclass(frozen=True)
class NewsItem:
    title: str
    summary: str
    published: date | None
    organisation: str | None
    """Whose newsroom it comes from."""

    @property
    def text(self) -> str:
        return f"{self.title.rstrip('.')}. {self.summary}".strip()


def organisation_names(catalog: Catalog, words: Headlines) -> dict[str, str]:
    """Each way to write an organisation, to its name."""
    vendors = {
        name: entry.name for entry in catalog.vendors.values() for name in (entry.name, *entry.aliases)
    }
    return vendors | {name: name for name in words.organisations}


def first_named(text: str, names: Mapping[str, str], *, opening: bool = False) -> str | None:
    """The first name in the text; with `opening`, only one that the text starts with."""
    spellings = sorted(names, key=len, reverse=True)
    pattern = re.compile(
        rf"(?<!\w)(?:{'|'.join(f'({re.escape(name)})' for name in spellings)})(?![\w-]|'Oro)", re.IGNORECASE
    )
    match = pattern.match(text) if opening else pattern.search(text)
    return names[spellings[match.lastindex - 1]] if match and match.lastindex else None


def read_milestone(
    item: NewsItem, words: Headlines, names: Mapping[str, str], lexicon: Lexicon
) -> dict[str, object] | None:
    """The columns of a milestone, or None if the item is none."""
    title = finder(f"{words.sites}, {words.idioms}").sub("", item.title)
    # A device may come with software; only as the subject does software rule a headline out.
    if _says(words.software, _PURPOSE.split(title)[0]):
        return None
    if _says(words.not_events, title) or _says(words.other_products, title) or "?" in title:
        return None
    event = _deal(item, words) or _product_event(item, words)
    if event is None:
        return None
    product, stage = event
    fabric = product.family.fabric or _fabric(item.text, product, words)
    speaker = first_named(item.title, names, opening=True)
    organisation = (
        speaker or (item.organisation if stage == "deployed" else product.family.owner) or item.organisation
    )
    if fabric is None:
        return None
    if organisation is None and product.family.owner is None:
        raise UnclearError("it does not say whose product it is")
    return {
        "date": _promised(item, lexicon) if stage == "expected" else _day(item),
        "organisation": organisation or product.family.owner,
        "product": product.name,
        "fabric": fabric,
        "network": product.family.network or _first_key(words.networks, item.text),
        "layer": "cpo" if _says(words.layers["cpo"], item.title) else product.family.layer,
        "stage": stage,
        **(_promised_stage(item, words) if stage == "expected" else {}),
        **({} if product.family.layer == "company" else own_speeds(item.title, item.summary, product, words)),
    }


def _says(listing: str, text: str) -> bool:
    return finder(listing).search(text) is not None


def _first_key(listings: Mapping[str, str], text: str) -> str | None:
    return next((key for key, listing in listings.items() if _says(listing, text)), None)


def _deal(item: NewsItem, words: Headlines) -> tuple[Product, str] | None:
    for stage, listing in (("acquired", words.deals["closed"]), ("announced", words.deals["agreed"])):
        if match := finder(listing).search(item.title):
            target = _TARGET.match(item.title, match.end() + 1)
            if target and not _says(words.other_products, item.summary):
                return Product(target[0].rstrip("."), Family(layer="company")), stage
    return None


def _product_event(item: NewsItem, words: Headlines) -> tuple[Product, str] | None:
    for text in (item.title, item.summary):
        stage = _stage(text, words)
        layer = _first_key(words.layers, item.title) or _first_key(words.layers, item.summary)
        is_relevant = _says(words.relevant, item.text) and not _says(words.other_products, item.text)
        product = find_product(
            item.title,
            item.summary,
            words.families.values(),
            passed_over={"deployed": "", "announced": f"{words.built_on}, for"}.get(
                stage or "", words.built_on
            ),
            descriptive=", ".join(
                [words.descriptive, words.future, *words.layers.values(), *words.stages.values()]
            ),
            layer=layer if is_relevant else None,
            launch=words.stages["announced"],
        )
        if product and product.family.layer == "standard":
            return (product, stage) if (stage := _standard_stage(item, words)) else None
        if product and stage == "announced" and _is_launched(product, text, item, words):
            return product, _stage_reached(product, item.summary, words) or stage
        if product and stage and stage != "announced":
            return product, stage
    return None


def _is_launched(product: Product, text: str, item: NewsItem, words: Headlines) -> bool:
    """A launch must be that of this product, not of a GPU that uses it."""
    if product.name in item.title or not _names_other_thing(item.title, words):
        return True
    launch = finder(words.stages["announced"]).search(text)
    launched = _PURPOSE.split(text[launch.end() :])[0] if launch else ""
    return product.name in " ".join(launched.split()[:_WORDS_TO_AN_OBJECT])


def _stage_reached(product: Product, lead: str, words: Headlines) -> str | None:
    """A launch's lead often says that the product is sampling or shipping already."""
    own = finder(words.beside).split(lead)[0]
    is_about_it = all(named.name in product.name for named in named_products(own, words.families.values()))
    stage = _stage(own, words)
    return stage if is_about_it and stage in _PAST_LAUNCH else None


def _names_other_thing(title: str, words: Headlines) -> bool:
    return _first_key(words.layers, title) is None and _first_key(_FABRICS, title) is None


def _stage(text: str, words: Headlines) -> str | None:
    text = re.sub(r"(?i)\bannounce[sd] that\b", "", text)
    stage = _first_key({str(stage): listing for stage, listing in words.stages.items()}, text)
    future = finder(words.future).search(text)
    launch = finder(words.stages["announced"]).search(text)
    if future and not (launch and launch.start() < future.start() and "," in text[: future.start()]):
        is_dated = re.search(r"\b20\d\d\b|next (?:year|quarter)|later this year", text, re.IGNORECASE)
        return "expected" if is_dated or (stage and stage != "announced") else stage
    return stage


def _promised_stage(item: NewsItem, words: Headlines) -> dict[str, str]:
    """The stage named where the future is spoken of: what a product does already is not the promise."""
    stages = {str(stage): listing for stage, listing in words.stages.items() if stage != "announced"}
    for clause in re.split(r"[.,;] ", item.text):
        if _says(words.future, clause) and (stage := _first_key(stages, clause)):
            return {"promised_stage": stage}
    return {}


def _standard_stage(item: NewsItem, words: Headlines) -> str | None:
    if _says(words.future, item.title):
        return "expected"
    if _says(words.standards["unfinished"], item.title):
        return "announced"
    return "spec_released" if _says(words.standards["released"], item.text) else _stage(item.title, words)


def _fabric(text: str, product: Product, words: Headlines) -> str | None:
    named = [fabric for fabric, listing in _FABRICS.items() if _says(listing, text)]
    if set(named) == {"infiniband", "ethernet"} or (
        not named and product.family.layer in ("optics", "cable")
    ):
        return "either"
    if named:
        return min(named, key=lambda fabric: text.lower().find(fabric) % (len(text) + 1))
    is_network = product.family.owner or (_says(words.networking, text) and _says(words.relevant, text))
    return "other" if is_network else None


def _day(item: NewsItem) -> str:
    if item.published is None:
        raise UnclearError("it has no date")
    return item.published.isoformat()


def _promised(item: NewsItem, lexicon: Lexicon) -> str:
    """The period that is promised. Failing one, the year in which the promise was made would be a guess."""
    now = quarter_of(item.published) - 1 if item.published else None
    clock = Clock(now, item.published.year if item.published else None, FiscalCalendar())
    for when in (when for token in tokenise(item.text, lexicon) for when in token.times):
        if when.kind == "month" and when.year:
            return f"{when.year}-{when.first:02}"
        if when.kind == "part" and when.naming != "fiscal":
            return clock.place(when, forward=True).label().split("-")[-1]
    raise UnclearError("it does not say when the product is expected")
