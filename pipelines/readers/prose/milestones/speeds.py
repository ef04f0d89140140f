"""A product's own port speed and capacity, among those that its headline and lead mention."""

import re
from collections.abc import Iterator
from decimal import Decimal

from pipelines.readers.prose.milestones.products import Product, named_products
from pipelines.readers.prose.milestones.words import Headlines
from pipelines.readers.prose.syntax.vocabulary import finder
from warehouse.records.proposals import product_key

_RATE = re.compile(
    r"(?<![\w.-])(\d{1,5}(?:\.\d)?)[ -]?(?:([GT])(?:bps|bE|b/s(?:ec)?|b|E)?|([GgTt])(?:iga|era)bits?)\b"
)
_OF_A_LANE = re.compile(r"(?i)[ /-]*(?:per[ -])?(?:lane|serdes|lambda|wavelength)")
_CLAUSE_END = re.compile(r"[;:]|, ")
_FASTEST_PORT_GBPS = 6400
_SLOWEST_PORT_GBPS = 100
_WORDS_TO_A_NOUN = 3
_SORTS = {
    "switch_silicon": "switch",
    "switch_system": "switch",
    "nic": "nic",
    "optics": "link",
    "cable": "link",
}


def own_speeds(title: str, lead: str, product: Product, words: Headlines) -> dict[str, object]:
    """The headline's word counts before the lead's."""
    ports, capacities = [], []
    for text in (title, lead):
        rates = list(_own_rates(text, product, words))
        if fitting := [gbps for gbps in rates if _SLOWEST_PORT_GBPS <= gbps <= _FASTEST_PORT_GBPS]:
            ports.append(int(max(fitting)))
        capacities += [gbps / 1000 for gbps in rates if gbps > _FASTEST_PORT_GBPS]
    return {"port_speed_gbps": next(iter(ports), None), "capacity_tbps": next(iter(capacities), None)}


def _own_rates(text: str, product: Product, words: Headlines) -> Iterator[Decimal]:
    """In Gb/s."""
    for clause in _CLAUSE_END.split(text):
        # What follows "alongside" or "works with" is about something else, unless the product is there.
        first, *others = finder(f"{words.beside}, {words.built_on}").split(clause)
        for part in (first, *(part for part in others if product.name in part)):
            for match in _RATE.finditer(part):
                if not _is_anothers(part, match, product, words):
                    yield Decimal(match[1]) * (1000 if (match[2] or match[3]).upper() == "T" else 1)


def _is_anothers(text: str, rate: re.Match[str], product: Product, words: Headlines) -> bool:
    """A speed belongs to the name or noun that it stands before, or else to the last name before it."""
    after = " ".join(text[rate.end() :].split()[:_WORDS_TO_A_NOUN])
    after = re.split(r"(?i)\b(?:for|to|with|and|in|on)\b", after)[0]
    if _OF_A_LANE.match(after):
        return True
    if following := named_products(after, words.families.values()):
        return not _is_same(following[0], product) and not product.name.startswith(following[0].name)
    sorts = {sort for layer, sort in _SORTS.items() if finder(words.layers[layer]).search(after)}
    own_sort = _SORTS.get(product.family.layer or "")
    if sorts and own_sort and own_sort not in sorts:
        return True
    before = text[: rate.start()]
    named = named_products(before, words.families.values())
    return (
        bool(named)
        and not _is_same(named[-1], product)
        and before.rfind(product.name) < before.rfind(named[-1].name)
    )


def _is_same(named: Product, product: Product) -> bool:
    """The family's name alone stands for the product too."""
    is_brand = named.family.owner == product.family.owner and named.family.layer == product.family.layer
    return product_key(named.name) == product_key(product.name) or (
        is_brand and not any(map(str.isdigit, named.name))
    )
