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
    rf"(?:[ -]?{_MODEL}(?:-[A-Z]{{1,3}}\b)?)?(?:-X\b)?(?: (?:Ultra|Photonics|Fusion|Davisson)\b(?: ?\d\b)?)?"
)
_VERSION = re.compile(r" (?:Specification |\d+G )?v?\d+\.\d")
_VERSION_FIRST = re.compile(r"(?i)(?:version|revision) (\d+\.\d) of (?:the |its )?(\w+(?: Ethernet)?)")
_VERSION_LAST = re.compile(r"(?i)^(UEC|UALink)\b.{0,30}? Specification (v?\d+\.\d)")
_BY_SPEED = re.compile(
    rf"{_RATE}(?: (?!(?i:for|to|with|in)\b)\w+){{0,2}}? (?i:transceivers?|switch(?:es)?|dsps?)\b"
)
_WORD = re.compile(r"\w(?:[\w.'/-]*\w)?")
_ADJECTIVE = re.compile(r"(?:ive|ing|ed|est|ary|al|ble|ful|ous|ent|ic|er|s)$|-")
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
) -> Product | None:
    """`passed_over` are words, such as "based on", after which a name is not the product's own."""
    families = list(families)
    in_title, in_summary = (_known(text, families, passed_over) for text in (title, summary))
    if (
        in_title
        and in_summary
        and in_summary.family == in_title.family
        and not re.search(r"\d", in_title.name)
    ):
        # A headline often leaves the generation to the text.
        return in_summary if in_summary.name.startswith(in_title.name) else in_title
    if in_title or not layer:
        return in_title or in_summary
    numbered, plain = _unknown(title, descriptive)
    if in_summary and not numbered:
        return in_summary
    by_speed = _BY_SPEED.search(title)
    name = numbered or plain or (by_speed[0] if by_speed else None)
    return Product(name, Family.model_validate({"layer": layer})) if name else None


def _known(text: str, families: list[Family], passed_over: str) -> Product | None:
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
    return Product(*min(found, key=lambda item: item[:2])[2:]) if found else None


def _unknown(title: str, descriptive: str) -> tuple[str | None, str | None]:
    """What the headline leaves without its describing words: a name with a model number, and a plain one."""
    numbered = plain = None
    # What follows "for" or "to" is the purpose, and the first run is whoever is speaking.
    head = re.split(r"(?i) (?:for|to|with) (?!ship|sample)", title)[0]
    for run in finder(descriptive).sub(",", re.sub(_RATE, ",", head)).split(",")[1:]:
        words = _WORD.findall(run)
        models = [index for index, word in enumerate(words) if re.fullmatch(rf"[A-Za-z-]*{_MODEL}", word)]
        if not words or not (words[0][0].isupper() or re.fullmatch(r"[3-9]\d{3}", words[0])):
            continue
        if models and models[-1] < _MOST_WORDS:
            numbered = numbered or " ".join(words[: models[-1] + 1])
        elif len(words) == 1 and not words[0].isupper() and not _ADJECTIVE.search(words[0]):
            plain = plain or words[0]
    return numbered, plain
