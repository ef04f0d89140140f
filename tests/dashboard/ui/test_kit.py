import csv
import io

import pytest

from dashboard import ui
from tests.dashboard.support import HOSTILE, text_of
from warehouse.figures.figure import Figure, Interval
from warehouse.figures.wording import figure_text


@pytest.mark.parametrize(
    ("interval", "unit", "status", "words", "hedged", "text"),
    [
        ((4.54e9, 2.77e9, 5.46e9), "USD", "estimated", None, False, "$4.5B (2.8 to 5.5)"),
        ((14.8e9, 14.75e9, 14.85e9), "USD", "reported", "$14.8B", False, "$14.8B"),
        ((89_023e6, 89_022.5e6, 89_023.5e6), "USD", "reported", "$89,023M", False, "$89.02B"),
        ((3.024e9, 3.023e9, 3.025e9), "USD", "derived", None, False, "$3.02B"),
        ((6.1, 6.05, 6.15), "percent", "reported", "6.1%", False, "6.1%"),
        ((20, 15, 20), "percent", "reported", "less than 20%", True, "less than 20% (15.0 to 20.0)"),
        (
            (200, 200, 300),
            "percent",
            "reported",
            "more than 3x",
            True,
            "more than 3x (growth of 200 to 300%)",
        ),
        ((75, 50, 100), "percent", "reported", "50% to 100%", True, "50% to 100%"),
    ],
)
def test_a_figure_reads_no_more_precisely_than_it_is_known(interval, unit, status, words, hedged, text):
    figure = Figure("x", "Invented", Interval(*interval), unit, status, None, "", words=words, hedged=hedged)
    assert str(figure_text(figure)) == text


@pytest.mark.parametrize(
    "address", ["javascript:alert(1)", "data:text/html,x", "//example.com", " https://a.b", None]
)
def test_only_web_addresses_are_clickable(address):
    assert ui.link("<i>a</i>", address) == "&lt;i&gt;a&lt;/i&gt;"


def test_an_address_cannot_break_out_of_its_link():
    assert 'href="https://example.com/&#34;onclick=&#34;x"' in ui.link("a", 'https://example.com/"onclick="x')


def test_chart_labels_hold_no_markup_or_template():
    assert ui.charts.label("<b>x</b> %{y}") == "&lt;b&gt;x&lt;/b&gt; %&#123;y}"


def test_a_download_never_holds_a_formula_and_keeps_negative_numbers():
    rows = [{"=head": text, "n": -1.5} for text in ("=1+1", "+1", "-1", "@a", HOSTILE)]
    lines = list(csv.reader(io.StringIO(ui.csv_bytes(rows).decode("utf-8-sig"))))
    assert [line[0] for line in lines] == ["'=head", "'=1+1", "'+1", "'-1", "'@a", HOSTILE]
    assert lines[1][1] == "-1.5"


def test_a_choice_goes_into_the_address_as_its_slug(read_page):
    app = read_page("vendors")
    app.selectbox("vendor").select("arista").run()
    assert app.query_params["vendor"] in ("arista", ["arista"])
    assert app.selectbox("vendor").value == "arista"


def test_a_link_may_use_the_readers_name(read_page):
    app = read_page("vendors", vendor="Astera Labs")
    assert (app.selectbox("vendor").value, list(app.warning)) == ("astera", [])


def test_an_unknown_value_in_a_link_is_named(read_page):
    text = text_of(read_page("vendors", vendor=HOSTILE))
    assert f"this link asks for “{HOSTILE}”, which is not available. Showing NVIDIA instead." in text


def test_a_link_keeps_the_values_that_are_known(read_page):
    app = read_page("vendors", view="compare", vendors=["cisco", "nope"])
    assert app.multiselect("vendors").value == ["cisco"]
    assert "“nope”" in text_of(app)
