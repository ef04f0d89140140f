from dataclasses import replace
from decimal import Decimal

import pytest

from warehouse.figures.figure import Figure, Interval
from warehouse.figures.prose import figure_words, growth_verb, growth_words, quotation, share_words
from warehouse.figures.wording import amount, in_words, stated_share

FILED = Figure("id", "Invented", Interval(1.2e9, 1.15e9, 1.25e9), "USD", "reported", "filed", "as filed")


@pytest.mark.parametrize(
    ("qualifier", "value", "high", "quote", "words"),
    [
        ("more_than", "66.7", None, None, "more than two-thirds"),
        ("about", "33.3", None, None, "about a third"),
        ("exact", "66.7", None, "It had two-thirds.", "two-thirds"),
        ("exact", "66.7", None, "It had 66.7%.", "66.7%"),
        ("range", "50", "100", None, "most"),
        ("range", "50", "60", None, "50% to 60%"),
    ],
)
def test_a_share_that_was_put_in_words_stays_in_words(qualifier, value, high, quote, words):
    assert stated_share(qualifier, Decimal(value), high and Decimal(high), quote) == words


def test_our_shares_are_plain_fractions_only_when_close():
    assert list(map(share_words, (66.7, 73, 52, 44))) == [
        "about two-thirds",
        "nearly three-quarters",
        "just over half",
        "44%",
    ]


def test_a_slight_move_is_no_move():
    assert list(map(growth_words, (-0.4, 21.2, -3.66))) == ["little changed", "up 21%", "down 3.7%"]
    assert list(map(growth_verb, (0.4, -25, 131))) == ["held steady", "fell 25%", "more than doubled"]


def test_a_printed_number_has_no_rounding_range_and_a_sliver_of_a_quarter_is_days():
    assert figure_words(FILED) == "$1.20B"
    assert figure_words(replace(FILED, status="estimated")) == "$1.20B (1.15 to 1.25)"
    sliver = replace(FILED, interval=Interval(0.03819, 0.03818, 0.0382), unit="quarters")
    assert in_words(sliver) == amount(0.03819, "quarters") == "3.5 days"


def test_only_a_sources_own_sentence_is_quoted():
    assert quotation(replace(FILED, words="about $1.2B", note="Our note.")) is None
    assert quotation(replace(FILED, quote="Sales were flat.")) == "“Sales were flat.”"
