from datetime import UTC, datetime, time, timedelta

from pipelines.load.gather import gather
from tests.support import TODAY
from warehouse.stores.brief_log import KeptBrief, brief_log


def keep(home, days_ago, since=None):
    day = TODAY - timedelta(days_ago)
    at = datetime.combine(day, time(12)).astimezone(UTC)
    brief_log(home).append(KeptBrief(at=at, day=day, since=since, figures=[]))
    return at


def test_a_build_is_told_of_earlier_days_briefs_but_not_todays_nor_one_from_a_chosen_date(home):
    earlier = keep(home, 14), keep(home, 7)
    keep(home, 2, since=TODAY - timedelta(3))
    keep(home, 0)
    inputs = gather(home, starter=False)
    assert inputs.briefs == earlier
    assert inputs.published_by(TODAY - timedelta(7)).briefs == earlier[:1]


def test_a_write_cut_short_never_counted_and_a_damaged_line_is_named(home):
    first, path = keep(home, 14), brief_log(home).path
    path.write_bytes(path.read_bytes() + b'damaged\n{"at":"2026-12-')
    assert gather(home, starter=False).briefs == (first,)
    second = keep(home, 7)
    inputs = gather(home, starter=False)
    assert inputs.briefs == (first, second)
    assert ["line 2 of briefs.jsonl is damaged" in notice.detail for notice in inputs.notices] == [True]
