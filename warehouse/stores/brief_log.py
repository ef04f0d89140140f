"""Each brief that was written, with the figures that it quoted. "What changed" runs from the last one."""

from datetime import date, datetime

from pydantic import AwareDatetime, BaseModel

from warehouse.figures.figure import Figure
from warehouse.figures.prose import figure_words
from warehouse.home.folder import Home
from warehouse.stores.archive import Log
from warehouse.stores.inputs import Notice


class Quoted(BaseModel):
    figure_id: str
    label: str
    words: str
    value: float
    low: float
    high: float
    unit: str

    @classmethod
    def of(cls, figure: Figure) -> "Quoted":
        return cls(
            figure_id=figure.figure_id,
            label=figure.label,
            words=figure_words(figure),
            unit=figure.unit,
            **figure.interval._asdict(),
        )


class KeptBrief(BaseModel):
    at: AwareDatetime
    """Taken before the warehouse was read, so that what is entered meanwhile is news in the next brief."""
    day: date
    since: date | None = None
    """Set if the user chose the date from which it counted changes."""
    figures: list[Quoted]


def brief_log(home: Home) -> Log[KeptBrief]:
    return Log(home.root / "briefs.jsonl", KeptBrief, home.lock("briefs"))


def earlier_briefs(home: Home, today: date) -> tuple[tuple[datetime, ...], list[Notice]]:
    """When each brief that changes may run from was written, oldest first, and any damage to the log.

    Today's are left out, or writing a brief again would empty its news. So writing one changes no build.
    One from a chosen date is left out too: it may have skipped news since the last.
    """
    log = brief_log(home)
    times = sorted(kept.at for kept in log.read() if kept.day < today and kept.since is None)
    damage = "line {} of briefs.jsonl is damaged, so that brief is left out; delete the line to clear this"
    return tuple(times), [Notice("archive", None, damage.format(line)) for line in log.damaged_lines]
