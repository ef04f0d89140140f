"""One document under review, for any page to show."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from dashboard import data, ui
from dashboard.upkeep import review_actions as actions
from dashboard.upkeep.entry_outcome import show_warnings
from dashboard.upkeep.review_cards import Cards
from pipelines.readers.tables.findings import counted
from warehouse.database.query import Row
from warehouse.records.grouping import grouped

_MOST_CARDS = 40
_DOCUMENTS = """
SELECT
    document_id,
    last(source) AS source,
    max(source_url) AS source_url,
    max(published_on) AS published_on,
    count(*) FILTER (NOT only_confirms) AS changes,
    count(*) FILTER (only_confirms) AS confirmations
FROM (
    SELECT document_id, source, source_url, published_on, only_confirms, found_at FROM proposals
    UNION ALL BY NAME SELECT document_id, source, source_url, published_on FROM unread_sentences
    UNION ALL BY NAME SELECT document_id, source, source_url, published_on FROM dismissed_sentences
    UNION ALL BY NAME SELECT document_id, source, published_on FROM document_warnings
    UNION ALL BY NAME SELECT document_id, source, published_on FROM key_lines
)
GROUP BY document_id
ORDER BY changes = 0, coalesce(max(published_on), max(found_at)::TEXT) DESC, document_id
"""
_WAITING = """
FROM proposals WHERE state = 'waiting' AND document_id = ?
ORDER BY effect NOT IN ('replaces', 'contradicts'), position
"""
_OUTCOMES = {
    "found": ui.tag("Found", "good"),
    "listed": ui.tag("To fill in", "warn"),
    "not_found": ui.tag("Not found", "bad"),
}


def documents() -> dict[str, Row]:
    """Every document that left something to review. Those that would change a figure come first."""
    return {row["document_id"]: row for row in data.rows(_DOCUMENTS)}


def review_document(document_id: str, *, may_edit: bool) -> None:
    """The page must call `show_last_change` above this, to say what a decision did."""
    actions.carry_out()
    document = documents().get(document_id)
    if document is None:
        ui.empty("That document left nothing to review.")
        return
    waiting = data.rows(_WAITING, document_id)
    unread = data.rows("FROM unread_sentences WHERE document_id = ? ORDER BY sentence", document_id)
    conflicts = _conflicts(waiting)
    changes = [row for row in waiting if not (row["only_confirms"] or row["conflicts_with"])]
    confirming = [row for row in waiting if row["only_confirms"]]
    keys = {row["proposal_id"] for rows in (waiting, *conflicts) for row in rows}
    keys |= {row["sentence_id"] for row in unread}
    cards = Cards(may_edit, actions.open_form() in keys)

    _about(document)
    if not waiting:
        ui.empty("No proposal of this document is waiting.")
    elif may_edit:
        _decide_all(cards, document_id, waiting, [*changes[:_MOST_CARDS], *confirming])
    for rows in conflicts:
        cards.conflict(rows)
    cards.proposals(_first(changes))
    if unread:
        st.subheader(f"Could not be read ({len(unread)})", anchor=False)
        if may_edit and len(unread) > 1:
            dismiss = partial(actions.ask_to_dismiss, unread)
            cards.button(f"Dismiss all {len(unread)}", document_id, "clear_all", dismiss)
        for row in unread:
            cards.unread(row)
    if confirming:
        label = f"Show what only confirms the figures held ({len(confirming)})"
        if st.toggle(label, key=f"confirming_{document_id}", disabled=cards.is_editing):
            cards.proposals(_first(confirming))


def _about(document: Row) -> None:
    document_id = document["document_id"]
    dated = document["published_on"] or "No date was found, so its guidance will yield to any that is dated"
    ui.note(ui.joined(ui.link(document["source"], document["source_url"]), dated, by=" · "))
    show_warnings(data.column("SELECT warning FROM document_warnings WHERE document_id = ?", document_id))
    lines = data.rows("FROM key_lines WHERE document_id = ?", document_id)
    if lines:
        ui.table(
            [
                {"Key line": ui.name(metric), "Result": None, "Guidance": None}
                | {"Guidance" if row["is_guidance"] else "Result": _OUTCOMES[row["outcome"]] for row in rows}
                for metric, rows in grouped(lines, lambda row: row["metric"]).items()
            ]
        )


def _decide_all(cards: Cards, document_id: str, waiting: Sequence[Row], safe: Sequence[Row]) -> None:
    """`safe` leaves out conflicts, and changes that the page has no room to show."""
    with st.container(horizontal=True, vertical_alignment="center"):
        if safe:
            label = f"Accept all {len(safe)}"
            cards.button(label, document_id, "done_all", partial(actions.ask_to_accept, safe), primary=True)
        cards.button(
            f"Reject all {len(waiting)}", document_id, "block", partial(actions.ask_to_reject, waiting)
        )
        if left := len(waiting) - len(safe):
            ui.note(f"Accept all leaves {counted(left, 'proposal')}: any in conflict, and any not yet shown.")


def _conflicts(waiting: Sequence[Row]) -> list[list[Row]]:
    """Each set of rivals once, those from other documents included."""
    if not any(row["conflicts_with"] for row in waiting):
        return []
    rivals = {row["proposal_id"]: row for row in data.rows("FROM proposals WHERE conflicts_with NOTNULL")}
    groups: list[list[str]] = []
    for key in (row["proposal_id"] for row in waiting if row["conflicts_with"]):
        if not any(key in group for group in groups):
            groups.append(group := [key])
            for member in group:
                group += [other for other in rivals[member]["conflicts_with"].split() if other not in group]
    return [[rivals[key] for key in group] for group in groups]


def _first(rows: Sequence[Row]) -> Sequence[Row]:
    if len(rows) > _MOST_CARDS:
        ui.note(f"The first {_MOST_CARDS} of {len(rows):,}. The others follow as these are decided.")
    return rows[:_MOST_CARDS]
