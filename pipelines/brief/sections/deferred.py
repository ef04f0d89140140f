"""What is billed but not yet counted: deferred revenue, and orders."""

from dataclasses import replace

from pipelines.brief.document import BriefTable, Section, Text, paragraph, phrase, section, series
from pipelines.brief.reader import NOT_DISCLOSED, BriefReader
from warehouse.figures.figure import Figure, Interval
from warehouse.figures.movement import movement, sign_of
from warehouse.figures.wording import in_words
from warehouse.records.periods import quarter_index, quarter_label

VENDOR = "arista"
"""It defers sales until a customer accepts them, so its reported revenue trails its shipments most."""
_COVERAGE = "deferred_revenue_coverage_quarters"
_QUARTERS_CHARTED = 8
_ORDERS = """
FROM vendor_quarterly WHERE metric = 'ai_orders'
QUALIFY quarter = max(quarter) OVER (PARTITION BY vendor) ORDER BY vendor
"""


def billed_not_counted(reader: BriefReader) -> Section:
    history = reader.rows(
        "FROM derived_figures WHERE vendor = ? AND name = ? ORDER BY quarter", VENDOR, _COVERAGE
    )
    sellers = reader.rows(
        "SELECT DISTINCT vendor FROM who_gets_paid WHERE tier = 'direct' AND NOT is_pool ORDER BY vendor"
    )
    rows = [_row(reader, row["vendor"]) for row in sellers if row["vendor"] != VENDOR]
    lead, sentences = _story(reader)
    return section(
        "What is billed but not yet counted",
        paragraph(*sentences, lead=lead),
        reader.chart(
            "columns",
            f"{reader.name(VENDOR)}'s deferred revenue, in quarters of revenue",
            [(row["quarter"], None, row) for row in history[-_QUARTERS_CHARTED:]],
        ),
        BriefTable(("Other sellers", "Latest on record", "Deferred revenue", "Coverage"), rows, 2)
        if rows
        else None,
        paragraph(
            "Deferred revenue is company-wide and includes service contracts, so it is not an AI backlog.",
            *(
                phrase(
                    "{} took {} of AI orders in {}; orders are not revenue.",
                    reader.name(row["vendor"]),
                    reader.cite(row),
                    row["quarter"],
                )
                for row in reader.rows(_ORDERS)
            ),
        ),
    )


def _latest(reader: BriefReader, vendor: str, name: str) -> str | None:
    row = reader.first(
        "FROM derived_figures WHERE vendor = ? AND name = ? ORDER BY quarter DESC", vendor, name
    )
    return row["quarter"] if row else None


def _figures(reader: BriefReader, vendor: str, quarter: str) -> dict[str, Figure]:
    rows = reader.rows("FROM derived_figures WHERE vendor = ? AND quarter = ?", vendor, quarter)
    return {row["name"]: reader.figure(row["figure_id"]) for row in rows}


def _story(reader: BriefReader) -> tuple[str, list[str | Text]]:
    name, quarter = reader.name(VENDOR), _latest(reader, VENDOR, "deferred_revenue")
    if quarter is None:
        return f"{name}'s deferred revenue is {NOT_DISCLOSED}.", []
    now = _figures(reader, VENDOR, quarter)
    before = _figures(reader, VENDOR, quarter_label(quarter_index(quarter) - 1))
    change = now.get("deferred_revenue_change_qoq")
    moves = [
        _moved(reader, now[column], since)
        for column, since in (
            ("deferred_revenue_change_qoq", "on the quarter"),
            ("deferred_revenue_change_ytd", "since the year end"),
        )
        if column in now
    ]
    sentences: list[str | Text] = [
        phrase(
            "It stood at {} at the end of {}{}.",
            reader.cite(now["deferred_revenue"]),
            quarter,
            phrase(", {}", series(moves)) if moves else "",
        ),
        "" if "deferred_revenue" in before else f"The quarter before is {NOT_DISCLOSED}.",
        _coverage(reader, now.get(_COVERAGE), before.get(_COVERAGE)),
    ]
    if "billings" in now:
        billed, counted = reader.cite(now["billings"]), reader.cite(now["revenue"])
        sentences.append(phrase("Billings were {}, against revenue of {}.", billed, counted))
    if (newest := _latest(reader, VENDOR, "revenue")) and newest > quarter:
        sentences.append(f"Deferred revenue for {newest} is {NOT_DISCLOSED}.")
    return f"{name}'s deferred revenue {_verdict(change)}.", sentences


def _verdict(change: Figure | None) -> str:
    if change is None:
        return "is known, but not its change on the quarter"
    sign = sign_of(change.interval)
    return f"{sign if sign in ('rose', 'fell') else 'showed no clear change'} on the quarter"


def _moved(reader: BriefReader, change: Figure, since: str) -> Text:
    if (sign := sign_of(change.interval)) not in ("rose", "fell"):
        return phrase("a change of {} {}", reader.cite(change), since)
    value, *ends = map(abs, change.interval)
    size = in_words(replace(change, interval=Interval(value, *sorted(ends))))
    return phrase("{} {} {}", "up" if sign == "rose" else "down", reader.cite(change, size), since)


def _coverage(reader: BriefReader, now: Figure | None, before: Figure | None) -> Text:
    if now is None:
        return phrase("Coverage is unknown: that quarter's revenue is {}.", NOT_DISCLOSED)
    opening = phrase("Coverage is {} of revenue", reader.cite(now))
    moved = movement(before, now) if before else None
    if before is None or moved not in ("rose", "fell"):
        return phrase("{}.", opening)
    if in_words(before) == in_words(now):
        return phrase("{}; it {} slightly.", opening, str(moved))
    return phrase("{}; it {} from {}.", opening, str(moved), reader.cite(before))


def _row(reader: BriefReader, vendor: str) -> list[str | Text]:
    quarter = _latest(reader, vendor, "deferred_revenue")
    if quarter is None:
        return [reader.name(vendor), "none", NOT_DISCLOSED, "unknown"]
    now = _figures(reader, vendor, quarter)
    coverage = reader.cite(now[_COVERAGE]) if _COVERAGE in now else "unknown"
    return [reader.name(vendor), quarter, reader.cite(now["deferred_revenue"]), coverage]
