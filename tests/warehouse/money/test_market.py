"""The reconciliation, on the starter data and with invented statements laid over it."""

from dataclasses import replace

import pytest
from pytest import approx

from pipelines.edits.entry import plan_entry
from tests.money_support import BILLION, Q2, allocation, nvidia, pool, published
from tests.support import inputs_of, stated
from warehouse.database.query import query
from warehouse.home.cache import Cache
from warehouse.money.market import solver
from warehouse.money.market.fit import evidence_fit
from warehouse.money.market_tables import market_tables
from warehouse.money.money_map import money_map
from warehouse.money.preview import preview_edit
from warehouse.money.quarters import estimate_money
from warehouse.settle.vendors.settle import settle_vendors

Q3 = Q2 + 1
ETHERNET = "ai_backend_ethernet_switch"
SWITCHES = {"layer": "switch_system", "from_quarter": "2026Q3"}


@pytest.fixture(scope="module")
def settled():
    return settle_vendors(inputs_of(starter=True))


@pytest.fixture(scope="module")
def solve(settled):
    def money(*rows):
        inputs = inputs_of(*rows, starter=True)
        vendors = {row.vendor for row in rows if row.kind == "vendor_figure"}
        return estimate_money(
            inputs, settled | (settle_vendors(inputs, only=vendors) if vendors else {}), ranges=False
        )

    return money


def switches(money, quarter=Q3):
    places = money_map(money.quarters[quarter]).items()
    return {
        place.seller if place.fabric == "ethernet" else place.fabric: usd / BILLION
        for place, usd in places
        if place.layer == "switches"
    }


def ethernet_pct(money, quarter):
    sellers = switches(money, quarter)
    return 100 - 100 * sellers["infiniband"] / sum(sellers.values())


def set_aside(money):
    return [fit for fit in evidence_fit(money.market) if fit.outcome == "set_aside"]


def test_the_starter_market_is_near_an_independent_calculation(solve):
    trial = {"infiniband": 2.53, "nvidia": 1.64, "celestica": 1.61, "arista": 0.59, "cisco": 0.58}
    assert switches(solve()) == approx(trial | {"accton": 0.46, "hpe": 0.12, "other_sellers": 1.66}, rel=0.05)


def test_every_starter_statement_holds_and_fewer_do_when_left_out(starter_warehouse):
    rows = query(starter_warehouse, "FROM evidence_fit")
    assert {row["kind"] for row in rows} == {"vendor", "split", "market", "rank", "ceiling"}
    assert all((row["low"] or 0) <= row["model_value"] <= row["high"] for row in rows)
    assert query(starter_warehouse, "FROM evidence_score") == [
        {"statements": 50, "hold_at_start": 31, "hold_reconciled": 50, "hold_left_out": 36}
    ]
    (optics,) = [row for row in rows if "$16.5B" in row["words"]]
    assert (optics["outcome"], optics["left_out_miss"]) == ("binds", approx(-3.8e9, rel=0.05))


def test_the_views_rank_named_sellers_and_add_up_to_buyer_spend(starter_warehouse):
    rows = query(starter_warehouse, "FROM switch_market WHERE quarter = '2026Q3' AND fabric = 'ethernet'")
    by_seller = {row["seller"]: (row["rank"], row["is_tied"]) for row in rows}
    assert [by_seller[name] for name in ("nvidia", "arista", "other_sellers")] == [
        (1, True),
        (3, False),
        (None, False),
    ]
    assert sum(row["share_pct"] for row in rows) == approx(72, abs=1)
    mapped = "SELECT quarter, sum(mid_usd) AS mapped FROM money_map GROUP BY 1"
    quarters = query(starter_warehouse, f"FROM paid_quarters JOIN ({mapped}) USING (quarter)")
    assert [row["mapped"] for row in quarters] == approx([row["mid_usd"] for row in quarters])


def test_a_new_share_moves_its_quarter_most_and_is_named(solve):
    before, after = solve(), solve(published("ethernet", "share", "2026Q3", 80, qualifier="about"))
    moves = [ethernet_pct(after, quarter) - ethernet_pct(before, quarter) for quarter in (Q2, Q3)]
    assert 76 <= round(ethernet_pct(after, Q3), 6) <= 84 and 0 < moves[0] < moves[1]
    assert "about 80%" in {
        figure.words for figure in after.quarters[Q3].totals["infiniband"].inputs[0].inputs
    }


def test_a_later_report_reorders_two_sellers(solve):
    money = solve(
        published("cisco", "rank", "2026Q3", 3, ETHERNET), published("arista", "rank", "2026Q3", 4, ETHERNET)
    )
    assert switches(money)["cisco"] >= 1.0199 * switches(money)["arista"] and not set_aside(money)


@pytest.mark.parametrize(
    ("rows", "lost", "rival"),
    [
        (
            [
                published("ethernet", "share", "2026Q3", 75, evidence="primary"),
                published("infiniband", "share", "2026Q3", 40),
            ],
            ["InfiniBand, share, 2026Q3: 40%"],
            "Ethernet, share, 2026Q3: 75%",
        ),
        (
            [
                published("cisco", "rank", "2026H1", 3, ETHERNET, published_on="2026-01-01"),
                published("arista", "rank", "2026H1", 4, ETHERNET, published_on="2026-01-01"),
            ],
            ["Arista, rank, 2026H1", "Cisco, rank, 2026H1"],
            "Arista, rank, 2026Q1",
        ),
        ([published("ethernet", "share", "2026Q3", "100.0")], ["Ethernet, share, 2026Q3"], "cannot hold"),
        ([published("total", "revenue", "2026Q3", 1, unit="usd_million")], ["Total, revenue"], "tenfold"),
        ([stated("nvidia", "nvlink_revenue", "FY2027Q3", 90_000, qualifier="about")], ["NVLink"], "bases"),
    ],
)
def test_what_cannot_hold_is_set_aside_by_name_and_nothing_shrinks(solve, rows, lost, rival):
    money = solve(*rows)
    found = sorted(set_aside(money), key=lambda fit: fit.words)
    assert all(words in fit.words and rival in fit.reason for words, fit in zip(lost, found, strict=True))
    assert switches(money) == approx(switches(solve()), rel=0.2)


def test_an_edit_stands_as_typed_and_names_what_it_breaks_unless_it_is_reconciled(solve):
    edit = nvidia("nvlink_revenue", 15, 20, 35, to_quarter="2026Q2")
    typed, free = solve(edit), solve(edit.model_copy(update={"reconcile": True}))
    line, base = typed.quarters[Q2].totals["nvlink"], typed.quarters[Q2].sold["nvidia"].value
    assert line.value / base == approx(0.2) and line.is_edited
    (broken,) = set_aside(typed)
    assert "about a third" in broken.words and "your edit (NVIDIA: NVLink" in broken.reason
    assert free.quarters[Q2].totals["nvlink"].value / base > 0.283 and not set_aside(free)


@pytest.mark.parametrize(
    ("columns", "is_reconciled"),
    [
        ({}, True),
        ({"switch_pct": 27}, True),
        ({"switch_pct": 30}, True),
        ({"switch_pct": 30, "reconcile": False}, False),
    ],
)
def test_an_edited_lines_switch_share_is_reconciled_unless_it_was_edited_too(solve, columns, is_reconciled):
    """The first version shipped 30%, and stored no `reconcile`."""
    money = solve(nvidia("spectrum_x_revenue", 36, 39, 48, **columns))
    share = switches(money, Q2)["nvidia"] * BILLION / money.quarters[Q2].sold["nvidia"].value / 0.39
    assert share < 0.25 if is_reconciled else share == approx(0.3)


def test_a_seller_that_the_user_adds_comes_out_of_the_other_sellers(solve):
    base = stated("dell", "revenue", "FY2027Q3", 10_000)
    before = switches(solve())
    after = switches(solve(base, allocation("dell", "revenue", "ai_backend_revenue", 2, 3, 4, **SWITCHES)))
    assert after["dell"] == approx(0.3) and sum(after.values()) == approx(sum(before.values()), rel=0.01)


def test_a_pool_stands_as_typed(solve):
    edit = pool("other_sellers", 20, 30, 40, from_quarter="2026Q3")
    sellers = switches(solve(edit))
    assert sellers["other_sellers"] / (sum(sellers.values()) - sellers["infiniband"]) == approx(0.3)


def test_a_preview_has_every_quarter_that_an_edit_moves(settled):
    edit = allocation("celestica", "communications_revenue", "ai_backend_revenue", 50, 65, 70, **SWITCHES)
    preview = preview_edit(inputs_of(starter=True), settled, [edit])
    assert {"2026Q2", "2026Q3"} <= set(preview.changes) and preview.warnings == []


@pytest.mark.parametrize(
    ("row", "warning"),
    [
        (allocation("huawei", "revenue", "ai_backend_revenue", 2, 3, 4, **SWITCHES), "has no base"),
        (published("huawei", "share", "2026Q3", 10, ETHERNET), "Huawei has no base"),
        (nvidia("nvlink_revenue", 15, 20, 35), "Set aside: NVIDIA: NVLink revenue"),
    ],
)
def test_an_entry_is_warned_of_before_it_is_saved(row, warning):
    assert warning in " ".join(plan_entry(inputs_of(starter=True), [row]).warnings)


def test_an_entry_that_does_not_touch_the_market_solves_nothing(settled, tmp_path, monkeypatch):
    def build(*rows):
        return market_tables(
            estimate_money(replace(inputs_of(*rows, starter=True), cache=Cache(tmp_path)), settled)
        )

    build()
    monkeypatch.delattr(solver, "Distance")
    build(published("ethernet", "share", "2030", 90, is_forecast=True))
    with pytest.raises(NameError, match="Distance"):
        build(published("ethernet", "share", "2026Q3", 75))


def test_a_new_quarter_does_not_draw_the_likely_ranges_of_earlier_ones_anew():
    def likely(*rows):
        inputs = inputs_of(*rows, starter=True)
        quarters = estimate_money(inputs, settle_vendors(inputs)).quarters
        totals = [quarters[quarter].grand_total for quarter in range(Q2 - 4, Q3 + 1)]
        return max(quarters), [end for total in totals for end in (total.likely_low, total.likely_high)]

    (last, before), (newest, after) = (
        likely(),
        likely(stated("nvidia", "networking_revenue", "FY2027Q4", 25_000)),
    )
    assert (last, newest) == (Q3, Q3 + 1)
    assert after == approx(before, rel=0.002)
