"""A new edition of the starter data is a cause of its own. The edits made to it here are invented."""

import shutil
from datetime import UTC, date, datetime, timedelta

import pytest

from pipelines.load.changes import read_changes
from pipelines.load.gather import gather
from tests.support import starter_data, stated
from tests.test_frozen_homes import thaw
from warehouse import starter
from warehouse.errors import FabricscopeError
from warehouse.monitor.changes.baseline import Baseline
from warehouse.starter.editions import earlier_editions, keep_edition
from warehouse.stores.brief_log import KeptBrief, brief_log
from warehouse.stores.ledger import Ledger


def test_a_user_who_upgrades_from_the_release_sees_its_data_as_a_cause_and_the_causes_add_up(home, cli):
    thaw("format-1", home)
    Ledger(home).add([stated("arista", "revenue", "FY2026Q3", 4000)], file=None, override=True)
    [row] = cli.sql("FROM total_changes WHERE (quarter, fabric) = ('2026Q3', 'ethernet')")
    effects = [row[f"{cause}_usd"] for cause in ("starter_edition", "new_data", "restatement", "user_edit")]
    assert effects[0] and effects[3]
    assert sum(effects) == row["change_usd"] == row["after_usd"] - row["before_usd"]
    assert "Other sellers" in row["coverage_note"]
    assert "The starter data has a new edition" in cli("changes").err


def test_an_edition_is_news_until_a_brief_has_been_written_from_it(home, tmp_path):
    keep_edition(home)
    keep_edition(home)
    assert earlier_editions(home) == ()
    later = shutil.copytree(starter.FOLDER, tmp_path / "later")
    figures = later / "vendor_figures.csv"
    figures.write_text(figures.read_text().replace(",exact,34.8,", ",exact,35.8,"))
    with starter_data(later):
        keep_edition(home)
        found = read_changes(home, date(2026, 12, 24))
        assert [(item.cause, item.label, item.before_words, item.after_words) for item in found.items] == [
            ("starter_edition", "Broadcom revenue, FY2026Q4 (guidance)", "$34.8B", "$35.8B")
        ]
        brief_log(home).append(KeptBrief(at=datetime.now(UTC), day=date.today(), figures=[]))
        tomorrow = gather(home, today=date.today() + timedelta(1))
        assert Baseline.last_brief(tomorrow).edition(tomorrow) is None

        [edition] = earlier_editions(home)
        edition.path.write_bytes(b"damaged")
        with pytest.raises(FabricscopeError, match="delete it to go on"):
            read_changes(home, date(2026, 12, 24))
