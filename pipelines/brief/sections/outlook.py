"""The outlook: buyer spend in the year ahead, how its mix moves, and how far to trust it."""

from pipelines.brief.document import Chart, Layer, Note, Section, Text, paragraph, phrase, section
from pipelines.brief.provisional import companies
from pipelines.brief.reader import BriefReader
from warehouse.database.query import Row
from warehouse.figures.prose import growth_words, percent_words
from warehouse.figures.wording import amount
from warehouse.monitor.stories import year_ahead
from warehouse.records.periods import quarter_index

_TITLE = "The outlook"
_YEARS = "FROM outlook_totals WHERE scenario = 'base' AND length(period) = 4 ORDER BY period, mid_usd DESC"
_WHOLE_YEAR = """
FROM paid_quarters WHERE starts_with(quarter, ?) AND mid_usd IS NOT NULL AND NOT is_provisional
QUALIFY count(*) OVER () = 4 ORDER BY quarter
"""
_OLD_GUIDANCE = "FROM outlook_warnings WHERE vendor IS NOT NULL AND bears_on_spend ORDER BY vendor, detail"
_UNLIKE = "FROM paid_quarters WHERE starts_with(quarter, ?) AND NOT is_provisional AND NOT is_comparable"
_NO_FABRIC = {"either": "Either", "other": "Other"}


def outlook(reader: BriefReader) -> Section:
    rows = reader.rows(_YEARS)
    wholes = {row["period"]: row for row in rows if row["cut"] == "all"}
    year = str(year_ahead(quarter_index(reader.quarter))) if reader.quarter else ""
    if year not in wholes:
        return section(_TITLE, paragraph("There is too little on record to project the year ahead."))
    warning = reader.first("FROM outlook_warnings WHERE vendor IS NULL")
    return section(
        _TITLE,
        paragraph(
            _spend(reader, wholes[year], wholes.get(str(int(year) - 1))),
            _mix(reader, rows, wholes, "fabric"),
            _mix(reader, rows, wholes, "seller"),
            _old_guidance(reader),
            warning["detail"] if warning else None,
            "Beyond company guidance, growth and mix are our assumptions.",
        ),
        _chart(reader, rows, wholes),
    )


def _old_guidance(reader: BriefReader) -> Text:
    if not (rows := reader.rows(_OLD_GUIDANCE)):
        return ()
    sellers = companies(reader, (row["vendor"] for row in rows), most=3)
    return (
        f"This rests in part on guidance from {sellers} that predates the latest results.",
        *(Note(row["detail"]) for row in rows),
    )


def _spend(reader: BriefReader, row: Row, year_before: Row | None) -> Text:
    """A year that is over has no projection, and is the sum of its quarters."""
    figure = reader.figure(row["figure_id"])
    last_year = str(int(row["period"]) - 1)
    before = [year_before] if year_before else reader.rows(_WHOLE_YEAR, last_year)
    growth: Text = ()
    if (base := sum(each["mid_usd"] for each in before)) and not reader.first(_UNLIKE, last_year):
        growth = f", {growth_words(100 * (figure.value / base - 1))}", *map(reader.note, before)
    return phrase(
        "We project buyer spend of {} in {}{}, in a range of {} to {}.",
        reader.cite(figure),
        row["period"],
        growth,
        amount(figure.low),
        amount(figure.high),
    )


def _mix(reader: BriefReader, rows: list[Row], wholes: dict[str, Row], cut: str) -> Text:
    """The share of the largest fabric or named seller, in the first year and the last."""
    first, last = min(wholes), max(wholes)
    unnamed = {*_NO_FABRIC, *reader.pools}
    parts = [row for row in rows if row["cut"] == cut and row["part"] not in unnamed]
    ends = [row for row in parts if row["part"] == parts[0]["part"] and row["period"] in (first, last)]
    if len(ends) < 2 or not all(wholes[row["period"]]["mid_usd"] for row in ends):
        return ()
    was, then = (
        reader.cite(row, percent_words(100 * row["mid_usd"] / wholes[row["period"]]["mid_usd"]))
        for row in ends
    )
    name = reader.name(ends[0]["part"])
    if was[0] == then[0]:
        return phrase("{} keeps {} of it to {}.", name, (*was, *then[1:]), last)
    whole = "of all network spend, optics and scale-up included," if cut == "fabric" else "of it"
    return phrase("{}'s share {} goes from {} in {} to {} in {}.", name, whole, was, first, then, last)


def _chart(reader: BriefReader, rows: list[Row], wholes: dict[str, Row]) -> Chart | None:
    usd = {(row["part"], row["period"]): row["mid_usd"] for row in rows if row["cut"] == "fabric"}
    fabrics = sorted(dict.fromkeys(fabric for fabric, _ in usd), key=lambda fabric: fabric in _NO_FABRIC)
    if len(wholes) < 2:
        return None
    return Chart(
        "Buyer spend by fabric",
        [reader.column(f"{year}E", row) for year, row in wholes.items()],
        [Layer(_NO_FABRIC.get(f) or reader.name(f), f, [usd.get((f, y)) for y in wholes]) for f in fabrics],
        "Source: our projections.",
    )
