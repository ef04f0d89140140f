"""What both SEC readers give: numeric facts, grouped by the filing that reported them."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import NamedTuple

Dimensions = tuple[tuple[str, str], ...]
"""Axis and member pairs, sorted."""


class Fact(NamedTuple):
    concept: str
    start: date | None
    end: date
    dimensions: Dimensions
    unit: str
    value: Decimal
    decimals: int | None


@dataclass
class Filing:
    cik: int
    company: str
    form: str
    facts: list[Fact] = field(default_factory=list)
    fiscal_year: int | None = None
    accession: str | None = None
    filed_on: date | None = None
    problems: list[str] = field(default_factory=list)
    """Facts that could not be read. Each costs only itself."""
