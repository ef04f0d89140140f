"""The words for periods, dates and amounts that tables and prose share. All are in lower case."""

import re
from collections.abc import Iterable
from typing import Literal

from warehouse.records.fields import YEARS

Hedge = Literal["about", "nearly", "more_than", "less_than"]

# Not `calendar.month_name`, which follows the locale.
MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
SHORT_MONTHS = ("sept", *(name[:3] for name in MONTHS if len(name) > 3))
ORDINALS = {
    1: ("first", "1st"), 2: ("second", "2nd"), 3: ("third", "3rd"), 4: ("fourth", "4th"),
    5: ("fifth", "5th"), 6: ("sixth", "6th"), 7: ("seventh", "7th"),
}  # fmt: skip
QUARTER_WORDS, HALF_WORDS = ("quarter", "qtr"), ("half",)

_ONES = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: number for number, word in enumerate(_ONES.split(), 1)} | {
    word: 10 * number for number, word in enumerate(_TENS.split(), 2)
}
_SHORT_SCALES = {
    "thousand": ("k",),
    "million": ("m", "mm", "mn", "mln", "mio", "mil"),
    "billion": ("b", "bn", "bln", "bil", "mrd"),
    "trillion": ("t", "tn", "trn"),
}
SCALE_OF = {word: scale for scale, words in _SHORT_SCALES.items() for word in (scale, *words)}
"""As they follow a number."""
HEADING_SCALE_OF = (
    SCALE_OF | {f"{scale}s": scale for scale in _SHORT_SCALES} | dict.fromkeys(("000", "000s"), "thousand")
)
CURRENCIES = frozenset(
    "usd eur gbp jpy cny twd hkd krw inr sgd myr thb vnd idr php aud nzd cad mxn brl "  # noqa: SIM905
    "chf sek nok dkk pln czk huf ils aed sar zar try".split()
)
SHARED_SIGNS = {"$": ("usd", "twd", "hkd", "cad", "aud", "sgd", "nzd", "mxn"), "¥": ("cny", "jpy")}
"""The signs that several currencies share."""
CURRENCY_OF = {
    "us$": "usd", "$us": "usd", "nt$": "twd", "ntd": "twd", "hk$": "hkd", "c$": "cad", "ca$": "cad",
    "a$": "aud", "au$": "aud", "s$": "sgd", "rmb": "cny", "cn¥": "cny",
    "€": "eur", "£": "gbp", "₩": "krw", "₹": "inr",
}  # fmt: skip
"""The signs that mean one currency only."""
_CURRENCY_NAMES = {
    "usd": ("u.s. dollar", "us dollar"), "cad": ("canadian",), "twd": ("taiwan",), "hkd": ("hong kong",),
    "aud": ("australian",), "sgd": ("singapore",), "eur": ("euro", "euros"), "cny": ("yuan", "renminbi"),
    "jpy": ("yen",),
}  # fmt: skip
CURRENCY_NAMED = {name: code for code, names in _CURRENCY_NAMES.items() for name in names}
CURRENCY_CODES = frozenset({*CURRENCY_OF.values(), *CURRENCY_NAMED.values()})
"""Those that are safe in running text, where "try 5" is no sum of money."""
HEDGES: dict[Hedge, tuple[str, ...]] = {
    "more_than": ("more than", "greater than", "at least", "over", "above", ">"),
    "less_than": ("less than", "at most", "under", "below", "<"),
    "about": ("about", "approximately", "approx", "around", "roughly", "circa", "~"),
    "nearly": ("nearly", "almost", "close to"),
}
NOT_GAAP = r"\bnon[\s‑–-]{0,2}(?:gaap|ifrs)\b"
NON_GAAP = rf"{NOT_GAAP}|\badjusted\b|\badj\b\.?"
GAAP = r"\b(?:u[. ]?s\.?[ ])?(?:gaap|ifrs)\b"
ON_THE_YEAR = r"y[ /-]?[ot]?[ -]?y|yr[ /]yr|fy[ /]fy|year[ -](?:over|on|to)[ -]year|on[ ]the[ ]year"
ON_THE_QUARTER = r"q[ /-]?[ot]?[ -]?q|quarter[ -](?:over|on|to)[ -]quarter|on[ ]the[ ]quarter|sequential|seq"
FOOTNOTE_MARK = r"\((?:\d\d?|[a-z]|[ivx]{1,4})(?:, ?\w)*\)|\[\w\w?\]|[*†‡]+"


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of the words, the longest first."""
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})"


MONTH = any_of((*MONTHS, *SHORT_MONTHS))


def month_number(word: str) -> int:
    """Of a month's name, or three or more of its first letters; 0 for any other word."""
    numbers = (number for number, name in enumerate(MONTHS, 1) if name.startswith(word.casefold()))
    return next(numbers, 0) if len(word) >= 3 else 0


def full_year(digits: str) -> int:
    """Two digits are the year between 1990 and 2089."""
    return int(digits) if len(digits) > 2 else YEARS[0] + (int(digits) - YEARS[0]) % 100
