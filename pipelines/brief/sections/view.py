"""What would change the view: the watch rules that are nearest to being met, and who reports next."""

from pipelines.brief.document import (
    Bullets,
    Note,
    Paragraph,
    Section,
    Text,
    joined,
    paragraph,
    phrase,
    section,
    shortened,
)
from pipelines.brief.reader import BriefReader, event_note
from warehouse.database.query import Row
from warehouse.figures.prose import day_words
from warehouse.figures.wording import listed

_RULES = "FROM watch_list ORDER BY conditions_met / conditions_needed DESC, position LIMIT ?"
_NEXT_REPORTS = """
FROM reports_due WHERE state = 'upcoming' AND (kind = 'publisher' OR who IN (SELECT seller FROM money_map))
ORDER BY expected_on, name LIMIT 3
"""
_MOST_SIGNS = 2
_LONGEST_SIGN = 16


def what_would_change_it(reader: BriefReader, most: int) -> Section:
    rules = [item for rule in reader.rows(_RULES, most) if (item := _rule(reader, rule))]
    return section(
        "What would change the view",
        Bullets(rules) if rules else paragraph("Every watch rule is switched off."),
        paragraph(_next_reports(reader)),
    )


def _rule(reader: BriefReader, rule: Row) -> Paragraph | None:
    conditions = reader.rows("FROM watch_evidence WHERE rule = ? ORDER BY position", rule["rule"])
    met = [row for row in conditions if row["state"] == "met"][:_MOST_SIGNS]
    notes = tuple(_note(reader, row) for row in conditions)
    signs = joined([shortened(row["text"], _LONGEST_SIGN) for row in met], "; ")
    if rule["state"] == "met":
        verdict = phrase("Yes: {}.", signs)
    elif met:
        count = f"{rule['conditions_met']} of {rule['conditions_needed']}"
        verdict = phrase("Not yet ({} signs): {}.", count, signs)
    else:
        verdict = phrase(
            {"no_data": "We have no evidence.", "watch": "The signs are unclear."}.get(
                rule["state"], "No sign yet."
            )
        )
    return paragraph((*verdict, *notes), lead=f"{shortened(rule['title']).rstrip('.?')}?")


def _note(reader: BriefReader, row: Row) -> Note:
    text = f"{row['text']}: {row['state'].replace('_', ' ')}. {row['finding']}"
    if not row["figure_id"]:
        return event_note(text, row)
    backing = reader.note(row)
    return Note(text, backing.sources, backing.evidence, backing.figure_id)


def _next_reports(reader: BriefReader) -> Text:
    dates = [f"{row['name']} around {day_words(row['expected_on'])}" for row in reader.rows(_NEXT_REPORTS)]
    return (f"Next to report: {listed(dates)}.",) if dates else ()
