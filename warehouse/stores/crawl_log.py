"""The logs that a refresh writes: when it began, and how each crawl went."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import AwareDatetime, BaseModel

from warehouse.home.folder import Home
from warehouse.records.entered import Record
from warehouse.records.provenance import Sourced
from warehouse.stores.archive import Log

AttemptState = Literal["ok", "incomplete", "failed", "blocked", "broken"]


class Attempt(Record):
    """One crawl of one source, for one vendor."""

    kind = "attempt"
    date_field = None

    source: str
    vendor: str | None = None
    at: AwareDatetime
    state: AttemptState
    new: int = 0
    unchanged: int = 0
    unasked: int = 0
    """Of those unchanged, how many never change, so that the site was not asked."""
    problems: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    """What was left out on purpose, such as a page that robots.txt forbids."""

    @property
    def reached(self) -> bool:
        """Whether the site gave or confirmed anything."""
        return self.new + self.unchanged > self.unasked

    @property
    def summary(self) -> str:
        counts = f"{self.new} new, {self.unchanged} unchanged"
        return f"{counts}, {len(self.problems)} not fetched" if self.problems else counts


class _RefreshStart(BaseModel):
    at: AwareDatetime


def attempt_log(home: Home) -> Log[Attempt]:
    return Log(home.archive / "attempts.jsonl", Attempt, home.lock("attempts"))


def _refresh_log(home: Home) -> Log[_RefreshStart]:
    return Log(home.archive / "refreshes.jsonl", _RefreshStart, home.lock("refreshes"))


def log_refresh_start(home: Home) -> None:
    _refresh_log(home).append(_RefreshStart(at=datetime.now(UTC)))


def refresh_times(home: Home) -> tuple[datetime, ...]:
    return tuple(start.at for start in _refresh_log(home).read())


def attempt_rows(home: Home) -> list[Sourced[Record]]:
    """Every attempt, and one more that names any damaged line of the two logs."""
    log, starts = attempt_log(home), _refresh_log(home)
    attempts = list(log.read())
    list(starts.read())
    if damage := tuple(
        f"line {number} of {each.path.name} is damaged and is left out; delete it to clear this"
        for each in (log, starts)
        for number in each.damaged_lines
    ):
        attempts.append(Attempt(source="archive", at=datetime.now(UTC), state="incomplete", problems=damage))
    return [Sourced(attempt, "archive", attempt.at) for attempt in attempts]
