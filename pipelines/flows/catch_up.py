"""How far the schedule has been served, kept outside Prefect so that it holds with any server."""

from datetime import UTC, datetime

from warehouse.home.files import write_atomically
from warehouse.home.folder import Home
from warehouse.stores.run_log import logged_runs

_MARK = "prefect/covered-until"


def covered_until(home: Home) -> datetime | None:
    """No run that was due by this moment is still needed. None before the first schedule."""
    try:
        moment = datetime.fromisoformat((home.root / _MARK).read_text("utf-8").strip()).astimezone(UTC)
    except (FileNotFoundError, ValueError):
        return None
    # A mark in the future, from a clock that was wrong, would skip every run until then.
    return moment if moment <= datetime.now(UTC) else None


def polled_until(home: Home) -> datetime | None:
    """The same for polls. A scheduled refresh fetches the feeds too."""
    now = datetime.now(UTC)
    polls = [run.started_at for run in logged_runs(home) if run.kind == "poll" and run.started_at <= now]
    return max(filter(None, [covered_until(home), *polls]), default=None)


def mark_covered(home: Home, moment: datetime) -> None:
    write_atomically(home.root / _MARK, moment.isoformat().encode())
