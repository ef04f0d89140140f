"""The words of the columns that take one of a few: a measure, a basis, a stage."""

import re
from functools import cache
from typing import Any, Literal, NamedTuple, get_args, get_origin

from pipelines.readers.tables.names import Names, Spellings, UnknownNameError, key_of
from pipelines.readers.tables.numbers import HEDGE_OF
from pipelines.readers.tables.units import NO_UNIT, Unit, split_unit
from pipelines.readers.words import ON_THE_QUARTER, ON_THE_YEAR
from warehouse.records.entered import Record, Signal, VendorFigure
from warehouse.records.fields import SIGNAL_READINGS

_OTHER_WORDS: dict[str, tuple[str, ...]] = {
    "level": ("value", "amount", "absolute"),
    "run_rate": ("annual run rate", "annualized run rate", "annualised run rate"),
    "share": ("market share", "revenue share", "share of", "mix"),
    "revenue": ("sales", "market size"),
    "rank": ("ranking",),
    "exact": ("exactly",),
    "reported": ("actual", "actuals", "act", "a"),
    "guidance": ("guide", "guided", "outlook"),
    "estimate": ("estimates", "estimated", "est", "e", "forecast", "projected"),
    "judgement": ("judgment",),
    "infiniband": ("IB",),
    "optics": ("optic",),
    "optic": ("optics", "transceiver"),
    "nic": ("network card",),
}
_TRUTH = {
    "true": ("true", "yes", "y", "1", "1.0", "forecast"),
    "false": ("false", "no", "n", "0", "0.0", "actual"),
}
_TRUTH_OF = {word: truth == "true" for truth, words in _TRUTH.items() for word in words}
_COMPARISONS = {
    "yoy": re.compile(rf"\b({ON_THE_YEAR})\b"),
    "qoq": re.compile(rf"\b({ON_THE_QUARTER})\b"),
}
_MOVEMENT = re.compile(r"\b(growth|change|chg)\b|%")
_BARE_MOVEMENT = re.compile(r"(.*?)[\s,(%]*(growth|change)[\s%)]*")
_SHARE = re.compile(r"(.*?)[\s,(]*(?:as )?(?:a )?(?:%|percent|share) of (.+?)\)?")
_RUN_RATE = re.compile(r"(.*?)[\s,(]*(?:annual\w* )?run[- ]?rate\)?")
_MARGINS = {
    "grossmargin": "gross_profit",
    "gaapgrossmargin": "gross_profit",
    "adjustedgrossmargin": "adjusted_gross_profit",
    "nongaapgrossmargin": "adjusted_gross_profit",
}
_LONGEST_LABEL = 120


def choices(model: type[Record], field: str) -> tuple[str, ...]:
    """The words that a field takes; none if it is not such a field."""
    if (model, field) == (Signal, "reading"):
        return tuple(reading for readings in SIGNAL_READINGS.values() for reading in readings)
    words = _literals(model.model_fields[field].annotation)
    # Such a row is stored as a record of its own kind.
    return (*words, "estimate") if (model, field) == (VendorFigure, "basis") else words


def _literals(annotation: Any) -> tuple[str, ...]:
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    return tuple(word for option in get_args(annotation) for word in _literals(option))


@cache
def keywords(model: type[Record], field: str) -> Spellings:
    spellings = {word: (word, *_OTHER_WORDS.get(word, ())) for word in choices(model, field)}
    return Spellings(field.replace("_", " "), spellings)


def parse_qualifier(model: type[Record], text: str) -> str:
    hedge = HEDGE_OF.get(text.casefold())
    return hedge or ("exact" if text == "=" else keywords(model, "qualifier").resolve(text))


def parse_truth(text: str) -> bool:
    truth = _TRUTH_OF.get(text.casefold().rstrip("."))
    if truth is None:
        raise ValueError("write true or false")
    return truth


def parse_measure(model: type[Record], text: str) -> str:
    """A measure, or only `yoy` or `qoq`: the unit then tells a growth rate from a change in money."""
    vocabulary = keywords(model, "measure")
    if measure := vocabulary.find(text):
        return measure
    rest, comparison = _without_comparison(text.casefold())
    if comparison and not key_of(rest):
        return comparison
    if key_of(text) in ("growth", "change"):
        raise ValueError(f"this is ambiguous; write {key_of(text)}_yoy or {key_of(text)}_qoq")
    raise ValueError(vocabulary.complaint(text))


def _without_comparison(text: str) -> tuple[str, str | None]:
    text = text.replace("_", " ")
    found = [name for name, pattern in _COMPARISONS.items() if pattern.search(text)]
    if len(found) != 1:
        return text, None
    measure = f"growth_{found[0]}" if "growth" in text else found[0]
    return _MOVEMENT.sub("", _COMPARISONS[found[0]].sub("", text)), measure


class Label(NamedTuple):
    """What a line's label says: `Networking revenue ($M)`, `Revenue growth y/y`, `% of revenue`."""

    metric: str | None
    """None where the label only qualifies the line above it."""
    measure: str | None = None
    of: str | None = None
    unit: Unit = NO_UNIT


def parse_label(names: Names, text: str) -> Label:
    metrics = names.metrics
    words, unit = split_unit(text)
    if "%" not in words and (metric := metrics.find(words)):
        return Label(metric, unit=unit)
    if len(text) > _LONGEST_LABEL:
        raise UnknownNameError(metrics, text)
    if metric := _MARGINS.get(key_of(words)):
        return Label(metric, "margin", unit=Unit("percent") if "%" in text else unit)
    words, of = words.casefold(), None
    rest, measure = _without_comparison(words)
    if share := _SHARE.fullmatch(words):
        rest, measure, of = share[1], "share", metrics.resolve(share[2])
    elif run_rate := _RUN_RATE.fullmatch(words):
        rest, measure = run_rate[1], "run_rate"
    elif not measure and (bare := _BARE_MOVEMENT.fullmatch(words)) and (not bare[1] or metrics.find(bare[1])):
        raise ValueError(f"this is ambiguous; say whether the {bare[2]} is y/y or q/q")
    if not measure:
        raise (
            ValueError("say what it is a percentage of") if "%" in words else UnknownNameError(metrics, words)
        )
    rest, inner_unit = split_unit(rest.strip(" ,-:"))
    unit = Unit("percent") if "%" in words else unit if unit != NO_UNIT else inner_unit
    return Label(metrics.resolve(rest) if key_of(rest) else None, measure, of, unit)
