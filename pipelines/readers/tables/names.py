"""Names as people type them, to the catalog's slugs and the records' keywords."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cached_property

from warehouse.catalog import Catalog, Named
from warehouse.errors import InputError
from warehouse.figures.wording import listed
from warehouse.records.fields import name_key

_COMPANY_ENDING = re.compile(
    r"[\s,]+(inc|incorporated|corp|corporation|co|ltd|limited|plc|us equity|us)\.?$", re.I
)
_EXCHANGE = re.compile(r"^(nasdaq|nyse)\s*:|\.(o|oq|n)$", re.I)
_BRACKETS = re.compile(r"(.+?)\s*\(([^()]+)\)")
_SPEED = re.compile(r"(\d+(?:\.\d+)?) ?([gt])(?:be?|bps|b/s)?", re.I)
_LONGEST_NAME = 80
_CHOICES_LISTED = 10
_LIKELY_TYPO = 0.8
PLAIN_SUBJECTS = ("total", "front_end", "back_end")


def key_of(text: str) -> str:
    """`name_key`, blind to full-width letters and to how an accent is stored."""
    return name_key(unicodedata.normalize("NFKC", text))


class UnknownNameError(ValueError):
    """Its words are found only if they are shown: a model has thousands of lines that are not ours."""

    def __str__(self) -> str:
        vocabulary, text = self.args
        return str(vocabulary.complaint(text))


class Spellings:
    """The valid names of one thing, each with the other ways to write it."""

    def __init__(self, noun: str, spellings: Mapping[str, Iterable[str]], advice: str = "") -> None:
        """The first spelling of each slug is the one to suggest. `advice` is for a name like none."""
        self._noun, self._advice = noun, advice
        self.labels = {slug: next(iter(names), slug) for slug, names in spellings.items()}
        self._slugs = {key_of(name): slug for slug, names in spellings.items() for name in names}
        self._slugs |= {key_of(slug): slug for slug in spellings}

    def find(self, text: str) -> str | None:
        return self._slugs.get(key_of(text))

    def resolve(self, text: str) -> str:
        if slug := self.find(text):
            return slug
        raise UnknownNameError(self, text)

    def nearest(self, text: str, likeness: float = 0.6) -> str | None:
        close = difflib.get_close_matches(key_of(text[:_LONGEST_NAME]), self._slugs, n=1, cutoff=likeness)
        return self.labels[self._slugs[close[0]]] if close else None

    def complaint(self, text: str) -> str:
        choices = list(self.labels.values())
        few = f"The choices are {listed(choices)}." if len(choices) <= _CHOICES_LISTED else ""
        if nearest := self.nearest(text):
            return f"did you mean {nearest}? No {self._noun} has that name. {few}".strip()
        return " ".join(filter(None, (f"no {self._noun} has that name.", few, self._advice)))

    def refuse_typo(self, text: str) -> None:
        """For a column that takes any name: one that nearly matches a known name is a slip."""
        if self.nearest(text, _LIKELY_TYPO):
            raise ValueError(self.complaint(text))


class Companies(Spellings):
    """Also reads `Arista Networks, Inc.`, `NASDAQ: NVDA` and `NVIDIA (NVDA)`."""

    def find(self, text: str) -> str | None:
        plain = super().find
        if slug := plain(text):
            return slug
        text = text[:_LONGEST_NAME]
        parts = pair.groups() if (pair := _BRACKETS.fullmatch(text)) else (text,)
        slugs = {plain(_COMPANY_ENDING.sub("", _EXCHANGE.sub("", part))) for part in parts}
        return slugs.pop() if len(slugs) == 1 else None


def _spellings(*sections: Mapping[str, Named]) -> dict[str, list[str]]:
    return {
        slug: [item.name, *item.aliases, *filter(None, [getattr(item, "ticker", None)])]
        for section in sections
        for slug, item in section.items()
    }


def _extend(section: str) -> str:
    return f"Add it under [{section}] in a file of your home folder's catalog/."


class Names:
    """The catalog's vocabularies."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    @cached_property
    def vendors(self) -> Spellings:
        advice = "`fabricscope vendor list` shows those tracked, and `fabricscope vendor add` tracks another."
        return Companies("vendor", _spellings(self._catalog.vendors), advice)

    @cached_property
    def _sellers(self) -> Spellings:
        """For text that may name any company. A buyer there is a customer, and is kept as it is written."""
        return Companies("vendor", _spellings(self._catalog.sellers))

    @cached_property
    def metrics(self) -> Spellings:
        return Spellings("metric", _spellings(self._catalog.metrics), _extend("metrics"))

    @cached_property
    def markets(self) -> Spellings:
        return Spellings("market", _spellings(self._catalog.markets), _extend("markets"))

    @cached_property
    def fabrics(self) -> Spellings:
        return Spellings("fabric", _spellings(self._catalog.fabrics))

    @cached_property
    def publishers(self) -> Spellings:
        """Research firms, and vendors speaking for themselves."""
        spellings = _spellings(self._catalog.publishers, self._catalog.sellers)
        return Companies("publisher", spellings, _extend("publishers"))

    @cached_property
    def suppliers(self) -> Spellings:
        spellings = _spellings(self._catalog.vendors, self._catalog.groups)
        return Companies("vendor or group", spellings, _extend("groups"))

    @cached_property
    def subjects(self) -> Spellings:
        catalog = self._catalog
        plain: dict[str, list[str]] = {slug: [slug] for slug in PLAIN_SUBJECTS}
        plain["total"] += ["all", "market", "total market", "whole market"]
        return Companies("subject", _spellings(catalog.sellers, catalog.groups, catalog.fabrics) | plain)

    def subject(self, text: str) -> str:
        """A part of a market: `Celestica + NVIDIA`, `Ethernet`, `1.6T`. A firm may name any company."""
        if known := self.subjects.find(text):
            return known
        return "+".join(self._subject_part(part.strip()) for part in re.split(r"[+&]| and ", text))

    def _subject_part(self, text: str) -> str:
        if speed := _SPEED.fullmatch(text):
            return f"{float(speed[1]) * (1000 if speed[2] in 'tT' else 1):g}g"
        return _known_or_new(self.subjects, text)

    def is_known_subject(self, part: str) -> bool:
        return part in self.subjects.labels or bool(_SPEED.fullmatch(part))

    def companies(self, text: str) -> str:
        """`oracle+nvidia`. These need not be tracked vendors."""
        parts = [text] if self._sellers.find(text) else re.split(r"[+;&,](?! ?Inc\b)| and ", text)
        return "+".join(_known_or_new(self._sellers, part.strip()) for part in parts)

    def subject_among_known(self, text: str) -> str | None:
        """As `subject`, for a line that may be anything."""
        try:
            subject = self.subject(text)
        except ValueError:
            return None
        return subject if all(map(self.is_known_subject, subject.split("+"))) else None

    def vendors_in(self, lines: Iterable[str]) -> set[str]:
        """The vendors that these titles name."""
        return self._named_in(lines) - self._catalog.publishers.keys()

    def publishers_in(self, lines: Iterable[str]) -> set[str]:
        """The research firms that these titles name."""
        return self._named_in(lines) & self._catalog.publishers.keys()

    def _named_in(self, lines: Iterable[str]) -> set[str]:
        """The longest name wins, so that one which holds another is not taken for it."""
        named = set()
        for line in lines:
            words = re.findall(r"[^\W_]+", line[:200])
            while words:
                for length in (3, 2, 1):
                    if slug := self.publishers.find(" ".join(words[:length])):
                        named.add(slug)
                        break
                del words[:length]
        return named

    def any_publisher(self, text: str) -> str:
        return _known_or_new(self.publishers, text)

    def organisation(self, text: str) -> str:
        """Any name; a tracked vendor's is spelt one way, so that its milestones stay together."""
        slug = self._sellers.find(text)
        return self._sellers.labels[slug] if slug else text


def _known_or_new(vocabulary: Spellings, text: str) -> str:
    if slug := vocabulary.find(text):
        return slug
    vocabulary.refuse_typo(text)
    if slug := re.sub(r"[\W_]+", "_", text.casefold()).strip("_"):
        return slug
    raise ValueError("a name is missing")


def resolve_vendor(catalog: Catalog, text: str) -> str:
    """The slug for a slug, name, ticker or alias that was given as an option."""
    return _option(Names(catalog).vendors, text)


def resolve_publisher(catalog: Catalog, text: str) -> str:
    return _option(Companies("research firm", _spellings(catalog.publishers), _extend("publishers")), text)


def _option(vocabulary: Spellings, text: str) -> str:
    try:
        return vocabulary.resolve(text)
    except ValueError as error:
        raise InputError(f'"{text}": {error}') from error
