"""What is billed but not yet counted: the sellers' deferred revenue, and how many quarters it covers."""

from pipelines.brief.document import Chart, Layer, Section, paragraph, phrase, section, series
from pipelines.brief.reader import BriefReader
from warehouse.database.query import Row
from warehouse.figures.figure import Figure
from warehouse.figures.prose import SLIGHT_PCT, change_pct, figure_words, growth_words
from warehouse.monitor.changes.causes import disagree
from warehouse.records.periods import quarter_index, quarter_label

_TITLE = "Billed but not yet counted"
_COVERAGE = "deferred_revenue_coverage_quarters"
_QUARTERS_CHARTED = 6
_MOST_OTHERS = 2
_LATEST = f"""
FROM derived_figures
WHERE name = '{_COVERAGE}' AND quarter >= ? AND vendor IN (SELECT seller FROM money_map)
QUALIFY quarter = max(quarter) OVER (PARTITION BY vendor)
ORDER BY figure_id IN (SELECT figure_id FROM watch_evidence WHERE figure_id IS NOT NULL) DESC, value DESC
"""
"""A seller whose coverage is on the watch list leads, and otherwise the one with the most."""


def billed_not_counted(reader: BriefReader) -> Section:
    if not (rows := reader.rows(_LATEST, reader.quarters_back(1))):
        return section(_TITLE, paragraph("No seller's recent deferred revenue is on record."))
    first, *others = rows
    now, before = (_figures(reader, first, back) for back in (0, 1))
    moves = {key: change_pct(before[key], now[key]) for key in now.keys() & before.keys()}
    name, coverage = reader.name(first["vendor"]), moves.get(_COVERAGE)
    has_moved = coverage is not None and _differ(before[_COVERAGE], now[_COVERAGE])
    lead, earlier = None, phrase("")
    if has_moved and coverage and abs(coverage) >= SLIGHT_PCT:
        lead = f"{name}'s coverage is {'rising' if coverage > 0 else 'falling'}."
        earlier = phrase(", {} from {}", "up" if coverage > 0 else "down", reader.cite(before[_COVERAGE]))
    parts = [
        phrase("{} was {}", words, reader.cite(now[key]))
        if (pct := moves.get(key)) is None
        else phrase(
            "{} was {} at {}", words, reader.cite(before[key], growth_words(pct)), reader.cite(now[key])
        )
        for key, words in (("deferred_revenue", "deferred revenue"), ("revenue", "revenue"))
        if key in now
    ]
    elsewhere = [
        phrase("{} at {}", reader.cite(row), reader.name(row["vendor"])) for row in others[:_MOST_OTHERS]
    ]
    return section(
        _TITLE,
        paragraph(
            phrase(
                "{} deferred revenue covered {} of sales in {}{}.",
                "Its" if lead else f"{name}'s",
                reader.cite(first),
                first["quarter"],
                earlier,
            ),
            phrase("{}, {}.", "On the quarter" if "revenue" in moves else "In that quarter", series(parts)),
            phrase("Coverage is {}.", series(elsewhere)) if elsewhere else None,
            "The balance is company-wide, services included, and is not an AI backlog.",
            lead=lead,
        ),
        _chart(reader, first),
    )


def _differ(one: Figure, other: Figure) -> bool:
    """A move that is lost in the rounding, or in the range of a hedge, has no direction."""
    return figure_words(one) != figure_words(other) and disagree(one.interval, other.interval)


def _figures(reader: BriefReader, latest: Row, quarters_back: int) -> dict[str, Figure]:
    quarter = quarter_label(quarter_index(latest["quarter"]) - quarters_back)
    rows = reader.rows("FROM derived_figures WHERE vendor = ? AND quarter = ?", latest["vendor"], quarter)
    return {row["name"]: reader.figure(row["figure_id"]) for row in rows}


def _chart(reader: BriefReader, latest: Row) -> Chart | None:
    rows = reader.rows(
        "FROM derived_figures WHERE vendor = ? AND name = ? AND quarter > ? ORDER BY quarter",
        latest["vendor"],
        _COVERAGE,
        quarter_label(quarter_index(latest["quarter"]) - _QUARTERS_CHARTED),
    )
    if len(rows) < 2:
        return None
    return Chart(
        f"{reader.name(latest['vendor'])}'s deferred revenue, in quarters of sales",
        [reader.column(row["quarter"], row, f"{row['value']:.1f}") for row in rows],
        [Layer("", None, [row["value"] for row in rows])],
        "Source: company reports.",
    )
