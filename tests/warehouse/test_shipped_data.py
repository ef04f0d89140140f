"""What must hold of the starter data that ships, whatever its amounts. That it builds is itself a check."""

import pytest

from tests.frozen.sitecustomize import STARTER
from tests.support import SHIPPED
from warehouse.database.query import query

BREACHES = {
    "an estimate lies outside its range": "FROM who_gets_paid WHERE NOT low_usd <= mid_usd + 1 "
    "OR NOT mid_usd <= high_usd + 1 OR low_usd < 0",
    "what is kept differs from what buyers spend": """
        FROM (SELECT quarter, sum(mid_usd) AS spent FROM who_gets_paid WHERE tier = 'direct' GROUP BY 1)
        FULL JOIN (SELECT quarter, sum(mid_usd) AS kept FROM who_keeps_it GROUP BY 1) USING (quarter)
        WHERE abs(coalesce(spent, 0) - coalesce(kept, 0)) > 100""",
    "an input is missing": "FROM lineage WHERE input_id NOT IN (SELECT figure_id FROM figures)",
    "the assumptions are unsound": "FROM checks WHERE name = 'assumptions_sound' AND NOT passed",
}


@pytest.mark.parametrize("breach", BREACHES)
def test_it_is_never_so_that(shipped_home, breach):
    assert query(shipped_home.warehouse, BREACHES[breach]) == []


def test_the_front_page_has_an_estimate_for_each_fabric(shipped_home):
    rows = query(shipped_home.warehouse, "SELECT DISTINCT fabric FROM fabric_totals WHERE mid_usd > 0")
    assert {"infiniband", "ethernet", "nvlink"} <= {row["fabric"] for row in rows}


def test_the_tests_own_data_has_a_file_for_each_that_ships():
    assert {path.name for path in STARTER.glob("*.csv")} == {path.name for path in SHIPPED.glob("*.csv")}
