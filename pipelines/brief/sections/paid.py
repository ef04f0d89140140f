"""Who is paid: all buyer spend, then switches alone, in which the sellers stand like for like."""

from pipelines.brief.document import (
    BriefTable,
    Chart,
    Layer,
    Section,
    Text,
    paragraph,
    phrase,
    section,
    series,
)
from pipelines.brief.provisional import (
    is_material,
    late_switches,
    provisional_parts,
    reasons_note,
    weak_lines,
)
from pipelines.brief.reader import BriefReader
from warehouse.database.query import Row
from warehouse.figures.prose import SLIGHT_PCT, percent_words, rank_words, share_words
from warehouse.figures.wording import amount, likely_text, listed
from warehouse.money.coverage import slugs
from warehouse.money.headline import Answer, headline, places

_QUARTERS_CHARTED = 6
_MOST_SELLERS = 7
_RESEARCH_SHARE = """
FROM fabric_shares WHERE market = 'ai_backend_switch' AND fabric = ? AND last_quarter > ?
ORDER BY last_quarter DESC, first_quarter DESC, published_on DESC
"""
_SUPPLIERS = """
FROM who_gets_paid WHERE quarter = ? AND tier = 'upstream' AND mid_usd > 0
QUALIFY row_number() OVER (PARTITION BY vendor ORDER BY mid_usd DESC) = 1 ORDER BY mid_usd DESC LIMIT 2
"""


def who_is_paid(reader: BriefReader, answer: Answer | None) -> Section:
    if answer is None:
        return section("Who is paid", paragraph("We have no estimate: no seller's revenue is on record."))
    totals = [answer.quarter, *(row for row in answer.totals if row["mid_usd"])]
    fabrics = [row for row in answer.switch_totals if row["fabric"] != "all" and row["mid_usd"]]
    weak, missing = weak_lines(reader, answer.quarter["quarter"]), slugs(answer.quarter["missing_sellers"])
    return section(
        f"Who is paid, {reader.quarter}",
        paragraph((headline(answer, reader.name)[0], *map(reader.note, totals)), _suppliers(reader, answer)),
        paragraph(provisional_parts(reader, weak, missing, answer.quarter["weak_bases"])),
        paragraph(_like_for_like(reader, fabrics[0], answer.switch_totals), _research(reader, fabrics[0]))
        if fabrics
        else None,
        _table(reader, answer, [row["fabric"] for row in fabrics]),
        _chart(reader, [row["fabric"] for row in fabrics]),
    )


def _suppliers(reader: BriefReader, answer: Answer) -> Text:
    lines = [
        phrase(
            "{} ({} of {}{}){}",
            reader.name(row["vendor"]),
            reader.cite(row),
            reader.noun(row["line"]).removesuffix(" revenue"),
            ", projected" if row["is_late"] else ", provisional" if row["weakness"] else "",
            (reasons_note(row["weakness"]),) if row["weakness"] else (),
        )
        for row in reader.rows(_SUPPLIERS, reader.quarter)
    ]
    # One with no figure may be larger still.
    among = " that we can estimate" if answer.quarter["missing_upstream"] else ""
    return phrase("Upstream, the largest suppliers{} are {}.", among, series(lines)) if lines else ()


def _like_for_like(reader: BriefReader, leader: Row, totals: list[Row]) -> Text:
    earlier = reader.first(
        "FROM switch_totals WHERE fabric = ? AND quarter = ?", leader["fabric"], reader.quarters_back(4)
    )
    against: Text = ()
    is_comparable = all(row["growth_yoy_pct"] is not None for row in totals if row["fabric"] == "all")
    if earlier and earlier["share_pct"] is not None and is_comparable:
        gap = leader["share_pct"] - earlier["share_pct"]
        verb = "as" if abs(gap) < SLIGHT_PCT else f"against {percent_words(earlier['share_pct'])}"
        against = phrase(", {} a year earlier", reader.cite(earlier, verb))
    return phrase(
        "Like for like, in scale-out switches alone, {} took {}{}.",
        reader.name(leader["fabric"]),
        reader.cite(leader, percent_words(leader["share_pct"])),
        against,
    )


def _research(reader: BriefReader, leader: Row) -> Text:
    """Only a count from the last year."""
    if not (row := reader.first(_RESEARCH_SHARE, leader["fabric"], reader.quarters_back(4))):
        return ()
    share = reader.cite(row, row["words"] or share_words(row["share_pct"]))
    return phrase("{} last put its share at {}, for {}.", reader.name(row["publisher"]), share, row["period"])


def _table(reader: BriefReader, answer: Answer, fabrics: list[str]) -> BriefTable | None:
    named = [row for row in answer.switches if row["rank"]]
    left_out, rows, shown = named[_MOST_SELLERS:], [], []
    late = late_switches(reader, answer.quarter["quarter"])
    for fabric in fabrics:
        sellers = [row for row in answer.switches if row["fabric"] == fabric and row["mid_usd"]]
        place = places(sellers)
        for row in sorted((row for row in sellers if row not in left_out), key=lambda row: not row["rank"]):
            rank = rank_words(place[row["seller"]], is_tied=row["is_tied"]) if row["rank"] else ""
            share = amount(row["fabric_share_pct"], "percent", 2)
            sales = str(likely_text(reader.figure(row["figure_id"]), 3))
            mark = " (projected)" if row in late else " (provisional)" if row["is_provisional"] else ""
            rows.append((reader.name(row["seller"]) + mark, reader.name(fabric), rank, share, sales))
            shown.append(row)
    if not rows:
        return None
    whose = "Largest switch sellers" if left_out else "Switch seller"
    sales_heading: Text = "Sales (likely range)", *map(reader.note, shown)
    return BriefTable((whose, "Fabric", "Rank", "Share", sales_heading), rows, first_number=3)


def _chart(reader: BriefReader, fabrics: list[str]) -> Chart | None:
    rows = reader.rows(
        "FROM switch_totals WHERE quarter BETWEEN ? AND ? ORDER BY quarter",
        reader.quarters_back(_QUARTERS_CHARTED - 1),
        reader.quarter,
    )
    wholes = [row for row in rows if row["fabric"] == "all"]
    if len(wholes) < 2 or not fabrics:
        return None
    usd = {(row["fabric"], row["quarter"]): row["mid_usd"] for row in rows}
    projected = [row["quarter"] for row in wholes if is_material(late_switches(reader, row["quarter"]))]
    return Chart(
        "Scale-out switch sales by fabric",
        [reader.column(row["quarter"], row) for row in wholes],
        [Layer(reader.name(f), f, [usd.get((f, row["quarter"])) for row in wholes]) for f in fabrics],
        f"Source: our estimates{f'; {listed(projected)} partly projected' if projected else ''}.",
    )
