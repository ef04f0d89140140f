"""A product's name in a headline: a known family of any generation, or an unknown name before its noun."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pydantic import field_validator

from pipelines.readers.prose.syntax.vocabulary import finder
from warehouse.catalog import Item
from warehouse.records.fields import Fabric, MilestoneLayer, Network

_RATE = r"\d+(?:\.\d+)?[ -]?(?:[GT](?:bps|bE|b/s|b)?|(?i:[gt](?:iga|era)bit|nm|ports?|gpus?))\b"
_MODEL = rf"(?!{_RATE})(?!20\d\d\b)(?!\d+,\d)[A-Za-z]{{0,3}}-?\d+(?:\.\d+)?[A-Za-z0-9]*"
_SUFFIX = (
    rf"(?:[ -]?{_MODEL}(?:-[A-Z]{{1,3}}\b)?)?(?:-X\b)?(?: [A-Z]-Series\b)?"
    r"(?: (?:Ultra|Photonics|Fusion|Davisson)\b(?: ?\d\b)?)?"
)
_VERSION = re.compile(r" (?:Specification |\d+G )?v?\d+\.\d")
_VERSION_FIRST = re.compile(r"(?i)(?:version|revision) (\d+\.\d) of (?:the |its )?(\w+(?: Ethernet)?)")
_VERSION_LAST = re.compile(r"(?i)\b(UEC|UALink)\b.{0,30}? Specification (v?\d+\.\d)")
_BY_SPEED = re.compile(
    rf"{_RATE}(?:-\w+)?(?: (?!(?i:for|to|with|in)\b)\w+){{0,2}}? (?i:transceivers?|switch(?:es)?|dsps?)\b"
)
_WORD = re.compile(r"\w(?:[\w.'/-]*\w)?")
_ADJECTIVE = re.compile(r"(?:ive|ing|ed|est|ary|al|ble|ful|ous|ent|ic|er|s|ship|ity|tion|[ae]nce)$|-")
_PURPOSE = re.compile(r"(?i) (?:for|to|with) (?!ship|sample)")
_MOST_WORDS = 3


class Family(Item):
    pattern: str = ""
    owner: str | None = None
    fabric: Fabric | None = None
    """Left out, it is taken from the text."""
    layer: MilestoneLayer | None = None
    network: Network | None = None

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        try:
            re.compile(pattern)
        except re.error as error:
            raise ValueError(f"is not a regular expression: {error}") from error
        return pattern


class Product(NamedTuple):
    name: str
    family: Family


def find_product(
    title: str,
    summary: str,
    families: Iterable[Family],
    *,
    passed_over: str,
    descriptive: str,
    layer: str | None,
    launch: str,
) -> Product | None:
    """`passed_over` are words, such as "based on", after which a name is not the product's own.

    `launch` are the verbs after which a lead names what is new.
    """
    families = list(families)
    in_title, in_summary = (_known(text, families, passed_over) for text in (title, summary))
    if in_title and in_summary and _is_its_model(in_summary, in_title):
        return in_summary
    if in_title or not layer:
        return in_title or in_summary
    # What follows "for" or "to" is the purpose, but what follows "with" is often the product.
    head = _PURPOSE.split(title)[0]
    numbered, plain = _unknown(head, descriptive)
    if not (numbered or plain):
        numbered = _numbered_after("with", title, descriptive)
    if in_summary and not numbered:
        return in_summary
    numbered = numbered or _numbered_after(launch, summary, descriptive)
    by_speed = _BY_SPEED.search(title)
    name = numbered or plain or (by_speed[0] if by_speed else None)
    return Product(name, Family.model_validate({"layer": layer})) if name else None


def _is_its_model(named: Product, brand: Product) -> bool:
    """A headline often leaves the generation, or the model, to the text."""
    if re.search(r"\d", brand.name):
        return False
    is_sister = named.family.model_dump(exclude={"pattern"}) == brand.family.model_dump(exclude={"pattern"})
    return named.name.startswith(brand.name) if named.family == brand.family else is_sister


def _known(text: str, families: list[Family], passed_over: str) -> Product | None:
    return next(iter(named_products(text, families, passed_over)), None)


def named_products(text: str, families: Iterable[Family], passed_over: str = "") -> list[Product]:
    """Those of known families, in the order of the text."""
    found = []
    text = _VERSION_LAST.sub(r"\1 \2", _VERSION_FIRST.sub(r"\2 \1", text))
    text = text.replace("Ultra Accelerator Link", "UALink")
    for family in families:
        suffix = _VERSION.pattern if family.layer == "standard" else ""
        for match in re.finditer(rf"(?<![\w-])(?:{family.pattern})(?:{suffix or _SUFFIX})?(?![a-z])", text):
            lead_in = " ".join(text[: match.start()].split()[-4:])
            is_ingredient = text[match.end() :].lower().startswith(("-based", "-powered"))
            if not (passed_over and (is_ingredient or finder(passed_over).search(lead_in))):
                found.append(
                    (match.start(), -match.end(), re.sub(r"Specification |(?<= )\d+G ", "", match[0]), family)
                )
    return [Product(name, family) for _, _, name, family in sorted(found, key=lambda item: item[:2])]


def _numbered_after(listing: str, text: str, descriptive: str) -> str | None:
    match = finder(listing).search(text)
    return _unknown(f",{_PURPOSE.split(text[match.end() :])[0]}", descriptive)[0] if match else None


def _unknown(head: str, descriptive: str) -> tuple[str | None, str | None]:
    """What the headline leaves without its describing words: a name with a model number, and a plain one."""
    numbered = plain = None
    # The first run is whoever is speaking.
    for run in finder(descriptive).sub(",", re.sub(rf"{_RATE}(?:-\w+)?", ",", head)).split(",")[1:]:
        words = _WORD.findall(run)
        models = [index for index, word in enumerate(words) if re.fullmatch(rf"[A-Za-z-]*{_MODEL}", word)]
        if not words or not (words[0][0].isupper() or re.fullmatch(r"[3-9]\d{3}", words[0])):
            continue
        if models and models[-1] < _MOST_WORDS:
            numbered = numbered or " ".join(words[: models[-1] + 1])
        elif len(words) == 1 and not words[0].isupper() and not _ADJECTIVE.search(words[0]):
            plain = plain or words[0]
    return numbered, plain
