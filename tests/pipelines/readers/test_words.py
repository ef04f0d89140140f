"""A word that tables and prose share means the same in both. All figures are invented."""

import pytest

from pipelines.readers.documents.dates import parse_date as date_in_prose
from pipelines.readers.tables.dates import parse_date
from pipelines.readers.tables.notation import Notation
from pipelines.readers.words import CURRENCY_OF, HEDGES, MONTHS, SCALE_OF, SHORT_MONTHS
from tests.pipelines.readers.prose.support import read
from tests.pipelines.readers.tables.saving import HEADER, records_of


def in_both(amount, period="Q3 FY27"):
    (row,) = records_of(f"{HEADER}\nanet,revenue,level,{period},{amount},,Invented")
    (proposal,) = read(f"In {period}, revenue was {amount}.", vendor="arista").proposals
    return {(item.period, item.qualifier, item.value, item.unit) for item in (row, proposal.record)}


def test_scales_currencies_and_hedges():
    for word, scale in SCALE_OF.items():
        assert in_both(f"$5 {word}") == {("FY2027Q3", "exact", 5, f"usd_{scale}")}, word
    for sign, currency in CURRENCY_OF.items():
        assert in_both(f"{sign.upper()}5 million") == {("FY2027Q3", "exact", 5, f"{currency}_million")}, sign
    for hedge, words in HEDGES.items():
        for word in words:
            assert in_both(f"{word} $5B") == {("FY2027Q3", hedge, 5, "usd_billion")}, word


@pytest.mark.parametrize(
    ("words", "period"),
    [
        ("the third quarter of 2026", "FY2026Q3"),
        ("2nd qtr 2026", "FY2026Q2"),
        ("the second half of 2025", "FY2025H2"),
        ("1Q26", "FY2026Q1"),
        ("4Q99", "FY1999Q4"),
        ("Q4 FY99", "FY1999Q4"),
    ],
)
def test_periods(words, period):
    assert in_both("$5B", words) == {(period, "exact", 5, "usd_billion")}


def test_months():
    for name in (*MONTHS, *SHORT_MONTHS):
        text = f"{name.title()} 7, 2026"
        day = date_in_prose(text)
        assert (f"{day:%b}", day.isoformat()) == (name[:3].title(), parse_date(text, Notation()))
