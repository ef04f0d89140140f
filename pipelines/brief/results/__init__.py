"""The results note: one report against what was expected of it, and what it moved."""

from pipelines.brief.document import Document, Paragraph, paragraph
from pipelines.brief.reader import BriefReader
from pipelines.brief.results.deferred import deferred_revenue
from pipelines.brief.results.expected import Expected
from pipelines.brief.results.moved import outlook_sentence, what_it_moved
from pipelines.brief.results.others import who_reports_next
from pipelines.brief.sections.reported import in_short
from warehouse.database.query import Row, connect
from warehouse.home.folder import Home
from warehouse.home.settings import load_settings
from warehouse.results.effects import Effects, estimates_for, report_effects
from warehouse.stores.inputs import Inputs

LINES = "FROM results WHERE vendor = ? AND report = ? ORDER BY fiscal_period <> report, position"
WAITING = """
SELECT DISTINCT document_id FROM proposals
WHERE state = 'waiting' AND NOT only_confirms AND (record ->> 'vendor') = ? ORDER BY document_id
"""
"""The documents with figures of a vendor that a note leaves out until they are reviewed."""
_GUIDANCE = "FROM results_guidance WHERE vendor = ? AND report = ? ORDER BY position"


def note_stem(vendor: str, period: str) -> str:
    return f"results-{vendor}-{period}"


def compose_note(home: Home, inputs: Inputs, vendor: str, period: str) -> Document:
    """`period` is a `report` of the view `results`. It solves the market twice, and writes no file."""
    effects = report_effects(inputs, vendor, period)
    with connect(home.warehouse) as connection:
        reader = BriefReader(connection)
        lines, guidance = (reader.rows(sql, vendor, period) for sql in (LINES, _GUIDANCE))
        expected = Expected(reader, effects, estimates_for(inputs, effects.report))
        thesis = _thesis(reader, effects, lines, guidance)
        sections = [
            expected.the_quarter(lines),
            expected.the_guidance(guidance),
            deferred_revenue(reader, effects.report),
            *(
                [what_it_moved(reader, effects), who_reports_next(reader, effects)]
                if effects.money_lines
                else []
            ),
        ]
    return Document(
        f"{reader.name(vendor)}: {period} results",
        inputs.today,
        thesis,
        sections,
        _closing(reader, effects, inputs),
        tuple(dict.fromkeys(reader.cited)),
        load_settings(home).dashboard_url,
        home.as_of,
    )


def _thesis(reader: BriefReader, effects: Effects, lines: list[Row], guidance: list[Row]) -> Paragraph | None:
    bases = {line.base for line in effects.money_lines.values()}
    quarter = [row for row in lines if row["fiscal_period"] == row["report"]]
    quarter.sort(key=lambda row: (row["verdict"] is None, row["metric"] not in bases and not row["verdict"]))
    # A raise or a cut is news, and of those the one that reaches furthest.
    revised = [row for row in reversed(guidance) if row["move"] in ("raised", "cut")]
    new = [row for row in guidance if row["move"] == "new"]
    short = in_short(reader, quarter, revised + new)
    lead = f"{reader.name(effects.report.vendor)} {short.verdict}." if short.verdict else None
    return paragraph(*short.sentences, outlook_sentence(reader, effects), lead=lead)


def _closing(reader: BriefReader, effects: Effects, inputs: Inputs) -> str:
    parts = [
        f"Written on {inputs.today}",
        "periods are calendar unless marked FY",
        "AI network sales and buyer spend are our estimates" * bool(effects.money_lines),
        "the notes mark unverified evidence" * any(item.evidence == "unverified" for item in reader.cited),
    ]
    return "; ".join(filter(None, parts)) + "."
