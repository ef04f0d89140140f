"""Form fields whose contents outlast a change of tab, picker or page, until they are saved or discarded.

Streamlit forgets a widget that a run does not draw, so what differs from the stored value is kept here.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from dashboard import access, data, leaving, ui
from pipelines.edits.entry import enter
from warehouse.records.entered import Record

T = TypeVar("T")
_DRAFTS, _CONFIRMATION = "drafts", "confirmation"


@dataclass
class Draft:
    """What was typed over one stored row, or into one group of fields."""

    name: tuple[str, ...]
    typed: dict[str, Any] = field(default_factory=dict)
    seen: Hashable = None
    """The version of the row that was on screen when typing began."""

    def ask(self, widget: Callable[..., Any], label: str, name: str, stored: T, **options: Any) -> T:
        """Draw a widget, such as `st.text_input`, with what was typed into it, or else the stored value."""
        key, value = "-".join((*self.name, name)), self.typed.get(name, stored)
        # Setting it on every run would overwrite a field that is being typed in.
        if key not in st.session_state or st.session_state[key] != value:
            st.session_state[key] = value
        widget(label, key=key, on_change=self._keep, args=(key, name, stored), **options)
        return value  # type: ignore[no-any-return]

    def _keep(self, key: str, name: str, stored: object) -> None:
        self.typed[name] = st.session_state[key]
        if self.typed[name] == stored:
            del self.typed[name]

    def is_overtaken(self, version: Hashable) -> bool:
        """Whether the row was saved elsewhere after typing began. Call it on every run that draws the row."""
        if not self.typed:
            self.seen = version
        return self.seen != version


def _drafts() -> dict[tuple[str, ...], Draft]:
    drafts: dict[tuple[str, ...], Draft] = st.session_state.setdefault(_DRAFTS, {})
    return drafts


def draft(*name: str) -> Draft:
    """The drafts of one form start their names alike."""
    return _drafts().setdefault(name, Draft(name))


def unsaved(*form: str) -> list[Draft]:
    return [item for name, item in _drafts().items() if name[: len(form)] == form and item.typed]


def discard(*form: str) -> None:
    for item in unsaved(*form):
        item.typed.clear()


def guard_drafts() -> None:
    """Call it after the form."""
    leaving.guard(_DRAFTS, is_unsaved=bool(unsaved()))


def save(records: Sequence[Record], file: str, *form: str) -> None:
    """Store one entry, empty the form if one is named, and confirm it on the next run."""
    receipt = enter(data.home(), records, file=file, who=access.require_editor())
    if form:
        discard(*form)
    stored = f"Saved as ledger entry {receipt.entry_id}." if receipt.entry_id else "That is stored already."
    finish(" ".join([stored, *receipt.warnings[:1]]))


def finish(message: str) -> None:
    st.session_state[_CONFIRMATION] = message
    st.rerun()


def show_confirmation() -> None:
    """It floats, so that it is seen however far the page is scrolled."""
    if message := st.session_state.pop(_CONFIRMATION, None):
        st.toast(ui.plain(message), icon=":material/check:", duration="infinite")
