"""What counts on a past day. The user's rows are invented."""

from dataclasses import replace
from datetime import date, datetime

import pytest

from pipelines.load import rebuild
from tests.support import inputs_of, stated
from warehouse.home.folder import Home
from warehouse.records.assumed import Allocation, Pool, SupplyLink
from warehouse.records.entered import Deployment, ExchangeRate
from warehouse.records.provenance import Sourced
from warehouse.stores.ledger import Ledger

DAY = date(2026, 11, 4)
BEFORE, AFTER = (datetime(2026, 11, day, 12).astimezone() for day in (4, 5))
FIGURE = stated("arista", "revenue", "FY2026Q1", 2000, published_on="2026-05-05")


def test_starter_judgements_apply_and_later_or_undated_evidence_does_not():
    now = inputs_of(starter=True)
    then = now.published_by(date(2026, 6, 29))
    for model in (Allocation, SupplyLink, Pool):
        assert then.of(model) == now.of(model) != []
    assert max(row.record.quarter for row in then.of(ExchangeRate)) == "2026Q1"
    assert now.of(Deployment) and not then.of(Deployment)


@pytest.mark.parametrize(
    ("entered", "details", "counts"),
    [
        (AFTER, {}, True),
        (AFTER, {"override": True}, False),
        (BEFORE, {"override": True}, True),
        (BEFORE, {"retracted_at": AFTER}, True),
        (BEFORE, {"retracted_at": BEFORE}, False),
        (AFTER, {"retracted_at": AFTER}, False),
    ],
)
def test_a_figure_counts_from_its_publication_and_an_override_or_undo_from_when_it_was_made(
    entered, details, counts
):
    then = inputs_of(Sourced(FIGURE, "user", entered, "1.1", **details)).published_by(DAY)
    assert bool(then.of(type(FIGURE))) == counts


def test_an_assumption_counts_from_when_it_was_edited_whatever_date_it_bears():
    edit = inputs_of(starter=True).of(Allocation)[0].record.model_copy(update={"set_on": date(2026, 1, 1)})
    now = inputs_of(Sourced(edit, "user", BEFORE, "1.1"), Sourced(edit, "user", AFTER, "2.1"))
    then = replace(now, refreshes=(BEFORE, AFTER)).published_by(DAY)
    assert [row.ledger_id for row in then.of(Allocation)] == ["1.1"]
    assert then.refreshes == (BEFORE,)


def test_past_builds_are_kept_until_their_inputs_change_and_only_so_many(home, monkeypatch):
    built = []

    def build_file(folder, path):
        built.append(folder.as_of.day)
        path.write_text(str(len(built)))

    def open_days(*days):
        for day in days:
            rebuild.update_warehouse(Home(home.root, date(2026, 11, day)))

    monkeypatch.setattr(rebuild, "build_file", build_file)
    monkeypatch.setattr(rebuild, "PAST_BUILDS_KEPT", 2)
    open_days(1, 2, 1, 2)
    assert built == [1, 2]
    Ledger(home).add([FIGURE], file=None)
    open_days(2, 3)
    assert built == [1, 2, 2, 3]
    assert sorted(path.name for path in home.past_builds.iterdir()) == ["2026-11-02", "2026-11-03"]
    assert not home.warehouse.exists()
