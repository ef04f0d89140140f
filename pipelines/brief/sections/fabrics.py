"""Which fabric is winning. The answer is the research firms': our totals cover the fabrics unequally."""

from pipelines.brief.document import Chart, Section, Text, paragraph, phrase, section, series
from pipelines.brief.reader import NOT_DISCLOSED, BriefReader
from warehouse.database.query import Row
from warehouse.figures.movement import movement
from warehouse.figures.wording import listed
from warehouse.money.coverage import slugs

MARKET = "ai_backend_switch"
RIVALS = {"ethernet": "infiniband", "infiniband": "ethernet"}
_STATEMENTS = """
FROM market_figures WHERE market = ? AND is_current AND NOT is_forecast
ORDER BY last_quarter, first_quarter, measure = 'share', subject = 'ethernet', published_on
"""
_MOST_BARS = 8


def which_is_winning(reader: BriefReader) -> Section:
    market = reader.rows(_STATEMENTS, MARKET)
    rows = [row for row in market if row["subject"] in RIVALS]
    standings = [row for row in rows if row["measure"] in ("share", "rank")]
    shares = [row for row in rows if row["measure"] == "share"]
    if shares:
        shares = [row for row in shares if _series_of(row) == _series_of(shares[-1])]
    latest = standings[-1] if standings else None
    undisclosed = shares and market[-1]["last_quarter"] > shares[-1]["last_quarter"]
    return section(
        "Which fabric is winning",
        paragraph(
            _rank(reader, latest) if latest and latest["measure"] == "rank" else None,
            _share(reader, shares),
            f"The share for {market[-1]['last_quarter']} is not disclosed." if undisclosed else None,
            *_growth(reader, rows),
            lead=_leader(reader, latest),
        ),
        _share_chart(reader, shares),
        paragraph(*_our_totals(reader)),
    )


def _series_of(row: Row) -> tuple[str, str]:
    return row["publisher"], row["subject"]


def _leader(reader: BriefReader, row: Row | None) -> str:
    if row is None:
        return "No research firm's count is on record, so the brief names no winner."
    if row["measure"] == "rank":
        ahead, behind = row["high"] <= 1, row["low"] > 1
    else:
        ahead, behind = row["low"] >= 50 and row["high"] > 50, row["high"] <= 50 and row["low"] < 50
    count = f"by {reader.name(row['publisher'])}'s count"
    if not (ahead or behind):
        return f"Neither fabric clearly leads, {count}."
    return f"{reader.name(row['subject'] if ahead else RIVALS[row['subject']])} leads, {count}."


def _rank(reader: BriefReader, row: Row) -> Text:
    return phrase("{} ranked {} in {}.", reader.name(row["subject"]), reader.cite(row), row["period"])


def _share(reader: BriefReader, shares: list[Row]) -> Text:
    if not shares:
        return phrase("Neither fabric's share of AI back-end switch sales is on record.")
    *earlier, last = shares
    opening = phrase(
        "{} had {} of AI back-end switch sales in {}",
        reader.name(last["subject"]),
        reader.cite(last),
        last["period"],
    )
    earlier = [row for row in earlier if row["last_quarter"] < last["first_quarter"]]
    if not earlier:
        return phrase("{}.", opening)
    now = reader.figure(last["figure_id"])
    clauses = []
    # The nearest period says where it is heading, and the first how far it has come.
    for row in earlier[:1] + earlier[1:][-1:]:
        verb = {
            "rose": "rose from",
            "fell": "fell from",
            "unchanged": "was unchanged from",
            "unclear": "shows no clear change from",
        }[movement(reader.figure(row["figure_id"]), now)]
        clauses.append(phrase("{} {} in {}", verb, reader.cite(row), row["period"]))
    return phrase("{}. That share {}.", opening, series(clauses))


def _share_chart(reader: BriefReader, shares: list[Row]) -> Chart | None:
    # A year and one of its own quarters would look like two steps of a trend.
    apart: list[Row] = []
    for row in reversed(shares):
        if not apart or row["last_quarter"] < apart[0]["first_quarter"]:
            apart.insert(0, row)
    if not apart:
        return None
    title = f"{reader.name(apart[0]['subject'])}'s share of AI back-end switch sales"
    return reader.chart("rows", title, [(row["period"], row["subject"], row) for row in apart[-_MOST_BARS:]])


def _growth(reader: BriefReader, rows: list[Row]) -> list[Text]:
    latest = {row["subject"]: row for row in rows if row["measure"] == "growth_yoy"}
    sentences = []
    for fabric in filter(latest.__contains__, RIVALS):
        row = latest[fabric]
        growth = reader.figure(row["figure_id"])
        verb = "rose" if growth.value > 0 else "fell" if growth.value < 0 else "were flat"
        if row["unit"] == "multiple":
            size = phrase(
                "{} {} their level a year earlier", "at" if verb == "were flat" else "to", reader.cite(row)
            )
        elif verb == "were flat" or growth.low < 0 < growth.high:
            verb, size = "changed", phrase("by {} on the year", reader.cite(row))
        else:
            size = phrase("{} on the year", reader.cite(row, row["words"].replace("−", "")))
        sentences.append(phrase("In {}, {} sales {} {}.", row["period"], reader.name(fabric), verb, size))
    return sentences


def _our_totals(reader: BriefReader) -> list[str | Text]:
    totals = {
        row["fabric"]: row for row in reader.rows("FROM fabric_totals WHERE quarter = ?", reader.quarter)
    }
    rows = [totals[fabric] for fabric in RIVALS if fabric in totals]
    if not rows:
        return [f"We have no estimate of buyer spend: the sellers' revenue is {NOT_DISCLOSED}."]
    amounts = [
        phrase(
            "{} on {}",
            reader.cite(row) if row["figure_id"] else "an unknown amount",
            reader.name(row["fabric"]),
        )
        for row in rows
    ]
    gaps = [
        f"The {reader.name(row['fabric'])} total leaves sellers out "
        f"({listed([reader.name(slug) for slug in slugs(row['missing_vendors'])])} "
        f"{'have' if ',' in row['missing_vendors'] else 'has'} no estimate), so it understates "
        f"{reader.name(row['fabric'])}."
        for row in rows
        if row["missing_vendors"]
    ]
    return [
        phrase("We estimate that in {} buyers spent {}.", str(reader.quarter), series(amounts)),
        *gaps,
        "These totals are not market shares.",
    ]
