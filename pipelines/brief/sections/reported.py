"""A company's results and new guidance in two sentences, from the views that the results note reads."""

from collections.abc import Iterator
from typing import NamedTuple

from pipelines.brief.document import Text, joined, phrase, series
from pipelines.brief.reader import BriefReader, figure_note
from warehouse.database.query import Row
from warehouse.figures.prose import growth_words, percent_words
from warehouse.figures.wording import listed
from warehouse.monitor.changes.items import Change
from warehouse.monitor.stories import Story
from warehouse.results.lines import IN_LINE_PCT, gap_pct

_LINES = """
FROM results WHERE vendor = ? AND fiscal_period = report AND status <> 'estimated'
QUALIFY report = max(report) OVER () ORDER BY verdict IS NULL, position
"""
_GUIDANCE = """
FROM results_guidance WHERE vendor = ? AND move <> 'kept' QUALIFY report = max(report) OVER ()
ORDER BY move NOT IN ('raised', 'cut'), position
"""
_LATEST = """
SELECT vendor FROM results WHERE reported_on IS NOT NULL AND vendor IN (SELECT vendor FROM who_gets_paid)
ORDER BY reported_on DESC, actual DESC
"""
_MOST_LINES = 2
_REVISED = "raised", "cut"
_VERDICTS = {"beat": "beat its guidance", "miss": "missed its guidance"}


class Reported(NamedTuple):
    verdict: str
    """`beat its guidance and raised FY2027`. Empty if it did neither, nor their opposites."""
    sentences: list[Text]


def reported(reader: BriefReader, story: Story) -> Reported | None:
    """Only what the story brought: a report that an earlier brief told is not told again."""
    if story.kind != "vendor" or story.cause == "restatement":
        return None
    fresh = {
        change.figure_id for change in story.changes if change.action == "new" or change.topic == "guidance"
    }
    lines, guidance = (
        [row for row in reader.rows(sql, story.subject) if row["figure_id"] in fresh]
        for sql in (_LINES, _GUIDANCE)
    )
    told = {row["figure_id"] for row in guidance}
    # When several reports come in at once, an earlier one's guidance must not pass for the latest's.
    guidance = [row for row in guidance if not lines or row["report"] >= lines[0]["report"]]
    revised = [
        row for change in story.changes if change.figure_id not in told for row in _revision(reader, change)
    ]
    report = in_short(
        reader, lines, sorted([*guidance, *revised], key=lambda row: row["move"] not in _REVISED)
    )
    return report if report.sentences else None


def _revision(reader: BriefReader, change: Change) -> Iterator[Row]:
    """Guidance that was raised or cut between reports, as a row like those of `results_guidance`."""
    gap = None if change.after_value is None else gap_pct(change.after_value, change.before_value)
    if change.topic == "guidance" and gap and abs(gap) >= IN_LINE_PCT:
        move = {
            "move": "raised" if gap > 0 else "cut",
            "words_before": change.before_words,
            "before_id": None,
        }
        yield from (
            row | move for row in reader.rows("FROM vendor_guidance WHERE figure_id = ?", change.figure_id)
        )


def in_short(reader: BriefReader, lines: list[Row], guidance: list[Row]) -> Reported:
    """From rows of `results` and `results_guidance`, the weightiest first."""
    lines, guidance = lines[:_MOST_LINES], guidance[:_MOST_LINES]
    sentences = [sentence for sentence in (_results(reader, lines), _guidance(reader, guidance)) if sentence]
    return Reported(_verdict(reader, lines, guidance), sentences)


def latest_report(reader: BriefReader) -> list[Text]:
    """For a brief with no news."""
    if not (row := reader.first(_LATEST)) or not (lines := reader.rows(_LINES, row["vendor"])[:_MOST_LINES]):
        return []
    opening = f"The latest report on record is {reader.name(row['vendor'])}'s."
    return [(opening,), _results(reader, lines)]


def _verdict(reader: BriefReader, lines: list[Row], guidance: list[Row]) -> str:
    clear = [row for row in lines if row["verdict"] in _VERDICTS]
    parts = list(dict.fromkeys(_VERDICTS[row["verdict"]] for row in clear))
    if len(parts) > 1:
        verbs = {"beat": "beat", "miss": "missed"}
        parts = [f"{verbs[row['verdict']]} on {reader.noun(row['metric'])}" for row in clear]
    for move in _REVISED:
        if periods := list(dict.fromkeys(row["fiscal_period"] for row in guidance if row["move"] == move)):
            parts.append(f"{move} {'' if parts else 'its guidance for '}{listed(periods)}")
    return listed(parts)


def _results(reader: BriefReader, lines: list[Row]) -> Text:
    clauses = [
        phrase("{} was {}{}", reader.noun(row["metric"]), reader.cite(row), _against(reader, row))
        for row in lines
    ]
    return phrase("In {}, {}.", lines[0]["report"], joined(clauses, "; ")) if lines else ()


def _against(reader: BriefReader, row: Row) -> Text:
    if row["verdict"] in _VERDICTS:
        side = "above" if row["verdict"] == "beat" else "below"
        words = f", {percent_words(row['vs_guidance_pct'])} {side} guidance"
    elif row["verdict"] == "in_line":
        words = ", in line with guidance"
    elif row["growth_id"]:
        actual, growth = reader.figure(row["figure_id"]), growth_words(row["growth_yoy_pct"])
        if actual.hedged and actual.value == actual.low:
            growth = growth.replace("up ", "up more than ").replace("down ", "down less than ")
        return reader.cite(reader.figure(row["growth_id"]), f", {growth} on the year")
    else:
        return ()
    return reader.cite(reader.figure(row["guide_id"]), words)


def _guidance(reader: BriefReader, rows: list[Row]) -> Text:
    """Only amounts and revisions: a rate alone means little without its base."""
    clauses = []
    for row in rows:
        what, now = (
            f"{row['fiscal_period']} {reader.noun(row['metric'])}",
            reader.cite(row, _dashed(row["words"])),
        )
        if row["measure"] != "level":
            what += " share" if row["measure"] == "share" else " growth"
        if row["move"] in _REVISED:
            before: Text = (_dashed(row["words_before"]),)
            if row["before_id"]:
                # It is quoted as history, so it is not kept among the figures that may move.
                before += (figure_note(reader.labelled(reader.figure(row["before_id"]))),)
            clauses.append(phrase("{} {} guidance to {} from {}", row["move"], what, now, before))
        elif row["measure"] == "level":
            clauses.append(phrase("guided {} to {}", what, now))
    return phrase("It {}.", series(clauses)) if clauses else ()


def _dashed(words: str) -> str:
    """A range among "to" and "from"."""
    return words.replace(" to ", "–")
