"""One document's waiting proposals, each beside its sentence, with the controls that decide it."""

from collections import Counter
from collections.abc import Mapping, Sequence

import orjson
import streamlit as st
from markupsafe import Markup

from dashboard import access, data, ui
from dashboard.upkeep.entry_forms import field_label
from dashboard.upkeep.entry_outcome import finish
from pipelines.edits import review
from pipelines.ingest.columns import cell_text, offered_values
from pipelines.readers.tables.findings import counted
from warehouse.database.query import Row
from warehouse.errors import InputError
from warehouse.records.entered import TABLE_KINDS

_EDITING = "_review_editing"
_BOXES_IN_A_ROW = 4
_EFFECT_TAGS = {
    "new": ui.tag("New"),
    "confirms": ui.tag("Confirms", "good"),
    "replaces": ui.tag("Replaces", "warn"),
    "contradicts": ui.tag("Contradicts", "bad"),
}


def waiting_proposals(*, may_edit: bool) -> None:
    waiting = data.rows("FROM proposals WHERE state = 'waiting' ORDER BY published_on DESC, position")
    if not waiting:
        ui.empty(
            "No proposal is waiting. They come from each refresh, from pages and PDFs that are uploaded "
            "on Add data, and from pasted text."
        )
        return
    counts = Counter(row["document_id"] for row in waiting)
    titles = {row["document_id"]: f"{row['source']} ({counts[row['document_id']]})" for row in waiting}
    document = ui.pick("Document", titles, "document", names=titles.__getitem__)
    rows = [row for row in waiting if row["document_id"] == document]
    with st.container(horizontal=True, vertical_alignment="center"):
        dated = rows[0]["published_on"] or "no date was found"
        ui.note(ui.joined(ui.link(rows[0]["source"], rows[0]["source_url"]), dated, by=" · "))
        # By ID, so that nothing is accepted which arrived after this page was drawn.
        ids = [row["proposal_id"] for row in rows]
        if may_edit and st.button(f"Accept all {len(rows)}", key=f"all_{'_'.join(ids)}", type="primary"):
            _accept(ids)
    for sentence in dict.fromkeys(row["sentence"] for row in rows):
        _sentence([row for row in rows if row["sentence"] == sentence], may_edit=may_edit)


def _sentence(rows: list[Row], *, may_edit: bool) -> None:
    with st.container(border=True):
        words, proposals = st.columns([2, 3])
        words.html(Markup('<blockquote class="fs-quote">{}</blockquote>').format(rows[0]["sentence"]))
        for row in rows:
            with proposals:
                st.html(_proposal(row))
                if may_edit:
                    _controls(row["proposal_id"])
            if may_edit and st.session_state.get(_EDITING) == row["proposal_id"]:
                _edit_form(row)


def _proposal(row: Row) -> Markup:
    standing = row["against_figure_id"] and ui.page_link("See it", "figure", id=row["against_figure_id"])
    remarks = [
        ui.joined(row["effect_detail"], standing, by=" · "),
        row["is_reopened"] and "Reopened: its source changed after it was decided.",
        row["tellings"] > 1 and f"Told in {row['tellings']} documents.",
        orjson.loads(row["record"])["note"],
    ]
    summary = Markup("<b>{}</b>").format(row["summary"])
    return Markup('<div class="fs-proposal">{}</div>').format(
        ui.joined(_EFFECT_TAGS[row["effect"]], summary, *map(ui.small, remarks))
    )


def _controls(proposal_id: str) -> None:
    with st.container(horizontal=True):
        if st.button("Accept", key=f"accept_{proposal_id}", icon=":material/check:"):
            _accept([proposal_id])
        if st.button("Edit", key=f"edit_{proposal_id}", icon=":material/edit:"):
            is_open = st.session_state.get(_EDITING) == proposal_id
            st.session_state[_EDITING] = None if is_open else proposal_id
        if st.button("Reject", key=f"reject_{proposal_id}", icon=":material/close:"):
            _say("Rejected", review.reject(data.home(), [proposal_id], who=access.require_editor()))


def _edit_form(row: Row) -> None:
    cells = {name: cell_text(value) for name, value in orjson.loads(row["record"]).items()}
    answers = {}
    with st.form(f"form_{row['proposal_id']}"):
        for position, (field, cell) in enumerate(cells.items()):
            if position % _BOXES_IN_A_ROW == 0:
                columns = st.columns(_BOXES_IN_A_ROW)
            with columns[position % _BOXES_IN_A_ROW]:
                answers[field] = _box(row, field, cell)
        if st.form_submit_button("Accept as edited", type="primary"):
            try:
                _accept(
                    [row["proposal_id"]], {key: text for key, text in answers.items() if text != cells[key]}
                )
            except InputError as error:
                ui.failed(error)


def _box(row: Row, field: str, cell: str) -> str:
    label, key = field_label(field), f"{row['proposal_id']}_{field}"
    model = TABLE_KINDS[row["kind"]]
    offered = offered_values(model, field, data.inputs().catalog)
    if not offered:
        return st.text_input(label, cell, key=key)
    blank = [""] if model.model_fields[field].default is None else []
    names = {slug: ui.name(slug) for slug in [*blank, *offered, cell]}
    return st.selectbox(label, list(names), list(names).index(cell), names.__getitem__, key=key)


def _accept(ids: Sequence[str], edits: Mapping[str, str] | None = None) -> None:
    _say("Accepted", review.accept(data.home(), ids, edits=edits, who=access.require_editor()))


def _say(verdict: str, outcome: review.Outcome) -> None:
    decided = outcome.decided
    what = decided[0] if len(decided) == 1 else counted(len(decided), "proposal")
    stored = f"{verdict}: {what}. Stored as entry {outcome.entry_id}."
    finish(stored if outcome.entry_id else f"That was {verdict.lower()} already.", outcome.warnings)
