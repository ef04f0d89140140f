import pytest
from pytest import approx

from tests.money_support import Q2, allocation, link, money_of, nvidia
from tests.support import stated
from warehouse.errors import InputError
from warehouse.money.sensitivity import sensitivity
from warehouse.outlook.mix import Mix
from warehouse.outlook.what_if import what_if


@pytest.fixture(scope="module")
def money():
    """Scale-out is 400 of InfiniBand, and of Ethernet 400 at NVIDIA and 200 at Arista."""
    return money_of(
        stated("nvidia", "networking_revenue", "FY2027Q2", 1000),
        stated("arista", "revenue", "FY2026Q2", 1000),
        stated("arista", "gross_profit", "FY2026Q2", 600),
        nvidia("infiniband_revenue", 10, 40, 70),
        nvidia("spectrum_x_revenue", 35, 40, 45),
        nvidia("nvlink_revenue", 20, 20, 20),
        allocation("arista", "revenue", "ai_backend_revenue", 10, 20, 25, layer="switch_system"),
        link("arista", "ai_backend_revenue", "broadcom", 10, 25, 50),
    )


def move(money, points, to, share=None):
    return what_if(money.quarters[Q2], money.margins, Mix(points if to == "ethernet" else -points, share))


def changes(scenario, part):
    figures = {item.vendor: getattr(item, part) for item in scenario.outcomes}
    return {vendor: figure and round(figure.value / 1e6, 6) for vendor, figure in figures.items()}


def test_spend_moves_to_sellers_and_on_to_their_suppliers(money):
    scenario = move(money, 10, "ethernet", 20)
    assert scenario.after_usd == approx({"infiniband": 300e6, "ethernet": 700e6})
    assert changes(scenario, "revenue") == {"arista": 80, "broadcom": 20, "nvidia": -80}
    assert changes(scenario, "kept") == {"arista": 60, "broadcom": 20, "nvidia": -80}
    assert changes(scenario, "gross_profit") == {"arista": 48, "broadcom": None, "nvidia": None}


def test_by_default_nvidia_takes_its_present_share_and_a_negative_moves_back(money):
    assert changes(move(money, -30, "ethernet"), "revenue") == {
        "nvidia": 100,
        "broadcom": -25,
        "arista": -100,
    }


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ((41, "ethernet"), "InfiniBand holds 40.0 points"),
        ((30, "infiniband", 0), "Arista would lose \\$300M, but sells only \\$200M"),
        ((10, "ethernet", 101), "between 0 and 100"),
        ((float("nan"), "ethernet"), "must be a number"),
    ],
)
def test_an_impossible_move_is_refused(money, arguments, reason):
    with pytest.raises(InputError, match=reason):
        move(money, *arguments)


def test_scale_up_moves_to_ethernets_other_sellers_and_their_chip_supplier(money):
    scenario = what_if(money.quarters[Q2], money.margins, Mix(scale_up=20))
    assert changes(scenario, "revenue") == {"arista": 40, "broadcom": 10, "nvidia": -40}
    assert scenario.after_usd == approx({"nvlink": 160e6, "ethernet": 640e6})
    assert scenario.totals == (10e6, 0, 24e6)


def swings(money, total):
    return [
        (s.title, round(s.at_low_usd / 1e6), round(s.at_high_usd / 1e6))
        for s in sensitivity(money.quarters[Q2], total)
    ]


def test_assumptions_are_ranked_by_swing_and_a_full_base_stays_full(money):
    arista = "Arista: AI back-end revenue as a share of Revenue"
    assert swings(money, "ethernet") == [
        ("NVIDIA: InfiniBand revenue as a share of Networking revenue", 800, 400),
        (arista, 500, 650),
        ("NVIDIA: Spectrum-X revenue as a share of Networking revenue", 550, 650),
    ]
    assert swings(money, "all") == [(arista, 1100, 1250)]
    assert swings(money, "broadcom")[0] == ("Arista: AI back-end revenue passed on to Broadcom", 20, 100)
