"""The terms that head a table's columns: lengths of time, days, quarters, years, changes and bases."""

import re
from typing import NamedTuple

from pipelines.readers.words import (
    FOOTNOTE_MARK,
    GAAP,
    MONTH,
    NON_GAAP,
    NUMBER_WORDS,
    ON_THE_QUARTER,
    ON_THE_YEAR,
    ORDINALS,
    any_of,
    full_year,
    month_number,
)

PERIOD_KINDS = ("length", "day", "part", "year")
_QUARTERS_IN = {"month": 1 / 3, "week": 1 / 13, "quarter": 1, "year": 4}
_NTH = {word: number for number, words in ORDINALS.items() for word in words if number <= 4}
_COUNT = rf"\d\d?|{any_of(NUMBER_WORDS)}(?:[ -]{any_of(NUMBER_WORDS)})?"
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\b(\d{4})-(\d\d)-(\d\d)\b", r"\2/\3/\1"),
        (r"\bf?([1-4])q(?=\b|\d|f)|\bfq([1-4])", r"q\1\2"),
        (r"\b([12])h(?=\b|\d|f)", r"h\1"),
        (r"(?<=\d\d)(?=q[1-4]\b)", " "),
        (r"\b(q[1-4]|h[12])[ '-]{0,2}f?(\d\d)\b(?![.,]\d)", r"\1 fy\2"),
        (r"\b(q[1-4]|h[12])(?=f|20)", r"\1 "),
        (r"\bytd/ytd\b", "y/y"),
        (r"\bq[1-4] ((?:fy)?\d{2,4}) ytd\b|\bytd q[1-4] ((?:fy)?\d{2,4})", r"ytd \1\2"),
        (r"(quarter (?:of )?(?:fiscal )?(\d{4})) \(q[1-4] \2\)", r"\1"),
        (r"(?<=[\dy])([ae])\b", r" \1_mark"),
    )
]
_YEAR = r"(?:(?:full[ -])?(?:fiscal(?:[ ]year)?|fy|f|year)[ ]?'?(?:20)?\d\d|20\d\d)\b"
_PERIOD = rf"(?:(?:q[1-4]|{MONTH}\.?[ ]\d\d?,?)[ ])?{_YEAR}"
_TERM = re.compile(
    rf"""(?P<change>(?:vs\.?|versus|compared[ ](?:to|with))[ ]{_PERIOD})
    |(?P<yoy>(?:{ON_THE_YEAR}|(?:vs\.?|from)[ ](?:prior|last)[ ]year)
        \b(?:[ ]?%)?)
    |(?P<qoq>(?:{ON_THE_QUARTER}|(?:vs\.?|from)[ ](?:prior|last)[ ]quarter)\b(?:[ ]?%)?)
    |(?P<share>(?:as[ ]a[ ])?(?:%|percent(?:age)?)[ ]of(?:[ ](?:total|net|revenues?|sales))*|mix\b)
    |(?P<change_>(?:[%$][ ]?|percent(?:age)?[ ])?(?:change|chg|variance|growth|increase(?:/decrease)?)\b
        (?:[ ]?%|[ ]in[ ](?:dollars|percent))?)
    |(?P<part>q[1-4]\b|h[12]\b|ytd\b|year[ -]to[ -]date
        |(?P<nth>{any_of(_NTH)})[ -](?:fiscal[ ])?(?:quarter|half))
    |(?P<year>{_YEAR})
    |(?P<length>(?:(?P<count>{_COUNT})[ -])?(?:fiscal[ ]|full[ -])?(?P<unit>month|week|quarter|year)s?\b)
    |(?P<day>(?P<month>{MONTH})\.?[ ](?P<date>\d\d?)\b
        |(?P<date_>\d\d?)[ ](?P<month_>{MONTH})\b(?![.]?[ ]\d\d?\b))
    |(?P<numeric>(?P<mm>\d\d?)/(?P<dd>\d\d?)/(?P<yy>\d{{4}}|\d\d)\b)
    |(?P<adjusted>{NON_GAAP})|(?P<gaap>{GAAP})
    |(?P<superseded>(?:previous|prior|original)[ ](?:guidance|outlook))
    |(?P<guidance>(?:guidance|outlook|forecast|e_mark)\b)|(?P<actual>(?:actuals?|a_mark)\b)
    |(?P<low>low\b)|(?P<high>high\b)|(?P<note>notes?\b)
    |(?P<plain>(?:for|the|as|of|at|end(?:ed|ing)?|periods?|(?:un)?audited|amounts?|value|results?|fiscal|range
        |business|financial|updated|current|revised|reported|net|revenues?)\b)
    |(?P<word>[^\W_]+)""",
    re.VERBOSE,
)
_ASIDE = re.compile(
    rf"{FOOTNOTE_MARK}|\((?:[^()]*(?:illions?|thousands?|000|audited)[^()]*|decrease|\W*[mb]?)\)"
)


class Term(NamedTuple):
    kind: str
    """A period's: length, day, part or year. A column's role: yoy, qoq, change, share, low, high or note.
    Its basis: gaap, adjusted, actual, guidance or superseded. Or `word`, for one that is not known."""
    numbers: tuple[int, ...] = ()
    """A length in quarters, a month and its day, a year, or the first and last quarters of a part."""
    is_fiscal: bool = False


def terms_in(text: str) -> list[Term]:
    words = _ASIDE.sub(" ", text.lower())
    for pattern, replacement in _RESPELLINGS:
        words = pattern.sub(replacement, words)
    return [term for match in _TERM.finditer(" ".join(words.split())) for term in _terms(match)]


def heading_terms(text: str) -> list[Term]:
    """The terms of a line that heads columns, after any words that head the rows. None for a title."""
    terms = terms_in(text)
    start = max((place + 1 for place, term in enumerate(terms) if term.kind == "word"), default=0)
    is_title = any(term.kind in PERIOD_KINDS for term in terms[:start])
    return [] if is_title else terms[start:]


def names_period(terms: list[Term]) -> bool:
    return any(term.kind in PERIOD_KINDS for term in terms)


def _terms(match: re.Match[str]) -> list[Term]:
    kind = (match.lastgroup or "").rstrip("_")
    if kind == "numeric":
        return [Term("day", (int(match["mm"]), int(match["dd"]))), Term("year", (full_year(match["yy"]),))]
    if kind == "day":
        month = month_number(match["month"] or match["month_"])
        return [Term(kind, (month, int(match["date"] or match["date_"])))]
    if kind == "year":
        return [Term(kind, (full_year(re.sub(r"\D", "", match[0])),), not match[0].isdecimal())]
    if kind == "part":
        return [Term(kind, _quarters_of(match))]
    if kind == "length":
        words = re.split("[ -]", match["count"] or "1")
        quarters = sum(NUMBER_WORDS.get(word) or int(word) for word in words) * _QUARTERS_IN[match["unit"]]
        return [Term(kind, (round(quarters),)) if 1 <= round(quarters) <= 4 else Term("word")]
    return [] if kind == "plain" else [Term(kind)]


def _quarters_of(match: re.Match[str]) -> tuple[int, ...]:
    """Nothing for the year to date, whose end depends on the quarter that is being reported."""
    if match[0].startswith("y"):
        return ()
    number = _NTH[match["nth"]] if match["nth"] else int(match[0][1])
    is_half = match[0].startswith("h") or match[0].endswith("half")
    return (2 * number - 1, 2 * number) if is_half else (number, number)
