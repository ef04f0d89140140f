"""A click on a review control, carried out only if the queue is still as the reader saw it.

Streamlit drops a click on a button that the next run does not draw, as after a decision in another tab.
So a button only notes what was asked, and the next run starts by carrying that out.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import streamlit as st

from dashboard import access, data, leaving, ui
from dashboard.upkeep.entry_outcome import finish
from dashboard.upkeep.entry_words import without_flags
from pipelines.edits import review
from pipelines.readers.tables.findings import counted
from warehouse.database.query import Row
from warehouse.errors import InputError

_ASKED, _OPEN_FORM, _FORM_ERROR = "_review_asked", "_review_open_form", "_review_form_error"
_SEEN = ("state", "record", "sentence", "effect", "effect_detail", "conflicts_with")
_STALE = (
    "Nothing was stored: this page was out of date. What you chose has been decided or has changed since it "
    "was shown, perhaps in another tab. The page is up to date now."
)

Done = tuple[str, Sequence[str]]
"""A message and its warnings."""


class _Asked(NamedTuple):
    work: Callable[[], Done]
    seen: Sequence[Row]


def ask(work: Callable[[], Done], seen: Sequence[Row] = ()) -> None:
    """For a button's `on_click`. `seen` are the proposals that the work bears on, as they were drawn."""
    st.session_state[_ASKED] = _Asked(work, seen)


def ask_to_accept(rows: Sequence[Row], edits: Mapping[str, str] | None = None) -> None:
    def work() -> Done:
        return _words(
            "Accepted", review.accept(data.home(), _ids(rows), edits=edits, who=access.require_editor())
        )

    ask(work, rows)


def ask_to_reject(rows: Sequence[Row]) -> None:
    ask(lambda: _words("Rejected", review.reject(data.home(), _ids(rows), who=access.require_editor())), rows)


def ask_to_dismiss(rows: Sequence[Row]) -> None:
    """`rows` are of `unread_sentences`."""

    def work() -> Done:
        done = review.dismiss(data.home(), [row["sentence_id"] for row in rows], who=access.require_editor())
        if not done.entry_id:
            return "That was dismissed already.", []
        return f"Dismissed: {counted(len(done.decided), 'sentence')}. Stored as entry {done.entry_id}.", []

    ask(work)


def carry_out() -> None:
    """Do what the last click asked for, if anything."""
    asked: _Asked | None = st.session_state.pop(_ASKED, None)
    if asked is None:
        return
    if _is_stale(asked.seen):
        st.toast("Nothing was stored: this page was out of date.", icon=":material/sync_problem:")
        st.warning(_STALE, icon=":material/sync_problem:")
        return
    try:
        done = asked.work()
    except InputError as error:
        if open_form():
            st.session_state[_FORM_ERROR] = error
        else:
            ui.failed(InputError(without_flags(str(error))))
        return
    set_open_form(None)
    finish(*done, empties=None)


def open_form() -> str | None:
    """The key of the one form that is open."""
    return st.session_state.get(_OPEN_FORM)


def set_open_form(key: str | None) -> None:
    st.session_state[_OPEN_FORM] = key
    guard_open_form(is_unsaved=False)


def guard_open_form(*, is_unsaved: bool) -> None:
    leaving.guard(_OPEN_FORM, is_unsaved=is_unsaved)


def show_form_error() -> None:
    if error := st.session_state.pop(_FORM_ERROR, None):
        ui.failed(error)


def _ids(rows: Sequence[Row]) -> list[str]:
    return [row["proposal_id"] for row in rows]


def _is_stale(seen: Sequence[Row]) -> bool:
    now = data.rows("FROM proposals WHERE proposal_id IN string_split(?, ' ')", " ".join(_ids(seen)))
    before, after = (
        {row["proposal_id"]: [row[name] for name in _SEEN] for row in rows} for rows in (seen, now)
    )
    return before != after


def _words(verdict: str, outcome: review.Outcome) -> Done:
    decided = outcome.decided
    what = decided[0] if len(decided) == 1 else counted(len(decided), "proposal")
    stored = f"{verdict}: {what}. Stored as entry {outcome.entry_id}."
    return stored if outcome.entry_id else f"That was {verdict.lower()} already.", outcome.warnings
