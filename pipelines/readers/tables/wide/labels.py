"""What a line's label means, by itself and under the section that it stands in."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from pipelines.readers.tables.cells import NumberCell, without_footnote
from pipelines.readers.tables.keywords import Label, parse_label
from pipelines.readers.tables.names import Names
from pipelines.readers.tables.units import split_unit
from pipelines.readers.words import NON_GAAP

_FIGURE = re.compile(
    r"[^a-z\d]{0,4}(?:[a-z]{1,3}\$|[a-z]{3} )?[^a-z\d]{0,2}\d[\d.,'’ ]*\W{0,3}[a-z]{0,8}\W{0,3}", re.I
)
_REWORDINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^[^\w%]+|[\s:]+$", ""),
        (
            r"(?<!non-)(?<!non )\(?\b(?:us )?gaap\b\)?|\((?:as )?reported\)"
            r"|^reported\b|, (?:net|total)$|\(net\)",
            "",
        ),
        (rf"^(.+?)[\s,(-]+({NON_GAAP})\)?$", r"adjusted \1"),
        (NON_GAAP, "adjusted"),
        (r"^\s*(?:(?:total|net|consolidated)\s+)+", ""),
        (r"\b(?:revenues|revs?|sales/revenue|turnover)\b|(?<!cost of )\b(?:net )?sales\b", "revenue"),
        (r"\bcost of (?:goods sold|goods and services|net revenue)\b", "cost of sales"),
        (r"\bgross income\b", "gross profit"),
        (r"\bgm\b", "gross margin"),
        (r"\bgross (?:profit )?margin\s*%$", "gross margin (%)"),
        (r"^revenue\s*(?:[-–:,]|from)\s*([a-z][\w -]+)$", r"\1 revenue"),
        (r"\s+segment\b", ""),
    )
]
_SAYS_REVENUE = re.compile(r"revenue|\w\s+sales", re.IGNORECASE)
_PIECE_OF_A_SECTION = re.compile(r"total|(?:non-?)?current|long-term", re.IGNORECASE)
NOT_REVENUE = re.compile(
    r"\bcosts?\b|\bcog|expens|\bopex|margin|\bgm\b|profit"
    r"|(?<!statement of )(?<!statements of )income(?! statement)"
    r"|\bebit|deferred|unearned|backlog|\brpo\b|obligation|\border|booking|billing|inventor"
    r"|\basset|liabilit|\bunits\b"
    r"|shipment|volume|\basps?\b|\bprice|headcount|employee|capex|goodwill|depreciation|compensation|\btam\b",
    re.IGNORECASE,
)
"""Headings under which "Product" or "Networking" is not revenue."""
_NOT_THE_FIGURES = re.compile(
    r"guid(?:e|ance)\b|consensus|street|scenario|\b(?:bull|bear|prior|previous|old|ltm|ttm|ytd)\b|varian"
    r"|pro[- ]?forma|trailing|cumulative|year[- ]to[- ]date|constant currency|sensitivit",
    re.IGNORECASE,
)
"""Headings under which even "Revenue" or "Inventory" is something else."""
_PERHAPS_NOT_THE_FIGURES = re.compile(
    r"cash ?flows?|^s?cfs?$|activities|working capital|\bchanges?\b|growth|% of|as a %|percent|common[- ]size"
    r"|\b(?:mix|shares?|days|turns|beat|cagr|tam)\b|outlook|surprise|market size",
    re.IGNORECASE,
)
"""Under these an amount is read only if it matches the filings."""
_STATEMENT = re.compile(r"balance sheet|cash ?flow|\bgaap\b", re.IGNORECASE)
_OF_ONE_SECTION = re.compile(
    r"cash ?flow|^s?cfs?$|cost of|\bcogs\b|common[- ]size|backlog|bookings|\borders\b|deferred"
    r"|gross (?:margin|profit)|operating (?:income|profit)|cumulative",
    re.IGNORECASE,
)
_OF_A_MODEL = re.compile(r"\band\b|&|income statement|balance sheet|model", re.IGNORECASE)
HAS_AN_ADJUSTED_TWIN = ("gross_profit", "cost_of_sales")
_LONGEST_LABEL = 120


def is_figure(cell: str) -> bool:
    return type(cell) is NumberCell or bool(_FIGURE.fullmatch(cell[:40]))


class Labels:
    """The catalog's lines, as models and terminals word them."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.meaning = lru_cache(maxsize=16_384)(self._find)

    def is_known(self, label: str) -> bool:
        meaning = self.meaning(label)
        return bool(meaning and meaning.metric)

    def _find(self, label: str) -> Label | None:
        if not label or len(label) > _LONGEST_LABEL:
            return None
        plain = without_footnote(label)
        if found := self._parsed(plain):
            return found
        words, unit = split_unit(plain)
        words = words.casefold()
        for pattern, replacement in _REWORDINGS:
            words = pattern.sub(replacement, words).strip()
        found = self._parsed(words)
        return found and found._replace(unit=found.unit.or_else(unit))

    def _parsed(self, words: str) -> Label | None:
        try:
            return parse_label(self.names, words)
        except ValueError:
            return None


def is_bare(label: str, meaning: Label) -> bool:
    """`Product` is revenue only by its place. `Product revenue` says so."""
    return is_revenue(meaning) and not _SAYS_REVENUE.search(label)


def is_revenue(meaning: Label) -> bool:
    metric = meaning.metric or ""
    return metric.endswith("revenue") and "deferred" not in metric


def heads_its_lines(title: str, labels: Labels) -> bool:
    """A title may be a section's heading too, unless it is the name of a whole model."""
    meaning = labels.meaning(title)
    return bool(meaning and meaning.measure) or bool(
        _OF_ONE_SECTION.search(title) and not _OF_A_MODEL.search(title)
    )


@dataclass(frozen=True)
class Section:
    heading: str = ""
    is_adjusted: bool | None = False
    """None under a reconciliation, where a line may be either."""
    is_open: bool = True
    """Until its total, or an empty row."""

    def followed_by(self, heading: str) -> "Section":
        """Non-GAAP holds through the headings below it, until one names another statement."""
        rest, adjusted = re.subn(NON_GAAP, "", heading, flags=re.IGNORECASE)
        if adjusted:
            return Section(heading, None if re.search(r"\bgaap\b|reconcil", rest, re.IGNORECASE) else True)
        return Section(heading, False if _STATEMENT.search(heading) else self.is_adjusted)

    def closed(self) -> "Section":
        return replace(self, is_open=False)

    def completes(self, label: str, labels: Labels) -> Label | None:
        """`Total` under "Revenue", `Current` under "Deferred revenue", and the reverse."""
        if _PIECE_OF_A_SECTION.fullmatch(label.rstrip(":")) and self.is_open:
            return labels.meaning(f"{label.rstrip(':')} {self.heading}")
        term = re.match(r"((?:non-?)?current|long-term) liabilities", self.heading, re.IGNORECASE)
        return labels.meaning(f"{term[1]} {label}") if term and self.is_open else None

    def read(self, label: str, meaning: Label, labels: Labels) -> Label | None:
        """What the line is in this section; None if that is nothing in the catalog."""
        own = labels.meaning(self.heading) if self.heading else None
        if own and own.measure and own.measure != "margin" and not meaning.measure:
            if own.metric and not is_revenue(own):
                return None
            return meaning._replace(measure=own.measure, of=own.of, unit=own.unit)
        if _NOT_THE_FIGURES.search(self.heading):
            return None
        is_part = is_revenue(meaning) and meaning.metric != "revenue" and self.is_open
        if NOT_REVENUE.search(self.heading) and (is_part or is_bare(label, meaning)):
            return None
        if self.is_adjusted is False or re.search(r"\bgaap\b", label, re.IGNORECASE):
            return meaning
        if meaning.metric == "gross_profit" and self.is_adjusted:
            return meaning._replace(metric="adjusted_gross_profit")
        return None if meaning.metric in HAS_AN_ADJUSTED_TWIN else meaning

    def casts_doubt_on(self, meaning: Label, labels: Labels) -> bool:
        """Under "Data center", too, `Revenue` and `Gross profit` may be the segment's alone."""
        own = labels.meaning(self.heading) if self.heading and self.is_open else None
        if own and own.metric != "revenue" and is_bare(self.heading, own):
            return meaning.metric in ("revenue", *HAS_AN_ADJUSTED_TWIN)
        return meaning.measure in (None, "margin") and bool(_PERHAPS_NOT_THE_FIGURES.search(self.heading))
