import pytest

from tests.support import inputs_of
from warehouse.database.query import query
from warehouse.records.entered import MarketFigure
from warehouse.settle.market import fabric_share_tables, settle_market


def _shares(*stated, market="ai_backend_switch"):
    common = {
        "publisher": "delloro",
        "measure": "share",
        "period": "2026Q2",
        "unit": "percent",
        "source": "Invented",
    }
    inputs = inputs_of(
        *(MarketFigure(market=market, subject=fabric, value=value, **common) for fabric, value in stated)
    )
    (table,) = fabric_share_tables(inputs.catalog, settle_market(inputs))
    return {row.fabric: (row.figure.value, row.figure.status) for row in table.rows}


def test_one_fabrics_share_implies_the_others_with_its_range_mirrored(starter_warehouse):
    (row,) = query(starter_warehouse, "FROM fabric_shares WHERE fabric = 'infiniband' AND period = '2025Q4'")
    # Ethernet had "more than two-thirds": 66.7 to 83.375.
    assert (row["low_pct"], row["high_pct"]) == pytest.approx((16.625, 33.3))
    assert (row["status"], row["words"]) == ("derived", None)


def test_a_stated_share_is_never_replaced_by_an_implied_one():
    assert _shares(("ethernet", "70"), ("infiniband", "28")) == {
        "ethernet": (70, "reported"),
        "infiniband": (28, "reported"),
    }


def test_nothing_is_implied_in_a_market_with_more_fabrics():
    assert _shares(("ethernet", "40"), market="nvidia_networking") == {"ethernet": (40, "reported")}


def test_forecasts_keep_each_version_and_meet_their_outcome(starter_warehouse):
    rows = query(
        starter_warehouse,
        "SELECT period, forecasts.words, direction, outcome.words AS outcome "
        "FROM forecast_revisions AS forecasts "
        "LEFT JOIN figures AS outcome ON outcome.figure_id = outcome_figure_id "
        "WHERE market = 'lightcounting_ai_cluster_optics' ORDER BY period, revision",
    )
    assert [tuple(row.values()) for row in rows] == [
        ("2024", "more than $4B", None, "about $5B"),
        ("2026", "more than $10B", None, None),
        ("2026", "$26B", "raised", None),
    ]
