"""A sentence to its plainest tokens: numbers with their units, dates, known phrases and unknown words."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import groupby

from pipelines.readers.documents.dates import DATE, parse_date
from pipelines.readers.prose.syntax.tokens import Quantity, Token, When
from pipelines.readers.prose.syntax.vocabulary import WORD, Lexicon
from pipelines.readers.words import (
    CURRENCY_CODES,
    CURRENCY_OF,
    MONTH,
    NUMBER_WORDS,
    SCALE_OF,
    any_of,
    full_year,
    month_number,
)

_CURRENCIES = CURRENCY_OF | {"$": "usd"} | {code: code for code in CURRENCY_CODES}
_SLOWEST_TRACKED_GBPS = 800
_NOT_ADVERBS = ("supply", "assembly", "family", "italy", "monthly", "weekly", "daily")

_FRACTIONS = {
    "1/2": "half", "1/3": "a third", "2/3": "two thirds", "1/4": "one fourth", "3/4": "three quarters",
    "1/5": "a fifth", "2/5": "two fifths",
}  # fmt: skip
_SPELT = "|".join(NUMBER_WORDS)
_NUMBER = r"\d{1,3}(?:,\d{3}){1,5}(?:\.\d{1,6})?|\d{1,15}(?:\.\d{1,6})?"
_SCALE, _CURRENCY = any_of(SCALE_OF), any_of(_CURRENCIES)
_Respelling = tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]
_WITH_DIGITS: list[_Respelling] = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"\b(?:f?([1-4])q|fq([1-4]))(?=\b|\d|fy)", r"Q\1\2 "),
        (r"\b([12])h(?=\b|\d|fy)", r"H\1 "),
        (r"\b(fy ?\d{2,4}|20\d\d)-?([qh][1-4])\b", r"\2 \1"),
        (r"\b([qh][1-4])(?=\d\d|fy|cy)", r"\1 "),
        (r"\b([qh][1-4]) *['/-]? *(\d\d)\b(?![.,]\d|\s*(?:%|percent|x\b))", r"\1 Yr_\2"),
        (r"\b(?:low|mid|high)[ -]([2-9]0) ?(?:%|percent\b)", r"\1s"),
        (r"(?<!or )\b(?:minus|negative) (?=\d)", "-"),
        (r"(?<![\d/])\d/\d(?![\d/])", lambda match: _FRACTIONS.get(match[0], match[0])),
        (r"\b(in|for|of|into|full year) '(\d\d)\b", r"\1 Yr_\2"),
        (r"(?<=\d)-plus (percent|[mb]illion)", r" \1 plus"),
    )
]
_RESPELLINGS: list[_Respelling] = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"(?:\bno\. ?|#|\bnumber[ -])(\d|one|two|three|four|five)\b", r" No_\1"),
        (r"\+ ?/ ?[-–−]", "±"),
        (r"\b(double|triple|single)[ -]digits?\b", r"\1digit"),
        (r"&", " and "),
    )
]
_SPELT_NUMBER = re.compile(
    rf"\b({_SPELT})(?:[ -]({_SPELT}))?( and a half)?(?=[ -]?(?:percent|per cent|times|fold|[mb]illion))",
    re.IGNORECASE,
)
_ATOM = re.compile(
    rf"""(?P<date>{DATE})
    |(?P<month>(?-i:(?=[A-Z]))(?!may\b(?!\ \d)){MONTH}(?!\w))
    |No_(?P<rank>\w+)
    |Yr_(?P<short_year>\d\d)
    |(?P<currency>{_CURRENCY})\ ?(?P<money>{_NUMBER})(?:[ -]?(?P<scale>{_SCALE})\b)?
    |(?P<dollars>{_NUMBER})\ (?P<dollar_scale>[mb]illion)\ (?:US\ )?dollars
    |(?P<speed>(?:\d{{1,4}}(?:g|gbe)?/){{0,4}}(?:{_NUMBER}))
        [ -]?(?P<rate>[gt])(?:bps|be|b/s(?:ec)?|b|igabits?|erabits?|ig)?\b
    |(?P<sign>(?<![\w%.)])[-−+])?(?P<number>{_NUMBER})(?:
        [ -]?(?P<points>(?:percentage|basis|share)[ -]points?\b|points?\b|pts?\b|bps\b)
        |[ -]?(?P<percent>%|percent\b|per\ cent\b|pct\b)
        |[ -]?(?P<multiple>x\b|×|times\b|fold\b)
        |\ ?(?P<count_scale>{_SCALE})\b
        |(?!\w))
    |\b(?P<naming>fiscal|fy|calendar|cy)(?:[ -]year)?[ -]?'?(?P<named_year>20\d\d|\d\d)\b
    |(?P<word>{WORD})
    |(?P<mark>[,:()]|[—―]|\s[-–]{{1,2}}\s|--|(?<=[\d%])[-–](?=\d)|(?<=[\d%nBM])[-–](?={_CURRENCY}))""",
    re.IGNORECASE | re.VERBOSE,
)


def scan(sentence: str, lexicon: Lexicon) -> list[Token]:
    tokens: list[Token] = []
    atoms = _ATOM.finditer(_respelt(sentence))
    for are_words, run in groupby(atoms, key=_is_word):
        if are_words:
            tokens += _phrases([atom[0] for atom in run], lexicon)
        else:
            tokens += map(_token, run)
    return tokens


def _respelt(sentence: str) -> str:
    """One spelling for each of the many ways to write a quarter, a rank or a number."""
    for pattern, replacement in _WITH_DIGITS + _RESPELLINGS if re.search(r"\d", sentence) else _RESPELLINGS:
        sentence = pattern.sub(replacement, sentence)
    return _SPELT_NUMBER.sub(_digits, sentence)


def _digits(match: re.Match[str]) -> str:
    whole = sum(NUMBER_WORDS.get(word.lower(), 0) for word in match.groups()[:2] if word)
    return f"{whole}.5" if match[3] else str(whole)


def _is_word(atom: re.Match[str]) -> bool:
    # A small whole number may be part of a phrase: "650 Group", "first 9 months".
    return bool(atom["word"]) or (atom[0].isdecimal() and len(atom[0]) < 4)


def _phrases(words: list[str], lexicon: Lexicon) -> Iterator[Token]:
    lowered = tuple(word.lower() for word in words)
    start = 0
    while start < len(words):
        ends = range(min(len(words), start + lexicon.longest_from.get(lowered[start], 1)), start, -1)
        end = next((end for end in ends if lowered[start:end] in lexicon.meanings), start + 1)
        if (text := " ".join(words[start:end])) not in lexicon.tokens:
            lexicon.tokens[text] = _phrase_token(lowered[start:end], text, lexicon)
        yield lexicon.tokens[text]
        start = end


def _phrase_token(phrase: tuple[str, ...], text: str, lexicon: Lexicon) -> Token:
    kind, value = lexicon.meanings.get(phrase, ("word", phrase[0]))
    if kind == "word" and text.isdecimal():
        return Token("number", text=text, quantity=Quantity(Decimal(text), ""))
    if kind == "word" and value.endswith("ly") and value not in _NOT_ADVERBS:
        kind, value = "filler", "adverb"
    is_past = phrase[0] in lexicon.past_tenses or (phrase[0].endswith("ed") and not phrase[0].endswith("eed"))
    times = (_when(value),) if kind == "time" else ()
    return Token(kind, value, text, times=times, hedge=lexicon.hedges.get(phrase), is_past=is_past)


def _when(meaning: str) -> When:
    kind, _, detail = meaning.partition(":")
    if kind == "part":
        first, last = map(int, detail.split("-"))
        return When("part", first, last)
    return When("part" if kind == "year" else kind, offset=int(detail) if detail else None)


def _token(atom: re.Match[str]) -> Token:
    text = atom[0].strip()
    if atom["mark"]:
        return Token("mark", text if text in ",:()" else "-" if atom[0] in "-–" else "dash", text)
    if atom["speed"]:
        return _speed(atom)
    if when := _stated_time(atom):
        return Token("time", "year" if when.kind == "part" else when.kind, text, times=(when,))
    if atom["rank"]:
        place = atom["rank"].lower()
        number = int(place) if place.isdecimal() else NUMBER_WORDS.get(place, 1)
        return Token("quantity", text=text, quantity=Quantity(Decimal(number), "rank"))
    quantity = _quantity(atom)
    is_measured = quantity.unit and quantity.unit not in SCALE_OF
    return Token("quantity" if is_measured else "number", atom["sign"] or "", text, quantity)


def _stated_time(atom: re.Match[str]) -> When | None:
    if atom["date"]:
        day = parse_date(atom["date"])
        return When("date", day=day) if day else When("vague")
    if atom["month"]:
        return When("month", month_number(atom["month"]))
    if atom["named_year"]:
        naming = "fiscal" if atom["naming"].lower().startswith("f") else "calendar"
        return When("part", year=full_year(atom["named_year"]), naming=naming)
    is_year = atom["short_year"] or re.fullmatch(r"20\d\d", atom[0])
    return When("part", year=full_year(atom["short_year"] or atom[0])) if is_year else None


def _speed(atom: re.Match[str]) -> Token:
    *others, last = atom["speed"].split("/")
    gbps = Decimal(last.replace(",", "")) * (1000 if atom["rate"].lower() == "t" else 1)
    if others or gbps < _SLOWEST_TRACKED_GBPS:
        return Token("outside", "speed", atom[0])
    return Token("speed", f"{int(gbps)}g", atom[0])


def _quantity(atom: re.Match[str]) -> Quantity:
    value = Decimal((atom["money"] or atom["dollars"] or atom["number"]).replace(",", ""))
    scale = SCALE_OF.get((atom["scale"] or atom["dollar_scale"] or atom["count_scale"] or "").casefold(), "")
    if not atom["number"]:
        currency = (atom["currency"] or "$").casefold()
        return Quantity(value, f"{_CURRENCIES[currency]}_{scale}".rstrip("_"))
    unit = next((unit for unit in ("points", "percent", "multiple") if atom[unit]), scale)
    return Quantity(-value if atom["sign"] in ("-", "−") else value, unit)
