from tests.dashboard.support import HOSTILE, tables_of, text_of
from warehouse.records.entered import Price
from warehouse.stores.ledger import Ledger


def test_the_shape_and_cost_of_each_fabric(read_page):
    app = read_page("cluster", gpus="512", radix="64")
    rows = {row["Network"]: list(row.values())[1:] for row in tables_of(app)[0]}
    assert rows["… leaves"] == ["16"] * 3
    assert rows["Cost"][1:] == ["$3.54M to $5.73M", "unpriced"]
    assert "unverified asking prices" in text_of(app)
    assert "Give it a price row under any name" in text_of(app)


def test_break_even_from_a_typed_saving(read_page):
    app = read_page("cluster", view="break_even", prices="saving", saving="250000", saving_high="400000")
    assert "$37,376 a month" in text_of(app)
    assert "0.56 to 0.89 points" in text_of(app)
    assert len(app.get("plotly_chart")) == 1


def test_break_even_from_typed_prices(read_page):
    app = read_page("cluster", view="break_even", prices="per_gpu", ethernet_per_gpu="3620")
    assert "breaks even at 5.00 points of throughput. At a 4% penalty it is the cheaper" in text_of(app)


def test_fit_stands_beside_deployments(read_page):
    app = read_page("cluster", view="fit", gpus="24000", workload="frontier_pretraining")
    assert "24,000 GPUs: InfiniBand" in text_of(app)
    assert tables_of(app)[0][0]["Cluster"].startswith("JUPITER Booster")


def test_a_cluster_that_is_too_large_says_why(read_page):
    assert "hold at most 65,536 GPUs" in text_of(read_page("cluster", gpus="70000", radix="64"))


def test_a_users_switch_is_paid_and_its_name_stays_text(open_page, home):
    row = {"part": HOSTILE, "kind": "switch", "fabric": "ethernet", "vendor": "arista", "source": HOSTILE}
    Ledger(home).add(
        [Price.from_cells({**row, "price_low_usd": 50_000, "price_high_usd": 50_000})], file=None
    )
    assert tables_of(open_page("cluster"))[-1][0]["Part"] == HOSTILE
    sellers = {row["Seller"]: row for row in tables_of(open_page("cluster", view="paid"))[0]}
    assert sellers["Arista"]["Merchant Ethernet"] == "$1.20M"
