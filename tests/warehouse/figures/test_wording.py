import pytest

from warehouse.figures.figure import Figure, Interval
from warehouse.figures.wording import amount, in_words, ranged, spreadsheet_text, web_link


@pytest.mark.parametrize(
    ("figure", "text"),
    [
        ((4.54e9, 2.77e9, 5.46e9), "$4.5B (2.8 to 5.5)"),
        ((3657.6e6, 3657.55e6, 3657.65e6), "$3.658B"),
        ((-26.4e6, -26.55e6, -26.25e6), "−$26.40M (−26.55 to −26.25)"),
        ((58.454, 58.44, 58.47, "percent"), "58.5%"),
        ((10.94e9, 10.935e9, 10.945e9, "CNY"), "CNY 10.94B"),
        ((None, None, None), "unknown"),
    ],
)
def test_a_figure_shows_no_more_digits_than_its_range_supports(figure, text):
    assert ranged(*figure) == text


@pytest.mark.parametrize(
    ("words", "interval", "text"),
    [
        ("$12,345.6M to $13,456.7M", (12.9e9, 12.3456e9, 13.4567e9), "$12.3B to $13.5B"),
        ("more than $12,345M", (12.345e9, 12.345e9, 14e9), "more than $12.3B"),
        ("$3,500M to $3,750M", (3.625e9, 3.5e9, 3.75e9), "$3,500M to $3,750M"),
    ],
)
def test_a_hedged_amount_is_rounded_only_where_it_was_stated_to_five_digits(words, interval, text):
    figure = Figure("id", "", Interval(*interval), "USD", "reported", "primary", "", words=words, hedged=True)
    assert in_words(figure) == text


def test_amounts():
    assert [amount(4.292e9), amount(0), amount(None), amount(1.8699, "quarters")] == [
        "$4.29B",
        "$0",
        "unknown",
        "1.87 quarters",
    ]


def test_only_web_addresses_are_links():
    addresses = [
        "https://example.com/a",
        "javascript:alert(1)",
        "file:///etc",
        " https://example.com",
        "http://[",
        None,
    ]
    assert list(map(web_link, addresses)) == ["https://example.com/a", *[None] * 5]


def test_text_never_becomes_a_formula_and_numbers_stay_numbers():
    assert list(map(spreadsheet_text, ["=A1", "+1", "-1", " @x", "a=b", -1])) == [
        "'=A1",
        "'+1",
        "'-1",
        "' @x",
        "a=b",
        -1,
    ]
