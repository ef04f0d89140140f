from datetime import date, timedelta

import streamlit as st

from dashboard import data, ui
from dashboard.this_week.since import changes_since, pick_since
from pipelines.load.changes import read_stories
from warehouse.figures.wording import UNKNOWN, FigureText, amount, figure_text
from warehouse.money.money_map import ALL
from warehouse.monitor.changes import Changes
from warehouse.monitor.changes.causes import CAUSE_NAMES, Cause
from warehouse.monitor.changes.items import Change
from warehouse.monitor.changes.totals import TotalChange, signed
from warehouse.monitor.stories import Effect, Story

MOST_ROWS = 300
MOST_NAMED = 4
STORY_NAMES = {"assumption": "Assumptions", "exchange_rate": "Exchange rates", "edition": "The upgrade"}
MEANINGS = {
    "starter_edition": "From the data that came with an upgrade",
    "new_data": "From a source's words that were not held before",
    "restatement": "From new values for periods already known",
    "user_edit": "From your own figures, assumptions and undos",
}


def effect_text(usd: int) -> str:
    """One statement moves every quarter a little, and such a move's last dollars mean nothing."""
    return f"{'up' if usd > 0 else 'down'} under $1M" if 0 < abs(usd) < 1_000_000 else signed(usd)


def bounds(low: int | None, high: int | None) -> object:
    """Under the mid, which beside so wide a range would be rounded until the row no longer added up."""
    return ui.small(low != high and f"bounds {amount(low)} to {amount(high)}")


def total_row(total: TotalChange, causes: list[Cause]) -> dict[str, object]:
    effects = {
        CAUSE_NAMES[cause]: None if usd is None else effect_text(usd)
        for cause, usd in total.effects.items()
        if cause in causes
    }
    fabric = "All fabrics" if total.fabric == ALL else ui.fabric_mark(total.fabric)
    return {
        "Quarter": total.quarter,
        "Buyer spend": ui.joined(fabric, ui.small(total.coverage_note)),
        "Before": ui.joined(amount(total.before_usd), bounds(total.before_low_usd, total.before_high_usd)),
        **effects,
        "Change": ui.tag(total.action.capitalize())
        if total.change_usd is None
        else effect_text(total.change_usd),
        "Now": ui.joined(
            ui.figure_cell(total.figure_id, text=FigureText(amount(total.after_usd))),
            bounds(total.after_low_usd, total.after_high_usd),
        ),
    }


def change_row(change: Change) -> dict[str, object]:
    after = change.after_words
    if after and (stored := data.figure(change.figure_id)):
        # The change has its own words where it leaves the range out, or needs more digits.
        text = figure_text(stored) if after == str(figure_text(stored)) else FigureText(after)
        after = ui.figure_cell(change.figure_id, marks=False, text=text)
    entered = change.ledger_id and f"Ledger row {change.ledger_id}, by {change.who}"
    return {
        "Cause": CAUSE_NAMES[change.cause],
        "What": ui.joined(change.label, ui.small(f"{ui.name(change.topic)}, {change.action}")),
        "Before": change.before_words or UNKNOWN,
        "After": after or UNKNOWN,
        "Basis": ui.joined(
            change.status and ui.status_mark(change.status), ui.evidence_mark(change.evidence)
        ),
        "Source": ui.joined(
            ui.link(change.source, change.source_url), ui.small(change.published_on), ui.small(entered)
        ),
    }


@data.per_build
def stories_since(since: date | None) -> list[Story]:
    return read_stories(data.home(), since, changes_since(since))


def story_row(story: Story, effect: Effect) -> dict[str, object]:
    who = ui.name(story.subject) or STORY_NAMES[story.kind]
    moves = (
        f"{ui.name(move.company)} {signed(round(move.usd), 2)}" for move in effect.companies[:MOST_NAMED]
    )
    return {
        "From": ui.page_link(who, "results", vendor=story.subject) if story.kind == "vendor" else who,
        "Cause": CAUSE_NAMES[story.cause],
        "Period": effect.span.label(),
        "Network sales that it moves": "; ".join(moves),
        "Buyer spend": signed(round(effect.spend.usd), 2) if effect.spend else UNKNOWN,
    }


def show_ranking(since: date | None) -> None:
    """Each source takes a solve of the market, so a long run of changes is ranked only on request."""
    if not st.toggle("Rank by the dollars moved", value=since is None):
        return
    with st.spinner("Working out what each source moved"):
        rows = [story_row(story, story.effect) for story in stories_since(since) if story.effect]
    ui.table(rows, right=["Buyer spend"], empty="None of these changes moves a company's AI network sales.")


def show_totals(changes: Changes) -> None:
    st.subheader("Effect on the totals", anchor=False)
    rows = [total_row(total, changes.causes) for total in changes.totals]
    amounts = ["Before", *CAUSE_NAMES.values(), "Change", "Now"]
    ui.table(rows, right=amounts, empty="No total of buyer spend moved.")
    if rows:
        ui.note(
            "Ranges on this page are bounds, before and now: a figure's own page has its likely range.",
            "Before rounding, the effects add up to the change in the central estimate. A total that "
            "was unknown is new, not a rise from zero. Totals leave out sellers with no estimate, so they "
            "are not market shares.",
        )
        ui.download_csv([total._asdict() for total in changes.totals], "total_changes.csv")


def show_items(changes: Changes) -> None:
    st.subheader("Every change", anchor=False)
    left, middle, right = st.columns(3)
    with left:
        names = {str(cause): CAUSE_NAMES[cause] for cause in changes.causes}
        causes = ui.pick_many("Cause", names, "cause", names=names.__getitem__)
    with middle:
        topics = ui.pick_many("Kind", dict.fromkeys(item.topic for item in changes.items), "kind")
    with right:
        subjects = ui.pick_many("About", sorted({item.subject for item in changes.items}), "about")
    items = [
        item
        for item in changes.items
        if item.cause in (causes or names)
        and (not topics or item.topic in topics)
        and (not subjects or item.subject in subjects)
    ]
    ui.table([change_row(item) for item in items[:MOST_ROWS]], empty="No change fits these filters.")
    if len(items) > MOST_ROWS:
        ui.note(
            f"These are the first {MOST_ROWS} of {len(items):,}. Narrow the filters, or download them all."
        )
    ui.download_csv([item._asdict() for item in items], "what_changed.csv")


ui.header(
    "What changed",
    "What moved since the last brief, and whether new data, a restatement or your own edit moved it.",
)
since = pick_since()
found = changes_since(since)
if found.items:
    st.markdown(f"**{ui.plain(found.headline)}**")
    ui.cards(
        *(
            ui.card(name, text=f"{sum(item.cause == cause for item in found.items):,}", note=MEANINGS[cause])
            for cause, name in CAUSE_NAMES.items()
            if cause in found.causes
        )
    )
    show_ranking(since)
    show_totals(found)
    show_items(found)
    ui.legend()
else:
    ui.empty(f"{found.headline} Pick an earlier date, run a refresh or add data.")
    earlier = str((since or data.today()) - timedelta(days=90))
    ui.note(ui.page_link(f"See what changed since {earlier}", "what_changed", since=earlier))
if found.since.caveat:
    ui.note(found.since.caveat)
