"""What changed: the totals that moved, and the main changes of each cause."""

from collections import Counter

from pipelines.brief.document import (
    Block,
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
)
from pipelines.brief.reader import BriefReader, sources_of
from warehouse.figures.figure import walk
from warehouse.figures.wording import amount, ranged
from warehouse.monitor.changes import Changes
from warehouse.monitor.changes.causes import CAUSE_NAMES
from warehouse.monitor.changes.items import Change
from warehouse.monitor.changes.totals import ALL_FABRICS, TotalChange, signed

_MOST_TOTALS = 6
_MOST_PER_CAUSE = 6
_MOST_PER_SUBJECT = 2
_ALWAYS_NEWS = ("watch_rule", "assumption", "signal")
_EFFECT_WORDS = {
    "starter_edition": "new starter data",
    "new_data": "new data",
    "restatement": "restatements",
    "user_edit": "your edits",
}


def what_changed(reader: BriefReader, changes: Changes) -> Section:
    since = changes.since
    if not changes.items:
        return section("What changed", paragraph(since.caveat, lead=changes.headline))
    blocks: list[Block | None] = []
    for cause, name in CAUSE_NAMES.items():
        items = [item for item in changes.items if item.cause == cause]
        if items:
            count = f"{len(items)} {'change' if len(items) == 1 else 'changes'}"
            some = f", of which the main {_MOST_PER_CAUSE}" if len(items) > _MOST_PER_CAUSE else ""
            blocks += [
                paragraph(f"{count}{some}:", lead=f"{name}."),
                Bullets([_item(item) for item in _main_items(reader, items)]),
            ]
    totals = _main_totals(reader, changes.totals)
    left_out = len(changes.totals) - len(totals)
    return section(
        "What changed",
        paragraph(
            f"These are the main ones, of {len(changes.totals)}." if left_out else None,
            since.caveat,
            lead=f"Our totals of buyer spend {'changed' if totals else 'did not change'} {since.words}.",
        ),
        Bullets([_total(reader, total) for total in totals]) if totals else None,
        *blocks,
    )


def _main_items(reader: BriefReader, items: list[Change]) -> list[Change]:
    """What this brief quotes or rests on comes first, and no one vendor crowds out the others."""
    quoted = {figure.figure_id for figure in reader.cited}
    beneath = {figure.figure_id for figure in walk(reader.cited)}
    items = sorted(items, key=lambda item: (item.figure_id not in quoted, item.figure_id not in beneath))
    seen: Counter[str] = Counter()

    def weight(item: Change) -> tuple[bool, bool]:
        seen[item.subject] += 1
        return item.topic not in _ALWAYS_NEWS, seen[item.subject] > _MOST_PER_SUBJECT

    return sorted(items, key=weight)[:_MOST_PER_CAUSE]


def _main_totals(reader: BriefReader, totals: list[TotalChange]) -> list[TotalChange]:
    """The brief's own quarter and later ones first, and last a sum that only repeats one fabric."""

    def is_echo(total: TotalChange) -> bool:
        return total.fabric == ALL_FABRICS and sum(other.quarter == total.quarter for other in totals) == 2

    def weight(total: TotalChange) -> tuple[bool, bool, bool]:
        return is_echo(total), total.fabric == "other", total.quarter < (reader.quarter or "")

    chosen = sorted(totals, key=weight)[:_MOST_TOTALS]
    return [total for total in totals if total in chosen]


def _total(reader: BriefReader, total: TotalChange) -> Paragraph:
    name = f"{'All fabrics' if total.fabric == ALL_FABRICS else reader.name(total.fabric)}, {total.quarter}"
    name += " (provisional)" if reader.quarter and total.quarter > reader.quarter else ""
    was = ranged(total.before_usd, total.before_low_usd, total.before_high_usd)
    note = Note(
        f"{name}: buyer spend was {was}, worked out from the rows known then. New data, restatements and "
        "your edits are let in one after another; each effect is the difference that it makes.",
        sources_of([reader.figure(total.figure_id)]) if total.figure_id else (),
    )
    if total.figure_id is None:
        return Paragraph(phrase("{}: was {}, and is now unknown.", name, (was, note)))
    now = reader.cite(reader.figure(total.figure_id))
    if total.change_usd is None:
        return Paragraph(phrase("{}: new, at {}.", name, now))
    effects = [
        phrase("{} from {}", (signed(effect), note), _EFFECT_WORDS[cause])
        for cause, effect in total.effects.items()
        if effect
    ]
    # A total that gained a seller has not grown by that seller's sales.
    if total.change_usd and not total.coverage_note:
        verb = "rose" if total.change_usd > 0 else "fell"
        move = phrase("{} by {} to {}", verb, (amount(abs(total.change_usd)), note), now)
    else:
        move = phrase("went from {} to {}", (was, note), now)
    coverage = (
        f" It {total.coverage_note}, so the two totals are not like for like." if total.coverage_note else ""
    )
    return Paragraph(
        phrase("{}: {}{}.{}", name, move, phrase(": {}", series(effects)) if effects else "", coverage)
    )


def _item(item: Change) -> Paragraph:
    before, after = item.before_words or "", item.after_words or ""
    if item.topic == "watch_rule":
        return Paragraph(phrase("“{}” went from {} to {}.", item.label, before, after))
    sources = (CitedSource(item.source, item.source_url, item.published_on),) if item.source else ()
    entered = f" Ledger row {item.ledger_id}, entered by {item.who}." if item.ledger_id else ""
    status = f", {item.status}" if item.status else ""
    new: Text = (
        after,
        Note(f"{item.label}: {after}{status}.{entered}", sources, item.evidence, item.figure_id),
    )
    earlier = (CitedSource(item.before_source),) if item.before_source else ()
    old: Text = before, Note(f"{item.label}, before the change: {before}.{'' if after else entered}", earlier)
    if item.action == "new":
        return Paragraph(phrase("{}: new, {}.", item.label, new))
    if item.action == "withdrawn":
        return Paragraph(phrase("{}: was {}, and is no longer on record.", item.label, old))
    if item.action == "confirmed":
        return Paragraph(phrase("{}: {}, now on {} evidence.", item.label, new, str(item.evidence)))
    if before == after:
        return Paragraph(phrase("{}: still {}, but its details changed.", item.label, new))
    return Paragraph(phrase("{}: {} from {} to {}.", item.label, _verb(item), old, new))


def _verb(item: Change) -> str:
    if item.before_value is None or item.after_value is None or item.before_value == item.after_value:
        return "changed"
    # A better rank is a smaller number.
    return "rose" if (item.after_value > item.before_value) != (item.unit == "rank") else "fell"
