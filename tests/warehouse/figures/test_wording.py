import pytest

from warehouse.figures.wording import amount, ranged, spreadsheet_text, web_link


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
