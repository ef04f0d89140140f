"""What would change the view: the watch list, and who reports next."""

from pipelines.brief.document import (
    Block,
    Bullets,
    Note,
    Paragraph,
    Section,
    Text,
    paragraph,
    phrase,
    section,
    series,
)
from pipelines.brief.reader import BriefReader, event_note
from warehouse.database.query import Row
from warehouse.monitor.watch.states import STATE_NAMES

_NEXT_REPORTS = 4


def what_would_change_it(reader: BriefReader) -> Section:
    blocks: list[Block | None] = []
    for rule in reader.rows("FROM watch_list ORDER BY position"):
        conditions = reader.rows("FROM watch_evidence WHERE rule = ? ORDER BY position", rule["rule"])
        count = f"It needs {rule['conditions_needed']} of these, and has {rule['conditions_met'] or 'none'}."
        blocks += [
            paragraph(rule["why"], count, lead=f"{rule['title']}: {STATE_NAMES[rule['state']].lower()}."),
            Bullets([_condition(reader, row) for row in conditions]),
        ]
    return section(
        "What would change the view",
        *(blocks or [paragraph("Every watch rule is switched off.")]),
        paragraph(*_calendar(reader)),
    )


def _condition(reader: BriefReader, row: Row) -> Paragraph:
    notes = [reader.note(reader.figure(row[key])) for key in ("figure_id", "previous_figure_id") if row[key]]
    if not notes and row["source"]:
        notes = [event_note(row["finding"], row)]
    elif not notes:
        notes = [
            Note(f"From the view {row['reads']}s. The record is not complete, so its silence proves nothing.")
        ]
    return Paragraph(
        phrase("{}: {}. {}", row["text"], STATE_NAMES[row["state"]].lower(), (row["finding"], *notes))
    )


def _calendar(reader: BriefReader) -> list[Text]:
    rows = reader.rows("FROM reports_due ORDER BY expected_on, name")
    note = Note(
        "From the view reports_due. A report's date is predicted from earlier ones, not announced. "
        "Overdue means that our record lacks it: a refresh may bring it."
    )
    # Of the many that are tracked, the direct sellers and the research firms can move the view.
    sellers = {row["vendor"] for row in reader.rows("SELECT vendor FROM who_gets_paid WHERE tier = 'direct'")}
    coming = [
        row
        for row in rows
        if row["state"] == "upcoming" and (row["kind"] == "publisher" or row["who"] in sellers)
    ]
    groups = {
        "Next to report": [f"{row['name']} around {row['expected_on']}" for row in coming[:_NEXT_REPORTS]],
        "Due now": [f"{row['name']} ({row['what']})" for row in rows if row["state"] == "due"],
        "Overdue in our record": [
            f"{row['name']} ({row['what']})" for row in rows if row["state"] == "overdue"
        ],
    }
    return [phrase("{}: {}.{}", title, series(items), (note,)) for title, items in groups.items() if items]
