"""What needs attention, as rows: runs, sources, failed checks, stale assumptions and proposals waiting."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pipelines.flows.attention import Fault
from warehouse.database.query import Row, connect, fetch
from warehouse.stores.run_log import Run

COLUMNS = ["section", "subject", "source", "vendor", "state", "last_attempt_at", "last_success_at", "detail"]
_QUERIES = {
    "source": """
        SELECT concat_ws(' ', source, nullif(vendor, source)) AS subject,
            source, vendor, state, last_attempt_at, last_success_at, detail
        FROM source_health ORDER BY source <> 'sec', source, vendor
    """,
    "check": """
        SELECT concat_ws(' ', coalesce(title, name) || ':', subject, quarter) AS subject,
            'failed' AS state, detail
        FROM checks WHERE NOT passed ORDER BY quarter DESC NULLS FIRST, name, checks.subject
    """,
    "assumption": """
        SELECT title || ', from ' || from_quarter AS subject, vendor, 'stale' AS state,
            'Last set on ' || set_on || '.' AS detail
        FROM assumptions WHERE is_stale ORDER BY set_on, title, from_quarter
    """,
    "proposal": """
        SELECT source AS subject, 'waiting' AS state, count(*) || ' waiting.' AS detail
        FROM proposals WHERE state = 'waiting' GROUP BY source ORDER BY source
    """,
}
_HEADINGS = {
    "check": ("Failed checks", "No check fails.", ""),
    "assumption": ("Stale assumptions", "No assumption is stale.", "`fabricscope assumptions` lists them."),
    "proposal": (
        "Documents with proposals waiting",
        "No proposal is waiting.",
        "`fabricscope review list` shows them.",
    ),
}
_SHOWN = 5


def status_rows(warehouse: Path, refresh: Run | None, faults: list[Fault]) -> list[Row]:
    with connect(warehouse) as connection:
        sections = {section: fetch(connection, query) for section, query in _QUERIES.items()}
    sections["refresh"] = [_refresh_row(refresh)] if refresh else []
    sections["fault"] = [fault._asdict() for fault in faults]
    return [
        dict.fromkeys(COLUMNS) | {"section": section} | row
        for section, rows in sections.items()
        for row in rows
    ]


def _refresh_row(run: Run) -> Row:
    began = run.started_at.replace(tzinfo=None)
    return {"subject": "The last refresh", "state": run.state, "last_attempt_at": began, "detail": run.detail}


def status_lines(rows: list[Row], *, in_full: bool) -> Iterator[str]:
    """The same for a reader. Unless `in_full`, a long list is cut short, and says so."""
    yield from _run_lines(rows)
    yield from _source_lines([row for row in rows if row["section"] == "source"], in_full)
    for section, (heading, all_is_well, advice) in _HEADINGS.items():
        lines = [f"{row['subject']}. {row['detail']}" for row in rows if row["section"] == section]
        yield ""
        yield f"{heading}: {len(lines)}. {advice}".strip() if lines else all_is_well
        yield from (f"  {line}" for line in _shortened(lines, in_full))


def _run_lines(rows: list[Row]) -> Iterator[str]:
    for row in rows:
        if row["section"] == "refresh":
            yield f"Last refresh: {row['state']}, begun {row['last_attempt_at']:%Y-%m-%d %H:%M} UTC."
            yield ""
    if faults := [row for row in rows if row["section"] == "fault"]:
        yield f"Needs a person: {len(faults)}."
        yield from (f"  {Fault(row['subject'], row['state'], row['detail']).words}" for row in faults)
        yield ""


def _source_lines(rows: list[Row], in_full: bool) -> Iterator[str]:
    states = Counter(_words(row["state"]) for row in rows)
    yield f"Sources: {', '.join(f'{count} {state}' for state, count in states.most_common())}."
    width = max((len(row["subject"]) for row in rows), default=0)
    for row in rows:
        yield f"  {row['subject']:<{width}}  {_words(row['state']):<10}  {_when(row)}".rstrip()
        yield from (f"      {line}" for line in _detail_lines(row["detail"], in_full))


def _detail_lines(detail: str, in_full: bool) -> list[str]:
    """Many addresses with one fault are cut short, but every kind of fault is named."""
    by_fault: dict[str, list[str]] = {}
    for line in detail.splitlines():
        by_fault.setdefault(line.partition(": ")[2] if line.startswith("http") else line, []).append(line)
    return [line for lines in by_fault.values() for line in _shortened(lines, in_full)]


def _shortened(lines: list[str], in_full: bool) -> list[str]:
    if in_full or len(lines) <= _SHOWN + 1:
        return lines
    return [*lines[:_SHOWN], f"and {len(lines) - _SHOWN} more like these; --all lists them"]


def _when(row: Row) -> str:
    attempt, success = row["last_attempt_at"], row["last_success_at"]
    if attempt is None:
        return ""
    when = f"{attempt:%Y-%m-%d %H:%M} UTC"
    if attempt == success:
        return when
    return f"{when}; last complete on {success:%Y-%m-%d}" if success else f"{when}; never complete"


def _words(state: str) -> str:
    return state.replace("_", " ")
