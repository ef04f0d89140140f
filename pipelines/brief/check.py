"""The figures that one day's brief quoted, and that have moved since."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from pipelines.brief.reader import BriefReader
from warehouse.database.query import connect
from warehouse.errors import InputError
from warehouse.figures.figure import Figure
from warehouse.figures.wording import listed
from warehouse.home.folder import Home
from warehouse.stores.brief_log import KeptBrief, Quoted, brief_log

_MOVED_FRACTION = 0.001
_ITSELF = "SELECT figure_id FROM figures WHERE figure_id = ?"
_SUCCESSOR = """
SELECT latest.figure_id FROM vendor_guidance AS quoted JOIN vendor_guidance AS latest
    ON (latest.vendor, latest.metric, latest.measure, latest.fiscal_period)
        = (quoted.vendor, quoted.metric, quoted.measure, quoted.fiscal_period)
    AND latest."of" IS NOT DISTINCT FROM quoted."of"
WHERE quoted.figure_id = $1 AND latest.is_current
UNION ALL
SELECT latest.figure_id FROM market_figures AS quoted
JOIN market_figures AS latest USING (publisher, market, subject, measure, period, is_forecast)
WHERE quoted.figure_id = $1 AND latest.is_current
"""
"""A statement keeps its ID and its value for ever, so what moves is which one stands."""


@dataclass(frozen=True, slots=True)
class Moved:
    label: str
    quoted: str
    now: str | None
    """None where it is no longer on record, as when a projection has become an actual."""
    change_pct: float | None
    quoted_value: float
    value: float | None
    unit: str
    written_at: str
    figure_id: str


def moved_since(home: Home, day: date) -> list[Moved]:
    """The largest move first. Every version of that day's brief counts, since any may have been sent."""
    quoted: dict[tuple[str, str], tuple[Quoted, KeptBrief]] = {}
    for brief in _briefs_of(home, day):
        quoted |= {(figure.figure_id, figure.words): (figure, brief) for figure in brief.figures}
    with connect(home.warehouse) as connection:
        reader = BriefReader(connection)
        moved = [row for figure, brief in quoted.values() for row in _compared(reader, figure, brief)]
    return sorted(moved, key=lambda row: (row.now is not None, -abs(row.change_pct or 0)))


def _briefs_of(home: Home, day: date) -> list[KeptBrief]:
    kept = list((log := brief_log(home)).read())
    if found := [brief for brief in kept if brief.day == day]:
        return found
    days = sorted({str(brief.day) for brief in kept})[-5:]
    hint = f"The latest kept: {listed(days)}." if days else "None is kept yet: run `fabricscope brief`."
    damage = f" {log.path.name} has a damaged line, which may be that brief." if log.damaged_lines else ""
    raise InputError(f"No brief of {day} has its figures kept. {hint}{damage}")


def _today(reader: BriefReader, quoted: Quoted) -> Figure | None:
    row = reader.first(_SUCCESSOR, quoted.figure_id) or reader.first(_ITSELF, quoted.figure_id)
    return reader.figure(row["figure_id"]) if row else None


def _compared(reader: BriefReader, then: Quoted, brief: KeptBrief) -> Iterator[Moved]:
    now = Quoted.of(figure) if (figure := _today(reader, then)) else None
    if now and now.words == then.words and abs(now.value - then.value) <= _MOVED_FRACTION * abs(then.value):
        return
    is_comparable = now and now.unit == then.unit and then.value > 0
    yield Moved(
        then.label,
        then.words,
        now.words if now else None,
        round(100 * (now.value / then.value - 1), 2) if now and is_comparable else None,
        then.value,
        now.value if now else None,
        then.unit,
        f"{brief.at.astimezone():%Y-%m-%d %H:%M}",
        now.figure_id if now else then.figure_id,
    )
