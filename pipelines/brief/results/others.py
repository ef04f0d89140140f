"""What a report implies for those that have yet to report."""

from pipelines.brief.document import BriefTable, Section, paragraph, section
from pipelines.brief.reader import BriefReader
from pipelines.brief.results.grid import Cells, grid
from warehouse.figures.prose import SLIGHT_PCT, day_words, signed_percent
from warehouse.figures.wording import amount, listed
from warehouse.monitor.changes.totals import signed
from warehouse.records.grouping import grouped
from warehouse.records.periods import quarter_label
from warehouse.results.effects import Effects
from warehouse.results.read_across import ReadAcross, read_across

_TITLE = "Who has yet to report"
_MOST_ROWS = 6
_DUE = "FROM reports_due WHERE kind = 'vendor' AND who = ? AND period = ?"
_FIGURE = """
SELECT figure_id FROM outlook WHERE scenario = 'base' AND vendor = ? AND metric = ? AND quarter = ?
AND abs(mid_usd - ?) < 1e-4 * mid_usd
"""
_RULES = {
    "supplier": "A supplier gets its usual part of the move in {}'s sales.",
    "customer": "A customer is taken to move in step with {}'s sales to that fabric.",
    "rival": "A rival is taken to move in step with {}, up to the same dollars; if share moved, reverse it.",
}


def who_reports_next(reader: BriefReader, effects: Effects) -> Section:
    found, name = read_across(effects), reader.name(effects.report.vendor)
    moved = [row for row in found if abs(_pct(row)) >= SLIGHT_PCT][:_MOST_ROWS]
    if not found:
        return section(_TITLE, paragraph("No supplier, customer or rival that we track is still to report."))
    unmoved = listed([reader.name(row.vendor) for row in found if abs(_pct(row)) < SLIGHT_PCT], "or")
    rest = f"The report implies little change in the next quarter of {unmoved}." if unmoved else None
    if not moved:
        return section(_TITLE, paragraph(rest))
    first = moved[0]
    lead = (
        f"The largest read-across is to {reader.name(first.vendor)}: {amount(abs(first.usd), digits=2)} "
        f"{'more' if first.usd > 0 else 'less'} {reader.noun(first.line)} in {first.fiscal_period}."
    )
    rules = [rule.format(name) for role, rule in _RULES.items() if any(row.role == role for row in moved)]
    return section(
        _TITLE,
        paragraph(lead, rest),
        grid([_row(reader, row) for row in moved], first_number=3),
        paragraph(_which_quarter(effects, name, moved)),
        _moves_followed(reader, name, moved),
        paragraph(*rules, "Our projections take none of this in until each company reports."),
    )


def _which_quarter(effects: Effects, name: str, rows: list[ReadAcross]) -> str:
    words = (
        f"Each follows from the move in {name}'s sales in the calendar quarter that its own report covers."
    )
    if later := sorted({quarter_label(row.quarter) for row in rows if row.quarter > effects.quarter}):
        words += (
            f" For {listed(later)} that is the move in our projection, which takes in any new guidance, "
            f"and so can differ from the move in {quarter_label(effects.quarter)}, the quarter reported."
        )
    return words


def _moves_followed(reader: BriefReader, name: str, rows: list[ReadAcross]) -> BriefTable:
    pairs = ((shift, row.vendor) for row in rows for shift in row.follows)
    cells: list[Cells] = [
        {
            "Read across to": listed([reader.name(vendor) for _, vendor in own]),
            f"From {name}'s": reader.name(shift.part),
            "Quarter": shift.period,
            "Before": amount(shift.before),
            "After": amount(shift.after),
            "Move": _change(shift.change_usd, shift.change_pct or 0),
        }
        for shift, own in grouped(pairs, lambda pair: pair[0]).items()
    ]
    return grid(cells, first_number=3)


def _change(usd: float, pct: float) -> str:
    return f"{signed(round(usd), 2)} ({signed_percent(pct)})"


def _pct(row: ReadAcross) -> float:
    return 100 * row.usd / row.projected


def _row(reader: BriefReader, row: ReadAcross) -> Cells:
    quarter, projected = quarter_label(row.quarter), amount(row.projected)
    due = reader.first(_DUE, row.vendor, quarter)
    when = ""
    if due:
        is_ahead = due["state"] == "upcoming"
        when = f", about {day_words(due['expected_on'])}" if is_ahead else ", not yet on our record"
    figure = reader.first(_FIGURE, row.vendor, row.line, quarter, row.projected)
    return {
        "Company": f"{reader.name(row.vendor)} ({row.role})",
        "Next report": row.fiscal_period + when,
        "Line": reader.name(row.line),
        "Our projection": reader.cite(figure, projected) if figure else projected,
        "Read-across": _change(row.usd, _pct(row)),
    }
