"""What changed, for the command, the page and the brief alike."""

from datetime import date

from warehouse.database.query import connect, fetch
from warehouse.home.folder import Home
from warehouse.monitor.changes import Changes, Since, find_changes
from warehouse.monitor.changes.baseline import Baseline
from warehouse.monitor.changes.items import Change
from warehouse.monitor.changes.states import State, steps_since
from warehouse.monitor.changes.totals import TotalChange
from warehouse.monitor.stories import Story, find_stories


def read_changes(home: Home, since: date | None) -> Changes:
    """The warehouse holds the changes since the last brief. Those since a date are worked out."""
    if since is not None:
        from pipelines.load.gather import gather
        from warehouse.settle.vendors.settle import settle_vendors

        baseline, inputs = Baseline.start_of(since), gather(home)
        return find_changes(State(inputs, settle_vendors(inputs)), baseline)
    with connect(home.warehouse) as connection:
        return Changes(
            Since(**fetch(connection, "FROM raw.changes_since")[0]),
            [Change(**row) for row in fetch(connection, "FROM raw.changes")],
            [TotalChange(**row) for row in fetch(connection, "FROM raw.total_changes")],
        )


def read_stories(home: Home, since: date | None, changes: Changes) -> list[Story]:
    """These changes by who brought them. Each story takes a solve of the market, so no build holds them."""
    if not changes.items:
        return []
    from pipelines.load.gather import gather
    from warehouse.settle.vendors.settle import settle_vendors

    inputs = gather(home)
    baseline = Baseline.start_of(since) if since else Baseline.last_brief(inputs)
    return find_stories(steps_since(baseline, State(inputs, settle_vendors(inputs))), changes.items)
