"""Units as people write them: `$M`, `USD bn`, `NT$ millions`, `%`, `x`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pipelines.readers.tables.cells import narrow
from pipelines.readers.words import CURRENCIES as CURRENCIES
from pipelines.readers.words import CURRENCY_NAMED, CURRENCY_OF, HEADING_SCALE_OF, SHARED_SIGNS, any_of

_BASES = {
    "usd": ("dollar", "dollars"),
    "percent": ("%", "pct", "percentage"),
    "multiple": ("x", "×", "times", "fold"),
    "rank": ("#", "no", "st", "nd", "rd", "th"),
    "ports": ("port",),
}
_BASE_OF = CURRENCY_OF | CURRENCY_NAMED | {name: name for name in (*CURRENCIES, *SHARED_SIGNS)}
_BASE_OF |= {word: base for base, words in _BASES.items() for word in (base, *words)}
_FILLERS = ("in", "of", "us", "u", "s")
_LONG_SIGN = any_of(sign for sign in CURRENCY_OF if not sign.isalpha())
_WORD = re.compile(rf"{_LONG_SIGN}(?<!\$us(?=[a-z]))|[a-z]+|000s?|[^\s_.,'’()\[\]-]")
_LONGEST_UNIT = 40
HOW_TO_WRITE = "usd_million, usd_billion, twd_million, percent or multiple"


class Unit(NamedTuple):
    """As much of a unit as one cell or heading says."""

    base: str | None = None
    """A currency, a sign that several share, `percent`, `multiple`, `rank` or `ports`."""
    scale: str | None = None

    @property
    def is_rate(self) -> bool:
        return self.base in ("percent", "multiple")

    def joined(self, other: "Unit") -> "Unit | None":
        """What the two say together; None where they contradict each other."""
        base, scale = self.base or other.base, self.scale or other.scale
        if self.base and other.base and self.base != other.base:
            sign, code = sorted((self.base, other.base), key=len)
            if code not in SHARED_SIGNS.get(sign, ()):
                return None
            base = code
        if (other.scale and scale != other.scale) or (scale and base in ("percent", "multiple", "rank")):
            return None
        return Unit(base, scale)

    def or_else(self, default: "Unit") -> "Unit":
        """Filled in from the default, as far as that does not contradict it."""
        return self.joined(default) or self.joined(Unit(default.base)) or self

    def __str__(self) -> str:
        return " ".join(filter(None, self))


NO_UNIT = Unit()


def find_unit(text: str) -> Unit | None:
    """None if any of the text is not part of a unit. Empty text is `NO_UNIT`."""
    if len(text) > _LONGEST_UNIT:
        return None
    unit: Unit | None = NO_UNIT
    for word in _WORD.findall(narrow(text).casefold().replace("per cent", "percent").replace("￥", "¥")):
        part = _word_unit(word)
        unit = unit.joined(part) if unit and part else None
    return unit


def _word_unit(word: str) -> Unit | None:
    if word in _BASE_OF or word in HEADING_SCALE_OF:
        return Unit(_BASE_OF.get(word), HEADING_SCALE_OF.get(word))
    # Run together: USDm, MEUR.
    for base, scale in ((word[:3], word[3:]), (word[-3:], word[:-3])):
        if base in _BASE_OF and scale in HEADING_SCALE_OF:
            return Unit(_BASE_OF[base], HEADING_SCALE_OF[scale])
    return NO_UNIT if word in _FILLERS else None


def parse_unit(text: str) -> Unit:
    unit = find_unit(text)
    if unit is None or unit == NO_UNIT:
        raise ValueError(f"this is not a unit; write it as {HOW_TO_WRITE}")
    return unit


def split_unit(label: str) -> tuple[str, Unit]:
    """`Revenue ($M)` is `Revenue` and its unit."""
    for pattern in (r"(.*?)\s*[(\[]([^()\[\]]+)[)\]]", r"(.*?)(?:,| in|(?=\s[$%€£]))\s*([^,]+)"):
        match = re.fullmatch(pattern, label) if len(label) < 200 else None
        if match and (unit := find_unit(match[2])) and unit != NO_UNIT:
            return match[1], unit
    return label, NO_UNIT


def unit_in_titles(titles: Iterable[str]) -> Unit:
    """The first money unit that these lines state: `NVIDIA model ($ in millions, except per share)`."""
    return next((unit for unit in map(_unit_in_title, titles) if unit != NO_UNIT), NO_UNIT)


def _unit_in_title(title: str) -> Unit:
    words = _WORD.findall(narrow(title[:300]).casefold())
    units = [_word_unit(word) for word in words]
    for start in range(len(units)):
        found = NO_UNIT
        for unit in units[start : start + 5]:
            if unit is None or unit.base in ("percent", "multiple", "rank", "ports"):
                break
            found = found.joined(unit) or found
        if found.scale and (found.base or words[start] == "in"):
            return found
    # With no currency, a scale counts only where it stands alone: `(millions)`, `'000`.
    alone = (find_unit(piece) for piece in re.split(r"[()\[\],;]", title[:300]) if len(piece.strip()) > 2)
    return next(
        (unit for unit in alone if unit and unit.scale and not unit.base and not re.search(r"\d,000", title)),
        NO_UNIT,
    )


def unit_name(unit: Unit, own_currency: str) -> str:
    """The record's unit. `own_currency`, what the vendor reports in, settles a shared sign."""
    base, own = unit.base, own_currency.lower()
    if base in ("percent", "multiple", "rank"):
        return base
    if base == "ports":
        return f"{unit.scale}_ports" if unit.scale else base
    if base is None and unit.scale is None:
        raise ValueError("it has no unit. Write one in the value ($14.8B, 18%, 2.6x) or in a `unit` column")
    if base is None and own != "usd":
        raise ValueError(f"it names no currency. Write its unit as {own}_{unit.scale} or usd_{unit.scale}")
    if base == "$" and own != "usd" and own in SHARED_SIGNS["$"]:
        raise ValueError(
            f"$ is ambiguous for a vendor that reports in {own_currency}. Write US$ or {own_currency}"
        )
    if base == "¥" and own not in SHARED_SIGNS["¥"]:
        raise ValueError("¥ is ambiguous. Write CNY or JPY")
    currency = own if base == "¥" else "usd" if base in (None, "$") else str(base)
    return f"{currency}_{unit.scale}" if unit.scale else currency
