"""What changed: the stories that move the most dollars, and whose dollars they are."""

from collections.abc import Sequence
from datetime import UTC
from typing import NamedTuple

from pipelines.brief.document import (
    Bullets,
    CitedSource,
    Note,
    Paragraph,
    Section,
    Text,
    paragraph,
    phrase,
    section,
    series,
    shortened,
)
from pipelines.brief.reader import BriefReader
from pipelines.brief.sections.reported import latest_report, reported
from warehouse.figures.prose import SLIGHT_PCT, percent_words
from warehouse.figures.wording import amount
from warehouse.monitor.changes import Changes
from warehouse.monitor.changes.items import Change
from warehouse.monitor.stories import Effect, Move, Story
from warehouse.records.grouping import grouped

_MOST_COMPANIES = 3
_NEGLIGIBLE_PCT = 0.1
_LONGEST_LABEL = 18
_EVENTS = ("watch_rule", "signal", "milestone", "deployment")
_LEADS = {"assumption": "Our assumptions", "exchange_rate": "Exchange rates", "edition": "Our base data"}
_VERBS = {True: "lifts", False: "lowers"}
_ASIDES = {"restatement": ", restated", "user_edit": ", our own change"}
_LINES = """
SELECT figure_id FROM outlook_years
WHERE scenario = 'base' AND tier IS NOT NULL AND vendor = $1 AND CAST(year AS VARCHAR) = $2
UNION ALL SELECT figure_id FROM who_gets_paid WHERE vendor = $1 AND quarter = $2 AND figure_id IS NOT NULL
ORDER BY figure_id
"""


class News(NamedTuple):
    section: Section
    headline: Text
    """The first story in a sentence. Empty if it is too slight to lead."""


def what_changed(reader: BriefReader, changes: Changes, stories: Sequence[Story], most: int) -> News:
    """With at most so many bullets."""
    since = changes.since
    # The time is kept in UTC, and the day is the reader's.
    day = since.at and since.at.replace(tzinfo=UTC).astimezone().date()
    title = f"What changed since {day}" if day else "What changed"
    stories = [story for story in stories if story.effect or any(map(_is_news, story.changes))]
    events = [item for item in changes.items if item.topic in _EVENTS and item.cause != "starter_edition"]
    everything: list[Story | Change] = [*stories, *events]
    chosen = sorted(everything, key=_place)[:most]
    items = [
        _story(reader, news) if isinstance(news, Story) else paragraph(_change(reader, news))
        for news in chosen
    ]
    if not items:
        nothing = (
            "No figure that we quote has changed." if since.at else "There is no earlier brief to compare."
        )
        return News(section(title, paragraph(nothing, *latest_report(reader))), ())
    rest = len(stories) + len(events) - len(items)
    more = f"{rest} smaller {'change is' if rest == 1 else 'changes are'} left out." if rest else None
    headline = _headline(reader, chosen[0]) if isinstance(chosen[0], Story) else ()
    bullets = Bullets([item for item in items if item])
    return News(section(title, bullets, paragraph(more)), headline)


def no_news(reader: BriefReader) -> News:
    old = f"These figures were built on {reader.today} and could not be updated, so changes are left out."
    return News(section("What changed", paragraph(old, *latest_report(reader))), ())


def _place(news: Story | Change) -> int:
    """Stories that move money keep their order. A watch rule that has turned comes before all the rest."""
    if isinstance(news, Story):
        return 0 if news.effect else 2
    return 1 if news.topic == "watch_rule" else 3


def _is_news(change: Change) -> bool:
    """Old figures that were filled in, and better evidence for known ones, are not."""
    return change.rows == 1 and change.action != "confirmed"


def _headline(reader: BriefReader, story: Story) -> Text:
    moves, report = _moves(reader, story), reported(reader, story)
    moved = _effect(reader, story, most=1) if moves and abs(moves[0].pct) >= SLIGHT_PCT else ()
    if report and report.verdict:
        what = f"{reader.name(story.subject)} {report.verdict}"
        return phrase("{}. The news {}.", what, moved) if moved else phrase("{}.", what)
    if not moved:
        return ()
    what = {
        "assumption": "A change in our assumptions",
        "exchange_rate": "A change in exchange rates",
        "edition": "A new edition of our base data",
    }.get(story.kind) or {
        "restatement": "A restatement by {}",
        "user_edit": "Our own change to the figures for {}",
    }.get(story.cause, "New data from {}").format(reader.name(story.subject))
    return phrase("{} {}.", what, moved)


def _story(reader: BriefReader, story: Story) -> Paragraph | None:
    lead = _LEADS.get(story.kind) or reader.name(story.subject) + _ASIDES.get(story.cause, "")
    report, effect = reported(reader, story), story.effect
    sentences = report.sentences if report else [_change(reader, _main(reader, story.changes))]
    # The effect is the whole story's, and must not be laid on the one change that is told.
    others = 0 if report else len(story.changes) - 1
    cause = f"With {others} other {'changes' if others > 1 else 'change'}, that" if others else "That"
    moved = phrase("{} {}{}.", cause, _effect(reader, story), _spend(effect)) if effect else None
    if effect and all(abs(move.pct) < _NEGLIGIBLE_PCT for move in effect.companies):
        moved = ("Our estimates barely move.",)
    return paragraph(*sentences, moved, lead=f"{lead}.")


def _main(reader: BriefReader, changes: list[Change]) -> Change:
    """First a statement that binds the market; then the newest quarter's, as reported, revised and large."""
    binding = {row["figure_id"] for row in reader.rows("FROM evidence_fit WHERE outcome = 'binds'")}

    def weight(change: Change) -> tuple[bool, bool, str, bool, bool, float]:
        matters = _is_news(change), change.figure_id in binding, change.quarter or ""
        size = abs((change.after_value or 0) - (change.before_value or 0))
        return *matters, change.status == "reported", change.action == "revised", size

    return max(changes, key=weight)


def _moves(reader: BriefReader, story: Story) -> list[Move]:
    """The story's own company first, then the others by their moves, and the pools last."""
    moves = story.effect.companies if story.effect else []
    return sorted(moves, key=lambda move: (move.company != story.subject, move.company in reader.pools))


def _effect(reader: BriefReader, story: Story, most: int = _MOST_COMPANIES) -> Text:
    """`lifts our 2027 outlook for Acme's AI network sales by $1.2B (4.0%), and lowers Zenith's by $30M`."""
    effect = story.effect
    assert effect
    first, *others = _moves(reader, story)
    others = [move for move in others if abs(move.pct) >= SLIGHT_PCT][: most - 1]
    period = effect.span.label()
    opening = phrase(
        "{} our {} {} {} AI network sales by {} ({})",
        _VERBS[first.usd > 0],
        period,
        "outlook for" if effect.span.length > 1 else "estimate of",
        "its" if story.kind == "vendor" and first.company == story.subject else _whose(reader, first),
        (_size(first), *_notes(reader, first, period)),
        percent_words(first.pct),
    )
    rest = []
    for is_up, alike in grouped(others, lambda move: move.usd > 0).items():
        sizes = [phrase("{} by {}", _whose(reader, m), (_size(m), *_notes(reader, m, period))) for m in alike]
        rest.append(phrase("{} {}", _VERBS[is_up], series(sizes)))
    return phrase("{}, and {}", opening, series(rest)) if rest else opening


def _spend(effect: Effect) -> str:
    if (move := effect.spend) is None or abs(move.pct) < SLIGHT_PCT:
        return ""
    return f"; buyer spend {'rises' if move.usd > 0 else 'falls'} {_size(move)}"


def _whose(reader: BriefReader, move: Move) -> str:
    name = (reader.noun if move.company in reader.pools else reader.name)(str(move.company))
    return f"{name}'" if name.endswith("s") else f"{name}'s"


def _size(move: Move) -> str:
    return amount(abs(move.usd), digits=2)


def _notes(reader: BriefReader, move: Move, period: str) -> list[Note]:
    worked = (
        f"{reader.name(str(move.company))}: network lines, {period}: {amount(move.before)} without this "
        f"change, and {amount(move.after)} with it."
    )
    return [Note(worked), *map(reader.note, reader.rows(_LINES, move.company, period))]


def _change(reader: BriefReader, change: Change) -> Text:
    label, before, after = shortened(change.label, _LONGEST_LABEL), change.before_words, change.after_words
    if change.topic == "watch_rule":
        return (f"On our watch list, {label}: now {after}, from {before}.",)
    if change.figure_id:
        note = reader.note(reader.figure(change.figure_id))
    else:
        sources = (
            (CitedSource(change.source, change.source_url, change.published_on),) if change.source else ()
        )
        note = Note(f"{change.label}: {after or 'withdrawn'}.", sources, change.evidence)
    if change.rows > 1:
        return f"{label}: {change.action}.", note
    if change.action == "withdrawn":
        return f"{label}: was {before}, and is withdrawn.", note
    if change.action == "revised" and before != after:
        return f"{label}: now {after}, from {before}.", note
    return f"{label}: {after}{', confirmed' if change.action == 'confirmed' else ''}.", note
