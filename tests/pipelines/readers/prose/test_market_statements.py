"""Invented sentences, in a research firm's release on the second quarter of 2026."""

import pytest

from tests.pipelines.readers.prose.support import UNREAD, lines, market_release, read


def said(text, **release):
    return lines(read(market_release(text, **release)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Ethernet took more than two-thirds of switch sales.",
            ["ai_backend_switch ethernet share 2026Q2 more_than 66.7 percent"],
        ),
        ("Ethernet's share narrowed to 64 percent.", ["ai_backend_switch ethernet share 2026Q2 64 percent"]),
        (
            "InfiniBand switch sales more than tripled year over year.",
            ["ai_backend_switch infiniband growth_yoy 2026Q2 more_than 3 multiple"],
        ),
        (
            "NVIDIA and Celestica together captured nearly 50 percent of Ethernet sales.",
            ["ai_backend_ethernet_switch celestica+nvidia share 2026Q2 nearly 50 percent"],
        ),
        (
            "Cisco led the Ethernet segment, followed by Arista.",
            [
                "ai_backend_ethernet_switch cisco rank 2026Q2 1 rank",
                "ai_backend_ethernet_switch arista rank 2026Q2 2 rank",
            ],
        ),
        (
            "NVIDIA's Ethernet share was 28 percent, ahead of Celestica's 26 percent.",
            [
                "ai_backend_ethernet_switch nvidia share 2026Q2 28 percent",
                "ai_backend_ethernet_switch celestica share 2026Q2 26 percent",
            ],
        ),
        (
            "1.6T switches made up 10 percent of Ethernet revenue in their first quarter of shipments.",
            ["ai_backend_ethernet_switch 1600g share 2026Q2 10 percent"],
        ),
        (
            "Most switch ports will be 1600 Gbps by 2029 and 3200 Gbps by 2032.",
            [
                "ai_backend_switch 1600g port_share 2029 range 50 100 percent",
                "ai_backend_switch 3200g port_share 2032 range 50 100 percent",
            ],
        ),
    ],
)
def test_a_statement_is_read_with_its_market_subject_hedge_and_period(text, expected):
    assert said(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "NVIDIA held 55 percent of the market, including InfiniBand.",
        "Including InfiniBand, NVIDIA held 55 percent of the market.",
        "NVIDIA held 55 percent of the overall market.",
    ],
)
def test_a_share_of_every_fabric_is_not_put_in_the_ethernet_market(text):
    assert said(text) == ["ai_backend_switch nvidia share 2026Q2 55 percent"]


def test_that_segment_is_the_one_last_named_even_in_an_aside():
    text = "NVIDIA, whose revenue is entirely in the datacenter, held 20.4% of that segment."
    assert said(text, firm="IDC", subject="Worldwide Ethernet") == [
        "idc_dc_ethernet_switch nvidia share 2026Q2 20.4 percent"
    ]


def test_one_sentence_may_speak_of_two_markets():
    text = "Arista's sales hit $1.8 billion, giving it a 12.8% market share and 19.2% of the DC segment."
    assert said(text, firm="IDC", subject="Worldwide Ethernet") == [
        "idc_ethernet_switch arista revenue 2026Q2 1.8 usd_billion",
        "idc_ethernet_switch arista share 2026Q2 12.8 percent",
        "idc_dc_ethernet_switch arista share 2026Q2 19.2 percent",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("In China, Huawei held 40 percent of the market.", []),
        ("Arista gained three points of share.", []),
        ("Campus switch sales rose 12 percent.", []),
        ("In Italy, Cisco held 40 percent of the market.", [UNREAD]),
        ("Arista's share rose 5 percent.", [UNREAD]),
        ("InfiniBand sales grew by double digits.", [UNREAD]),
    ],
)
def test_what_is_out_of_scope_is_passed_over_and_what_is_unclear_is_listed(text, expected):
    assert said(text) == expected


def test_the_sum_of_two_years_is_the_revenue_of_neither():
    assert said("AI back-end switch sales in 2026 and 2027 together will exceed $80 billion.") == [UNREAD]
