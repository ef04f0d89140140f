"""How each source is doing: the logs that a refresh writes, and the table `source_health`."""

from datetime import UTC, date, datetime, timedelta
from typing import Literal, NamedTuple

from warehouse.catalog.sources import Source, load_sources, subjects
from warehouse.database.tables import Table
from warehouse.records.grouping import grouped
from warehouse.stores.crawl_log import Attempt, AttemptState
from warehouse.stores.inputs import Inputs, Notice

State = Literal[AttemptState, "stale", "never_run", "off"]
STALE_AFTER = timedelta(days=15)
"""Two weekly refreshes have been missed."""


class SourceHealth(NamedTuple):
    source: str
    vendor: str | None
    name: str
    state: State
    detail: str
    problems: int = 0
    last_attempt_at: datetime | None = None
    last_success_at: datetime | None = None
    last_fetched_at: datetime | None = None


def health_tables(inputs: Inputs) -> list[Table]:
    attempts = grouped((row.record for row in inputs.of(Attempt)), lambda each: (each.source, each.vendor))
    rows = {
        (slug, vendor): _crawled(slug, vendor, source, attempts[slug, vendor], inputs.today)
        for slug, source in load_sources(inputs.catalog).items()
        for vendor in subjects(source, inputs.catalog)
    }
    damage = [Notice("archive", None, line) for each in attempts["archive", None] for line in each.problems]
    for notice in dict.fromkeys([*inputs.notices, *damage]):
        key = notice.source, notice.vendor
        row = rows.get(key) or SourceHealth(*key, inputs.catalog.label(notice.source), "ok", "")
        rows[key] = _with_notice(row, notice)
    return [Table("source_health", SourceHealth, list(rows.values()))]


def _crawled(
    slug: str, vendor: str | None, source: Source, attempts: list[Attempt], today: date
) -> SourceHealth:
    state, lines = _judge(source, attempts[-1] if attempts else None, today)
    return SourceHealth(
        slug,
        vendor,
        source.name,
        state,
        "\n".join(lines),
        problems=len(attempts[-1].problems) if attempts and source.enabled else 0,
        last_attempt_at=_last(attempts),
        last_success_at=_last([attempt for attempt in attempts if attempt.state == "ok"]),
        last_fetched_at=_last([attempt for attempt in attempts if attempt.reached]),
    )


def _judge(source: Source, last: Attempt | None, today: date) -> tuple[State, list[str]]:
    if not source.enabled:
        return "off", [source.reason or "Switched off in the catalog."]
    if last is None:
        return "never_run", []
    if last.problems:
        return last.state, [*last.problems, *last.notes]
    age = today - last.at.astimezone().date()
    if age >= STALE_AFTER:
        return "stale", [f"Last fetched {age.days} days ago.", *last.notes]
    return "ok", [f"{last.summary}.", *last.notes]


def _last(attempts: list[Attempt]) -> datetime | None:
    return attempts[-1].at.astimezone(UTC).replace(tzinfo=None) if attempts else None


def _with_notice(row: SourceHealth, notice: Notice) -> SourceHealth:
    """A reader's notice goes first: unlike a gap, the next refresh will not mend it."""
    row = row._replace(detail=f"{' '.join(notice.detail.split())}\n{row.detail}".strip())
    if not notice.is_fault:
        return row
    state: State = "incomplete" if row.state in ("ok", "stale", "never_run") else row.state
    return row._replace(state=state, problems=row.problems + 1)
