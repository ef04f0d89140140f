import gc
import random
from datetime import date
from decimal import Decimal

import pytest

from pipelines.ingest.sec import recognise
from pipelines.readers.errors import UnreadableError
from pipelines.readers.sec.company_facts import read_company_facts
from pipelines.readers.sec.mapping import Mapping
from pipelines.readers.sec.xbrl import read_xbrl
from tests.filings import CIK, REVENUE, catalog_with_acme, company_facts, context, filing, inline, number
from warehouse.errors import InputError

CATALOG = catalog_with_acme(
    members={
        "networking_revenue": ["acme:NetworkingMember"],
        "data_center_revenue": ["acme:DataCenterMember"],
    }
)


def values(body):
    return [fact.value for fact in read_xbrl(inline(body)).facts]


@pytest.mark.parametrize(
    ("text", "attributes", "value"),
    [
        ("1,234.5", {}, "1234500000"),
        ("1,234.5", {"format": "ixt:numdotdecimal", "sign": "-"}, "-1234500000"),
        ("1.234,5", {"format": "ixt:num-comma-decimal", "scale": "3"}, "1234500"),
        ("1&#160;234", {"scale": "0"}, "1234"),
        ("12.3", {"format": None, "scale": "-2"}, "0.123"),
        ("&#8212;", {"format": "ixt:fixed-zero"}, "0"),
        ("-", {"format": "ixt:zerodash"}, "0"),
        ("No", {"format": "ixt-sec:numwordsen"}, "0"),
        ("two hundred and forty-one thousand", {"format": "ixt-sec:numwordsen", "scale": None}, "241000"),
        ("5 dollars 20 cents", {"format": "ixt:num-unit-decimal", "scale": None}, "5.2"),
        ("<b>1,2</b><i>34</i>", {}, "1234000000"),
    ],
)
def test_a_value_is_its_text_through_format_scale_and_sign(text, attributes, value):
    assert values(number(text, **attributes)) == [Decimal(value)]


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        (number("12", format="ixt:num-roman"), "ixt:num-roman is unknown"),
        (number("n/a"), "is not a number"),
        (number("12", "absent"), "not in this file"),
        (number("12", scale="999999"), "absurd"),
    ],
)
def test_a_fact_that_cannot_be_read_is_reported_and_costs_only_itself(body, problem):
    report = read_xbrl(inline(body + number("7", name="us-gaap:GrossProfit")))
    assert [fact.value for fact in report.facts] == [7_000_000]
    assert problem in report.problems[0]


def test_nil_is_not_zero():
    report = read_xbrl(inline(number("", xsi_nil="true", decimals=None)))
    assert (report.facts, report.problems) == ([], [])


def test_hidden_and_nested_facts_count():
    nested = number(number("5", name="us-gaap:GrossProfit"), name="us-gaap:CostOfRevenue")
    assert values(f"<ix:hidden>{number('9')}</ix:hidden>{nested}") == [9e6, 5e6, 5e6]


@pytest.mark.parametrize("order", [1, -1])
def test_of_duplicates_the_most_precise_is_kept(order):
    assert values("".join([number("28.5", scale="9", decimals="-8"), number("28,475")][::order])) == [
        28_475e6
    ]


def test_a_standard_taxonomy_is_known_by_its_namespace():
    assert read_xbrl(inline(number("1", name="g:Revenues"), gaap="g")).facts[0].concept == REVENUE


def test_an_instance():
    instance = f"""<x:xbrl xmlns:x="http://www.xbrl.org/2003/instance" xmlns:d="http://xbrl.org/2006/xbrldi"
     xmlns:g="http://fasb.org/us-gaap/2024"><!-- invented -->
     {context("q", "2024Q1", product="acme:NetworkingMember")}
     <x:unit id="usd"><x:measure>iso4217:USD</x:measure></x:unit>
     <g:Revenues contextRef="q" unitRef="usd" decimals="-3">-1200</g:Revenues></x:xbrl>"""
    report = read_xbrl(instance.encode())
    dimensions = (("srt:ProductOrServiceAxis", "acme:NetworkingMember"),)
    assert (report.cik, report.facts) == (
        CIK,
        [(REVENUE, date(2024, 1, 1), date(2024, 3, 31), dimensions, "USD", -1200, -3)],
    )


def test_entities_are_not_expanded(tmp_path):
    (tmp_path / "private").write_text("42")
    doctype = f'<!DOCTYPE html [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>\n<html '
    assert read_xbrl(inline(number("&e;")).replace(b"<html ", doctype.encode())).facts == []


def mapped(*lines, form="10-Q"):
    contexts = "".join(context(f"c{n}", "2024Q1", **members) for n, (_, members) in enumerate(lines))
    body = "".join(number(str(value), f"c{n}") for n, (value, _) in enumerate(lines))
    facts = Mapping(CATALOG, "acme").filed_facts(read_xbrl(inline(body, contexts, form)), "invented", None)
    return sorted((fact.metric, fact.value // 10**6) for fact in facts)


def test_a_parent_and_its_child_are_two_lines_and_a_look_alike_is_neither():
    members = {41: "acme:DataCenterMember", 7: "acme:NetworkingMember", 42: "acme:ComputeAndNetworkingMember"}
    assert mapped(*((value, {"product": member}) for value, member in members.items())) == [
        ("data_center_revenue", 41),
        ("networking_revenue", 7),
    ]


def test_a_qualifier_axis_leaves_the_series_the_same_and_any_other_axis_does_not():
    line = {"product": "acme:NetworkingMember"}
    qualified = {**line, "items": "us-gaap:OperatingSegmentsMember"}
    assert mapped((7, qualified), (3, {**line, "place": "country:US"})) == [("networking_revenue", 7)]
    assert mapped((8, qualified), (7, line)) == [("networking_revenue", 7)]


def test_a_proxys_figures_are_ignored_whatever_its_frame():
    assert (mapped((7, {}), form="DEF 14A"), mapped((7, {}), form="10-Q/A")) == ([], [("revenue", 7)])


def test_one_malformed_company_fact_costs_only_itself():
    content = company_facts(filing("2024-08-01", "10-Q", {"2024Q1": 11, "2024Q2": 12})).replace(
        b"2024-06-30", b"soon"
    )
    company = read_company_facts(content, [REVENUE])
    assert ([fact.value for fact in company.filings[0].facts], len(company.problems)) == ([11e6], 1)


@pytest.mark.parametrize("content", [b"", b"[]", b'{"facts": []}', b'{"cik": 1, "facts": {"us-gaap": '])
def test_what_is_not_company_facts_is_refused(content):
    with pytest.raises(UnreadableError):
        read_company_facts(content, [REVENUE])


SAMPLES = {
    "inline": inline(
        number("1,234") + number("2", "b", "us-gaap:InventoryNet"),
        context("q", "2024Q1") + context("b", "2024-03-31"),
    ),
    "facts": company_facts(filing("2024-08-01", "10-Q", {"2024Q1": 11, "2024Q2": 12}, fiscal_year=2024)),
}
SCRAPS = [
    b"",
    b"null",
    b"-",
    b'"',
    b"1e999",
    b"99999999999999999999999",
    b"\xff\x00",
    b"[]",
    b"{}",
    b"<",
    b"9999",
    b"0000",
    b"true",
]


@pytest.mark.parametrize("sample", SAMPLES)
def test_mangled_input_gives_a_result_or_a_clear_error(sample):
    chance, outcomes = random.Random(7), set()
    for _ in range(1500):
        content = bytearray(SAMPLES[sample])
        for _ in range(chance.randint(1, 2)):
            place = chance.randrange(len(content))
            content[place : place + chance.choice([0, 1, 2, 4, 8])] = chance.choice(SCRAPS)
        try:
            outcomes.add(recognise(bytes(content), "mangled", CATALOG) and "read")
        except InputError as error:
            outcomes.add(str(error).startswith("mangled") and "refused")
    assert outcomes - {None} == {"read", "refused"}


def test_a_read_filing_is_freed_without_the_collector_which_a_build_pauses():
    content = inline(number("1"))
    read_xbrl(content)
    gc.collect()
    gc.disable()
    try:
        read_xbrl(content)
        kept = [item for item in gc.get_objects() if type(item).__name__ == "_Document"]
    finally:
        gc.enable()
    assert kept == []


@pytest.mark.parametrize("prose", ['<p style="color:red">a</p>', 'a style="', '<p>a style="b</p><p>c" d</p>'])
def test_styles_and_prose_that_looks_like_one_cost_no_fact(prose):
    assert values(prose + number("7", style="font-weight:700")) == [7_000_000]


def test_prose_that_opens_a_style_and_closes_it_later_hides_no_fact_between():
    assert values(f"""<p>a style="{number("7").replace('"', "'")}" b</p>""") == [7_000_000]
