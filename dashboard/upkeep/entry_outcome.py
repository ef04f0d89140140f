"""What an entry would do, and what the last one did."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from dashboard import ui
from dashboard.upkeep.entry_words import without_flags
from pipelines.edits.effects import Effect
from pipelines.edits.entry import Receipt
from pipelines.ingest.files import Intake
from pipelines.readers.tables.findings import counted
from warehouse.figures.figure import Figure

_LAST_CHANGE, _ROUND = "_entry_last_change", "_entry_round_"
_UPLOAD = "upload"
_EFFECTS_SHOWN = 30


def fresh_key(name: str, form: str = _UPLOAD) -> str:
    """A widget's key that changes after each entry through its form, which empties the widget."""
    return f"{name}_{st.session_state.get(_ROUND + form, 0)}"


def finish(
    message: str, warnings: Sequence[str] = (), *, details: Sequence[str] = (), empties: str | None = _UPLOAD
) -> None:
    """Run the page again on the changed data, and say there what was done. Other forms keep their text."""
    st.session_state[_LAST_CHANGE] = without_flags(message), list(warnings), list(details)
    if empties:
        st.session_state[_ROUND + empties] = st.session_state.get(_ROUND + empties, 0) + 1
    st.rerun()


def finish_intake(intake: Intake, *, empties: str = _UPLOAD) -> None:
    """Prose is counted in one sentence: its key lines and warnings are shown where it is reviewed."""
    prose = [document for document in intake.documents if document.document_id]
    rest = replace(intake, documents=[document for document in intake.documents if not document.document_id])
    said = [*rest.summaries(), stored_words(intake.receipt)]
    if prose:
        proposals = counted(sum(len(document.found) for document in prose), "proposal")
        said.insert(0, f"Read {counted(len(prose), 'document')}, with {proposals} for review.")
    details = replace(intake, tables=[], documents=prose).summaries()
    # Rows that an earlier reading left in force are told nowhere else.
    warnings = [*intake.receipt.warnings, *(line for line in details if "ledger undo" in line)]
    finish(" ".join(filter(None, said)), warnings, details=details, empties=empties)


def stored_words(receipt: Receipt) -> str:
    return f"Stored as entry {receipt.entry_id}." if receipt.entry_id else ""


def show_last_change() -> None:
    if last := st.session_state.pop(_LAST_CHANGE, None):
        message, warnings, details = last
        # The button that was pressed may be a screen below the message.
        st.toast(ui.plain(message), icon=":material/check_circle:", duration="long")
        with st.container():
            st.success(ui.plain(message), icon=":material/check_circle:")
            show_warnings(warnings)
            if details:
                with st.expander("What was read"):
                    for line in details:
                        ui.note(without_flags(line))
    else:
        st.empty()


def show_warnings(warnings: Sequence[str]) -> None:
    if warnings:
        st.warning("  \n".join(ui.plain(without_flags(line)) for line in warnings), icon=":material/warning:")


def show_effects(effects: Sequence[Effect]) -> None:
    rows = [{"This changes": effect.what, **effect_cells(effect)} for effect in effects[:_EFFECTS_SHOWN]]
    if rows:
        ui.table(rows, right=["From", "To"])
    if len(effects) > len(rows):
        ui.note(f"And {len(effects) - len(rows):,} more.")


def effect_cells(effect: Effect) -> dict[str, object]:
    return {"From": _figure(effect.before), "To": _figure(effect.after)}


def _figure(figure: Figure | None) -> object:
    marks = figure and ui.joined(ui.status_mark(figure.status), ui.evidence_mark(figure.evidence), by=" · ")
    return ui.joined(ui.figure_cell(figure, marks=False), ui.small(marks))
