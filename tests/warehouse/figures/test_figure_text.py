"""All figures here are invented."""

import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from warehouse.figures.figure import Figure, Interval
from warehouse.figures.wording import amount, figure_text, in_words, interval_text, ranged, stated_words

SIZES = {"": 1, "K": 1e3, "M": 1e6, "B": 1e9, "T": 1e12}
NEAR_A_POWER_OF_TEN = st.builds(
    lambda part, power: part * 10**power, st.floats(0.99, 1.01), st.integers(1, 13)
)
DOLLARS = st.one_of(st.floats(1, 1e14), NEAR_A_POWER_OF_TEN)
SPREAD = st.one_of(st.just(0), st.floats(1e-6, 1e-2), st.floats(1e-2, 0.9))


def figure(value, low, high, status="reported", evidence="primary", unit="USD", **more):
    return Figure("x", "Invented", Interval(value, low, high), unit, status, evidence, "", **more)


def number_and_letter(text):
    return re.search(r"\$([\d,.]+)([KMBT]?)$", text).groups()


def assert_rounds(digits, letter, true):
    printed = Decimal(digits.replace(",", ""))
    last_digit = 10.0 ** printed.as_tuple().exponent
    assert abs(float(printed) - abs(true) / SIZES[letter]) <= 0.5001 * last_digit + 1e-14 * float(printed)
    return printed


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (999.7e6, "$1.00B"),
        (999.4e6, "$999M"),
        (-999.7e9, "−$1.00T"),
        (999_999.7, "$1.00M"),
        (999_700, "$999,700"),
        (9.997e6, "$10.0M"),
        (-1e-9, "$0.0000"),
    ],
)
def test_the_scale_and_the_digits_follow_the_rounded_number(value, text):
    assert amount(value) == text


def test_a_range_that_rounds_up_to_the_next_scale_is_written_in_it():
    assert ranged(999.7e6, 800e6, 999.9e6) == "$1.00B (0.80 to 1.00)"
    assert ranged(999.97e6, 999.965e6, 999.975e6) == "$1.000B"


@pytest.mark.parametrize(
    ("words", "interval", "ends"),
    [
        ("nearly $1,000B", (1e12, 0.9e12, 1e12), "900 to 1,000"),
        ("more than $900M", (900e6, 900e6, 1125e6), "900 to 1,125"),
        ("about $0.5B", (500e6, 475e6, 525e6), "0.475 to 0.525"),
        ("nearly $1T", (1e12, 0.9e12, 0.999e12), "0.900 to 0.999"),
    ],
)
def test_a_hedges_range_is_in_the_scale_of_its_words(words, interval, ends):
    hedged = figure(*interval, words=words, hedged=True)
    assert (str(figure_text(hedged)), in_words(hedged)) == (f"{words} ({ends})", words)


@pytest.mark.parametrize(
    ("item", "in_a_cell", "in_a_sentence"),
    [
        (figure(8.953e9, 7.9e9, 11.4e9, "estimated"), "$9.0B (7.9 to 11.4)", "$9.0B (7.9 to 11.4)"),
        (figure(17.46e9, 17.33e9, 17.59e9, "bridged"), "$17.5B (17.3 to 17.6)", "$17.5B"),
        (figure(141e6, 140.5e6, 141.5e6, evidence="filed", words="USD 141,000,000"), "$141M", "$141M"),
        (figure(1.8699, 1.8698, 1.87, "derived", unit="quarters"), "1.87 quarters", "1.87 quarters"),
    ],
)
def test_a_cell_and_a_sentence_give_the_same_number(item, in_a_cell, in_a_sentence):
    assert (str(figure_text(item)), in_words(item)) == (in_a_cell, in_a_sentence)


@given(DOLLARS, SPREAD, SPREAD, st.sampled_from([1, -1]))
def test_each_printed_number_is_the_true_one_rounded_and_fits_its_scale(size, below, above, sign):
    value, (low, high) = sign * size, sorted([sign * size * (1 - below), sign * size * (1 + above)])
    text = interval_text(value, low, high, "USD")
    for shown, ends in [(amount(value), ""), (text.value, text.ends)]:
        digits, letter = number_and_letter(shown)
        printed = [(digits, value), *zip(re.findall(r"[\d,.]+", ends), (low, high), strict=False)]
        largest = max(assert_rounds(each, letter, true) for each, true in printed)
        assert letter == "T" or largest < (1000 if letter else 1_000_000)


@given(st.integers(1, 99_999), st.sampled_from(["", "thousand", "million", "billion", "trillion"]))
def test_a_hedges_range_can_be_read_against_its_words(number, scale):
    words = stated_words("nearly", Decimal(number), None, f"usd_{scale}")
    value = number * SIZES[number_and_letter(words)[1]]
    text = figure_text(figure(value, 0.9 * value, value, words=words, hedged=True))
    letter, (low, high) = number_and_letter(text.value)[1], text.ends.split(" to ")
    assert assert_rounds(low, letter, 0.9 * value) < assert_rounds(high, letter, value)
