"""The catalog's `[prose]` section, and the phrase books that are made from it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Literal

from pipelines.readers.prose.syntax.tokens import Token
from pipelines.readers.words import HALF_WORDS, HEDGES, MONTHS, ORDINALS, QUARTER_WORDS, Hedge
from warehouse.catalog import Catalog, Item
from warehouse.errors import InputError

WordKind = Literal[
    "after_hedge", "basis", "direction", "fabric", "filler", "flag", "forward", "fraction", "joint",
    "multiple", "noun", "ordinal", "outside", "prep", "pronoun", "ranking", "scope", "time", "verb",
]  # fmt: skip
Cue = Literal[
    "signpost", "looking_back", "against_guidance", "next_question", "correction", "recalled", "musing",
    "other_measure", "order_book", "closed_with", "taken",
]  # fmt: skip
Phrase = tuple[str, ...]

UNTRACKED = "untracked"
WORD = r"n't\b|'(?:s|re|ve|ll)\b|[^\W_]+?(?=n't\b)|[^\W_]+|[;+±~<>]"
_CHOICE = re.compile(r"\(([^()]*)\)")
_MARKET_KINDS = ("scope", "fabric", "outside")
_TELLING_KINDS = ("line", "margin", "time", "multiple", "fraction")
_TELLING_MEANINGS = (("forward", "outlook"),)
_SHORT_PERIODS = ("day", "days", "week", "weeks")
_NUMERAL = re.compile(r"\d|illion|percent|per cent|times|fold", re.IGNORECASE)
_HYPERSCALERS = "(hyperscale|hyperscaler|webscale|webscaler|web scale|web scaler)(|s)(| customer| customers)"


class MarketRule(Item):
    scopes: frozenset[str]
    fabrics: bool = False
    ethernet: str | None = None
    about: str = "switch(|es|ing), ethernet, infiniband, back end, ai networks"


class ProseWords(Item):
    words: dict[WordKind, dict[str, str]]
    more_words: dict[WordKind, dict[str, str]]
    hedges: dict[Hedge, str]
    past_tenses: str
    lines: dict[str, str]
    margins: dict[str, str]
    vendor_lines: dict[str, dict[str, str]]
    part_of: dict[str, dict[str, str]]
    from_hyperscalers: tuple[str, ...]
    markets: dict[str, MarketRule]
    speakers: dict[Literal["insiders", "outsiders", "hosts"], str]
    headings: dict[Literal["company"], str]
    cues: dict[Cue, str]
    only_as_key_lines: tuple[str, ...]
    key_lines: dict[str, tuple[str, ...]]

    def cue(self, name: Cue) -> re.Pattern[str]:
        return _spotter(self.cues[name])

    def key_lines_of(self, vendor: str) -> tuple[str, ...]:
        return ("revenue", *self.key_lines.get(vendor, ()))


def words_of(text: str) -> Phrase:
    return tuple(re.findall(WORD, text.lower().replace("&", " and ")))


@cache
def phrases(listing: str) -> tuple[Phrase, ...]:
    """`"up, ris(e|ing)"` is up, rise and rising."""
    spelt = (words_of(spelling) for entry in listing.split(",") for spelling in _spellings(entry))
    return tuple(phrase for phrase in spelt if phrase)


def _spellings(entry: str) -> Iterator[str]:
    choice = _CHOICE.search(entry)
    if not choice:
        yield entry
        return
    for option in choice[1].split("|"):
        yield from _spellings(entry[: choice.start()] + option + entry[choice.end() :])


@cache
def finder(listing: str) -> re.Pattern[str]:
    """Finds any of the phrases in running text, the longest first."""
    options = sorted(phrases(listing), key=len, reverse=True)
    spelt = (r"[\s/-]*".join(map(re.escape, phrase)) for phrase in options)
    return re.compile(rf"(?<!\w)(?:{'|'.join(spelt) or '(?!)'})(?!\w)", re.IGNORECASE)


@cache
def _spotter(listing: str) -> re.Pattern[str]:
    """Like `finder`, but in no order, so that hundreds of spellings need not be compiled one by one."""
    marks = {"(": "(?:", ")": ")", "|": "|", " ": r"[\s,-]+"}
    entries = (" ".join(entry.split()) for entry in listing.split(",") if entry.strip())
    spelt = "|".join("".join(marks.get(letter) or re.escape(letter) for letter in entry) for entry in entries)
    try:
        return re.compile(rf"(?<!\w)(?:{spelt or '(?!)'})(?!\w)", re.IGNORECASE)
    except re.error as error:
        raise InputError(f"Bad catalog entry under [prose.cues]: {error}") from error


@dataclass(frozen=True)
class Lexicon:
    meanings: dict[Phrase, tuple[str, str]]
    """Each phrase's kind and value."""
    hedges: dict[Phrase, Hedge]
    past_tenses: frozenset[str]
    currency: str | None = None
    """That of "5 billion", said with no sign, where it can be only one."""
    tokens: dict[str, Token] = field(default_factory=dict, init=False, compare=False)
    """The phrases met so far, by their text: a speaker uses the same few again and again."""

    @cached_property
    def longest_from(self) -> dict[str, int]:
        """The length of the longest phrase that each word opens."""
        return {phrase[0]: len(phrase) for phrase in sorted(self.meanings, key=len) if phrase}

    @cached_property
    def _telling_words(self) -> set[str]:
        # "May" is mostly a verb.
        return (set(MONTHS) - {"may"}) | {
            # "The day" is told by its last word, since "the" is in most sentences.
            phrase[-1] if phrase[-1] in _SHORT_PERIODS else max(phrase, key=len)
            for phrase, meaning in self.meanings.items()
            if meaning[0] in _TELLING_KINDS or meaning in _TELLING_MEANINGS
        }

    def may_tell(self, sentence: str) -> bool:
        """False where it can hold no figure, line or period. Most of a call is such, and needs no parsing."""
        words = re.findall(r"\w+", sentence.lower())
        return bool(_NUMERAL.search(sentence)) or not self._telling_words.isdisjoint(words)


def market_lexicon(catalog: Catalog, vocabulary: ProseWords) -> Lexicon:
    return _lexicon(vocabulary, _names(catalog), skipping=())


def vendor_lexicon(catalog: Catalog, vocabulary: ProseWords, vendor: str) -> Lexicon:
    own = {
        phrase: ("filler", "whole") if meaning == ("name", vendor) else meaning
        for phrase, meaning in _names(catalog).items()
    }
    for slug, metric in catalog.metrics.items():
        # Bare "revenue" is a noun of the grammar, which takes its line from the words around it.
        if slug != "revenue":
            own |= {words_of(name): ("line", slug) for name in (metric.name, *metric.aliases)}
    own |= _meanings("line", vocabulary.lines) | _meanings("margin", vocabulary.margins)
    for phrase, meaning in _meanings("line", vocabulary.vendor_lines.get(vendor, {})).items():
        own |= {phrase: meaning, (*phrase, "revenue"): meaning}
    foreign = set(vocabulary.only_as_key_lines) - set(vocabulary.key_lines_of(vendor))
    own |= {phrase: ("line", UNTRACKED) for phrase, (_, value) in own.items() if value in foreign}
    own |= _meanings("buyer", {"hyperscalers": _HYPERSCALERS})
    # A vendor that reports in another currency speaks of dollars too.
    currency = "usd" if catalog.vendors[vendor].currency == "USD" else None
    return replace(_lexicon(vocabulary, own, skipping=_MARKET_KINDS), currency=currency)


def _names(catalog: Catalog) -> dict[Phrase, tuple[str, str]]:
    return {
        words_of(name): (kind, slug)
        for kind, entries in (("name", catalog.vendors), ("publisher", catalog.publishers))
        for slug, entry in entries.items()
        for name in (entry.name, *entry.aliases)
    }


def _meanings(kind: str, listings: Mapping[str, str]) -> dict[Phrase, tuple[str, str]]:
    return {phrase: (kind, value) for value, listing in listings.items() for phrase in phrases(listing)}


def _numbered() -> dict[Phrase, tuple[str, str]]:
    """The ordinals, and the quarters and halves that they count."""
    nth = {str(number): f"({'|'.join(words)})" for number, words in ORDINALS.items()}
    quarter, half = "|".join(QUARTER_WORDS), "|".join(HALF_WORDS)
    parts = {f"part:{n}-{n}": f"q{n}, {nth[n]} (fiscal |calendar |)({quarter})" for n in "1234"}
    parts |= {"part:1-2": f"h1, {nth['1']} ({half})", "part:3-4": f"h2, {nth['2']} ({half})"}
    return _meanings("ordinal", nth) | _meanings("time", parts)


def _lexicon(
    vocabulary: ProseWords, own: dict[Phrase, tuple[str, str]], skipping: tuple[str, ...]
) -> Lexicon:
    hedges = {
        phrase: hedge
        for hedge, shared in HEDGES.items()
        for phrase in (*map(words_of, shared), *phrases(vocabulary.hedges.get(hedge, "")))
    }
    meanings = dict.fromkeys(hedges, ("prep", "other")) | _numbered()
    for words in (vocabulary.words, vocabulary.more_words):
        for kind, listings in words.items():
            if kind not in skipping:
                meanings |= _meanings(kind, listings)
    meanings |= own
    return Lexicon(meanings, hedges, frozenset(vocabulary.past_tenses.split()))
