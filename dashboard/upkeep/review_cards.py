"""Proposals and unread sentences, each beside its words, with the controls that decide it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import orjson
import streamlit as st
from markupsafe import Markup

from dashboard import access, data, ui
from dashboard.upkeep import review_actions as actions
from dashboard.upkeep.entry_outcome import stored_words
from dashboard.upkeep.review_form import cells_form, value_words
from pipelines.edits.amend import amended
from pipelines.edits.entry import enter
from pipelines.edits.review import quotable
from pipelines.ingest.columns import cell_text
from warehouse.database.query import Row
from warehouse.records.entered import MarketFigure, Milestone, VendorFigure
from warehouse.records.grouping import grouped
from warehouse.records.kinds import TABLE_KINDS
from warehouse.records.proposals import ProposedRecord
from warehouse.settle.describe import describe

_SIDE_BY_SIDE = 3
_EFFECT_TAGS = {
    "new": ui.tag("New"),
    "confirms": ui.tag("Confirms", "good"),
    "replaces": ui.tag("Replaces", "warn"),
    "contradicts": ui.tag("Contradicts", "bad"),
}
_MODELS: dict[str, type[ProposedRecord]] = {"market": MarketFigure, "headlines": Milestone}
_ENTERED = """
SELECT coalesce(quote, note) AS sentence, words FROM (
    SELECT quote, note, words, source FROM vendor_statements WHERE ledger_id IS NOT NULL
    UNION ALL SELECT quote, note, words, source FROM market_figures
    UNION ALL SELECT NULL, note, product, source FROM milestones
) WHERE source = ?
"""


@dataclass(frozen=True)
class Cards:
    may_edit: bool
    is_editing: bool
    """While a form is open no other control works, so that nothing typed in it is lost."""

    def proposals(self, rows: Sequence[Row]) -> None:
        for sentence, group in grouped(rows, lambda row: row["sentence"]).items():
            with st.container(border=True):
                words, proposals = st.columns([2, 3])
                words.html(_quoted(sentence))
                for row in group:
                    with proposals:
                        self._proposal(row, "Accept")
                    self._edit_form(row)

    def conflict(self, rows: Sequence[Row]) -> None:
        with st.container(border=True):
            ui.note(ui.tag("Conflict", "bad"), "At most one is right. Accepting one rejects the others.")
            for position, row in enumerate(rows):
                if position % _SIDE_BY_SIDE == 0:
                    columns = st.columns(min(len(rows), _SIDE_BY_SIDE))
                with columns[position % _SIDE_BY_SIDE]:
                    st.html(_quoted(row["sentence"]))
                    ui.note(ui.link(row["source"], row["source_url"]))
                    self._proposal(row, "Accept this one")
            for row in rows:
                self._edit_form(row)

    def unread(self, row: Row) -> None:
        key, draft = row["sentence_id"], orjson.loads(row["draft"] or "{}")
        entered = [
            item["words"]
            for item in data.rows(_ENTERED, row["source"])
            if item["sentence"] == row["sentence"]
        ]
        with st.container(border=True):
            words, found = st.columns([2, 3])
            words.html(_quoted(row["sentence"]))
            tag = ui.tag(f"Entered: {', '.join(entered)}", "good") if entered else ui.tag("Not read", "warn")
            found.html(_described(tag, _draft_words(draft), [row["reason"][:1].upper() + row["reason"][1:]]))
            if self.may_edit and actions.open_form() == key:
                _fill_in_form(key, row, draft)
            elif self.may_edit:
                with found, st.container(horizontal=True):
                    self._opener("Fill in", key)
                    self.button("Dismiss", key, "close", partial(actions.ask_to_dismiss, [row]))

    def _proposal(self, row: Row, accept: str) -> None:
        standing = row["against_figure_id"] and ui.page_link("See it", "figure", id=row["against_figure_id"])
        remarks = [
            ui.joined(row["effect_detail"], standing, by=" · "),
            row["caution"] and ui.joined(ui.tag("Check", "warn"), row["caution"]),
            row["is_reopened"] and "Reopened: its source changed after it was decided.",
            row["tellings"] > 1 and f"Told in {row['tellings']} documents.",
            ui.joined(orjson.loads(row["record"])["note"], f"Reader: {row['reader']}", by=" · "),
        ]
        st.html(_described(_EFFECT_TAGS[row["effect"]], row["summary"], remarks))
        key = row["proposal_id"]
        if self.may_edit and actions.open_form() != key:
            with st.container(horizontal=True):
                self.button(accept, key, "check", partial(actions.ask_to_accept, [row]))
                self._opener("Edit", key)
                self.button("Reject", key, "close", partial(actions.ask_to_reject, [row]))

    def button(
        self, label: str, key: str, icon: str, on_click: partial[None], *, primary: bool = False
    ) -> None:
        st.button(
            label,
            key=f"{icon}_{key}",
            icon=f":material/{icon}:",
            on_click=on_click,
            type="primary" if primary else "secondary",
            disabled=self.is_editing,
            help="Finish or cancel the open form first." if self.is_editing else None,
        )

    def _opener(self, label: str, key: str) -> None:
        self.button(label, key, "edit", partial(actions.set_open_form, key))

    def _edit_form(self, row: Row) -> None:
        if self.may_edit and actions.open_form() == row["proposal_id"]:
            cells = {name: cell_text(value) for name, value in orjson.loads(row["record"]).items()}
            submit = partial(actions.ask_to_accept, [row])
            cells_form(row["proposal_id"], TABLE_KINDS[row["kind"]], cells, "Accept as edited", submit)


def _quoted(sentence: str) -> Markup:
    return Markup('<blockquote class="fs-quote">{}</blockquote>').format(sentence)


def _described(tag: Markup, summary: str, remarks: Sequence[object]) -> Markup:
    parts = ui.joined(tag, Markup("<b>{}</b>").format(summary), *map(ui.small, remarks))
    return Markup('<div class="fs-proposal">{}</div>').format(parts)


def _draft_words(draft: dict[str, str]) -> str:
    value = value_words(draft) if draft.get("value") and draft.get("unit") else draft.get("value")
    return ", ".join(filter(None, [ui.name(draft.get("metric")), draft.get("period"), value]))


def _fill_in_form(key: str, row: Row, draft: dict[str, str]) -> None:
    model = _MODELS.get(row["reader"], VendorFigure)
    is_quoted = model is not Milestone and quotable(row["sentence"], row["reader"])
    grades = data.column(
        "SELECT record ->> 'evidence' FROM proposals WHERE document_id = ?", row["document_id"]
    )
    fields = model.model_fields.items()
    cells = {name: cell_text(field.default) for name, field in fields if not field.is_required()}
    cells |= {name: row[name] or "" for name in ("source", "source_url", "published_on")}
    cells |= {"evidence": grades[0]} if grades else {}
    cells |= {**draft, "quote" if is_quoted else "note": row["sentence"]}

    def store(edits: dict[str, str]) -> actions.Done:
        record = amended(data.inputs(), model, cells, edits)
        receipt = enter(data.home(), [record], file="review", who=access.require_editor())
        what = describe(data.inputs().catalog, record)
        return f"Entered: {what}. {stored_words(receipt) or 'It was held already.'}", receipt.warnings

    cells_form(key, model, cells, "Add this figure", lambda edits: actions.ask(partial(store, edits)))
