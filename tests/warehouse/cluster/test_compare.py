import pytest

from tests.support import inputs_of
from warehouse.catalog import load_catalog
from warehouse.cluster import notes, report
from warehouse.cluster.compare import Cluster, compare
from warehouse.cluster.designs import ClusterCatalog
from warehouse.cluster.rows import network_rows, paid_rows, part_rows
from warehouse.errors import InputError
from warehouse.records.entered import Price
from warehouse.settle.events import listed_prices

CATALOG = ClusterCatalog.of(load_catalog())


def price(part, kind="switch", usd=30_000, **columns):
    row = {"part": part, "kind": kind, "price_low_usd": usd, "price_high_usd": usd}
    return Price.model_validate({**row, "source": "Invented example", **columns})


def compared(*added, gpus=512, speed=800, economics=None, **shape):
    prices = listed_prices(inputs_of(*added, starter=True))
    return compare(
        Cluster(gpus, speed, **shape), CATALOG.defaults.economics(**economics or {}), CATALOG, prices
    )


def by_fabric(comparison):
    return {row["fabric"]: row for row in network_rows(comparison)}


def parts_of(comparison, fabric):
    return {row["role"]: row for row in part_rows(comparison) if row["fabric"] == fabric}


def test_the_bill_at_800g():
    row = by_fabric(compared())["nvidia_ethernet"]
    assert row["cost_low_usd"] == 24 * 55_250 + 512 * 1779 + 2048 * 612 + 1024 * 50
    assert row["cost_high_usd"] == 24 * 89_445 + 512 * 2300 + 2048 * 1102 + 1024 * 150
    assert row["cost_per_gpu_low_usd"] == pytest.approx(row["cost_low_usd"] / 512)


def test_at_400g_ports_are_split_and_switches_take_twin_port_modules():
    comparison = compared(speed=400)
    rows = by_fabric(comparison)
    assert (rows["infiniband"]["radix"], rows["infiniband"]["switches"]) == (64, 24)
    assert (rows["nvidia_ethernet"]["radix"], rows["nvidia_ethernet"]["switches"]) == (128, 12)
    assert rows["infiniband"]["cost_low_usd"] == 24 * 30_923 + 512 * 1599 + 768 * 612 + 512 * 600 + 1024 * 50


def test_an_unpriced_switch_makes_the_total_unknown_and_asks_for_a_price():
    comparison = compared()
    row = by_fabric(comparison)["merchant_ethernet"]
    assert (row["switches"], row["cost_low_usd"], row["cost_high_usd"]) == (24, None, None)
    assert row["break_even_low_pct"] is None
    assert "any name, with kind switch, fabric ethernet, any vendor but nvidia" in notes.gaps(comparison)[0]


@pytest.mark.parametrize(
    "columns",
    [
        {"fabric": "ethernet", "vendor": "arista", "ports": 64, "port_speed_gbps": 800},
        {"fabric": "ethernet"},
    ],
)
def test_any_name_prices_the_merchant_switch(columns):
    rows = by_fabric(compared(price("Some box", **columns)))
    assert rows["merchant_ethernet"]["cost_low_usd"] == 24 * 30_000 + 512 * 1779 + 2048 * 550 + 1024 * 50
    assert rows["infiniband"] == by_fabric(compared())["infiniband"]


def test_a_switch_that_is_too_slow_is_named_and_serves_at_its_own_speed():
    slow = price("Slow box", fabric="ethernet", ports=32, port_speed_gbps=400)
    assert "too slow ports: Slow box" in notes.gaps(compared(slow))[0]
    parts = parts_of(compared(slow, speed=400), "merchant_ethernet")
    assert parts["switch"]["quantity"] == 48
    assert (parts["switch_optic"]["part"], parts["switch_optic"]["quantity"]) == ("400G transceiver", 1536)


def test_a_row_with_a_default_parts_name_replaces_its_price():
    parts = parts_of(compared(price("connectx 8", "nic", 1000)), "infiniband")
    assert parts["card"]["cost_high_usd"] == 512_000


def test_a_chosen_part_is_used_wherever_it_fits():
    twin = price("1.6T twin", "optic", 2000, fabric="infiniband", ports=2, port_speed_gbps=800)
    assert twin in notes.spare_parts(compared(twin))
    parts = parts_of(compared(twin, parts=["1.6T", "dr8"]), "infiniband")
    assert parts["card_optic"]["part"] == "800G DR8 transceiver"
    assert parts_of(compared(twin, parts=["1.6T"]), "infiniband")["switch_optic"]["quantity"] == 768
    assert parts["switch_optic"]["part"] == "1.6T twin"


@pytest.mark.parametrize(
    ("part", "cause"),
    [("400G transceiver", "no place"), ("nothing", "No priced part"), ("800G", "More than one")],
)
def test_a_choice_that_cannot_be_used_is_refused(part, cause):
    with pytest.raises(InputError, match=cause):
        compared(parts=[part])


def test_a_part_that_does_not_fit_costs_only_its_own_fabrics_result():
    comparison, usual = compared(parts=["QM9700"]), by_fabric(compared())
    rows = by_fabric(comparison)
    assert rows["infiniband"]["cost_low_usd"] is None
    assert "QM9700 has no place" in rows["infiniband"]["refused"]
    assert rows["nvidia_ethernet"]["cost_low_usd"] == usual["nvidia_ethernet"]["cost_low_usd"]
    with pytest.raises(InputError, match="serves none of the fabrics asked for"):
        compared(parts=["SN5600"], fabrics=["infiniband"])

    rows = by_fabric(compared(price("One port", fabric="ethernet", ports=1, port_speed_gbps=800)))
    assert "radix" in rows["merchant_ethernet"]["refused"]
    assert rows["infiniband"]["cost_low_usd"] == usual["infiniband"]["cost_low_usd"]


def test_repricing_a_listed_part_keeps_what_is_left_blank():
    comparison = compared(price("Quantum-X800 Q3400", watts=3000), price("quantum-x800 q3400", usd=90_000))
    switches = parts_of(comparison, "infiniband")["switch"]
    assert (switches["seller"], switches["cost_low_usd"]) == ("nvidia", 12 * 90_000)
    assert comparison.networks[0].bill.lines[0].power.high == 12 * 3000
    assert by_fabric(comparison)["merchant_ethernet"]["cost_low_usd"] is None


def test_a_switch_that_names_no_fabric_serves_none_and_says_so():
    comparison = compared(price("Invented box", ports=64, port_speed_gbps=800))
    assert by_fabric(comparison)["merchant_ethernet"]["cost_low_usd"] is None
    assert any(gap.startswith("Invented box is not used") for gap in notes.gaps(comparison))


@pytest.mark.parametrize("speed", CATALOG.speeds)
def test_the_prices_that_ship_give_every_fabric_a_cost(shipped_data, speed):
    assert all(network.cost for network in compared(speed=speed).networks)


def test_a_smaller_radix_costs_from_the_ports_used_to_the_whole_switch():
    switches = parts_of(compared(radix=64), "infiniband")["switch"]
    assert switches["cost_low_usd"] == pytest.approx(24 * 129_999 * 64 / 144)
    assert switches["cost_high_usd"] == 24 * 129_999


def test_a_radix_beyond_every_priced_switch_is_unpriced():
    row = by_fabric(compared(radix=128))["nvidia_ethernet"]
    assert (row["switches"], row["cost_low_usd"], row["unpriced"]) == (12, None, "128-port 800G switch")


def test_unknown_watts_leave_power_unknown_beside_what_is_known():
    row = by_fabric(compared())["nvidia_ethernet"]
    assert (row["power_low_watts"], row["known_power_low_watts"]) == (None, 24 * 940)
    card = price("ConnectX-8", "nic", 2000, watts=50)
    row = by_fabric(compared(card, parts=["DR8"]))["nvidia_ethernet"]
    assert row["power_high_watts"] == 24 * 940 + 512 * 50 + 2048 * 17


def test_what_sellers_are_paid_adds_up_to_the_total():
    comparison = compared(price("Some box", fabric="ethernet", vendor="arista"), gpus=3000)
    for fabric, row in by_fabric(comparison).items():
        paid = [line for line in paid_rows(comparison) if line["fabric"] == fabric]
        assert sum(line["cost_high_usd"] for line in paid) == row["cost_high_usd"]
    assert {line["seller"] for line in paid} == {"arista", "nvidia", "optics_makers", "cable_makers"}


def test_one_fabric_may_not_fit_while_another_does():
    rows = by_fabric(compared(gpus=100_000))
    assert rows["infiniband"]["tiers"] == 3
    assert (rows["nvidia_ethernet"]["tiers"], rows["nvidia_ethernet"]["cost_low_usd"]) == (None, None)
    assert "at most 65,536" in rows["nvidia_ethernet"]["refused"]
    with pytest.raises(InputError, match="at most 65,536"):
        compared(gpus=100_000, fabrics=["ethernet"])


def test_the_loss_and_the_break_even():
    comparison = compared(economics={"saving_usd": 250_000, "saving_high_usd": 400_000})
    row = by_fabric(comparison)["merchant_ethernet"]
    assert (row["monthly_loss_usd"], row["cheaper"]) == (37_376, "infiniband")
    assert "breaks even at 0.56 to 0.89 points" in report.break_even_sentence(comparison.networks[1])


def test_at_the_break_even_both_fabrics_cost_the_same():
    economics = {"infiniband_per_gpu_usd": 9000, "ethernet_per_gpu_usd": 6000, "staffing_usd": 100_000}
    found = compared(economics={**economics, "utilisation_pct": 60, "years": 5}).networks[1].break_even
    assert found.penalty_pct.low == pytest.approx(100 * (512 * 3000 - 500_000) / (512 * 2.5 * 730 * 60 * 0.6))
    assert found.effective_hour_usd(found.penalty_pct.low).high == pytest.approx(2.5)


def test_parts_that_both_fabrics_buy_cancel_out_of_the_saving():
    row = by_fabric(compared())["nvidia_ethernet"]
    assert row["saving_low_usd"] == 12 * 129_999 - 24 * 89_445
    assert row["saving_high_usd"] == 12 * 129_999 - 24 * 55_250


def test_a_saving_beyond_the_whole_cost_has_no_break_even():
    network = compared(economics={"saving_usd": 10**9}).networks[1]
    assert "must include the network" in report.break_even_sentence(network)


@pytest.mark.parametrize(
    "economics",
    [
        {"gpu_hour_usd": 0},
        {"gpu_hour_usd": float("inf")},
        {"utilisation_pct": 101},
        {"years": -1},
        {"penalty_pct": 100},
        {"ethernet_per_gpu_usd": 0},
        {"saving_high_usd": 5},
        {"saving_usd": 9, "saving_high_usd": 5},
        {"saving_usd": 9, "ethernet_per_gpu_usd": 5},
    ],
)
def test_absurd_economics_are_refused(economics):
    with pytest.raises(InputError):
        CATALOG.defaults.economics(**economics)
