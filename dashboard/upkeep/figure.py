"""One figure: its range, its derivation down to the sources, and what rests on it."""

import streamlit as st
from markupsafe import Markup

from dashboard import data, ui
from dashboard.money.shared import editor_link
from dashboard.ui.addresses import page_address
from warehouse.figures.figure import Figure, walk
from warehouse.figures.wording import amount

MOST_MATCHES = 50


def _sources(figure: Figure) -> None:
    leaves = sorted((item for item in walk([figure]) if not item.inputs), key=lambda item: item.label)
    ui.table(
        [
            {
                "Input": leaf.label,
                "As stated": ui.figure_cell(leaf.figure_id),
                "Source": ui.link(leaf.source, leaf.source_url),
                "Published": leaf.published_on,
                "Evidence": ui.evidence_mark(leaf.evidence)
                or ui.joined(
                    "your edit" if leaf.is_edited else "assumption", editor_link("Change", leaf.figure_id)
                ),
            }
            for leaf in leaves
        ]
    )


def _bounds(figure: Figure) -> str | None:
    """With as few digits as tell the two ends apart; nothing where rounding alone parts them."""
    for digits in (3, 4, 5):
        low, high = (amount(end, figure.unit, digits) for end in (figure.low, figure.high))
        if low != high:
            return f"Bounds: {low} to {high}"
    return None


def _explain(figure: Figure) -> None:
    ui.cards(ui.card(figure.label, figure.figure_id, note=_bounds(figure)))
    if address := editor_link("Change this assumption", figure.figure_id):
        ui.note(address)
    st.subheader("How it is worked out", anchor=False)
    ui.derivation(figure.figure_id)
    if figure.inputs:
        st.subheader("What it rests on", anchor=False)
        _sources(figure)
    users = data.rows(
        "SELECT DISTINCT figure_id, label FROM lineage JOIN figures USING (figure_id) "
        "WHERE input_id = ? ORDER BY label",
        figure.figure_id,
    )
    if users:
        st.subheader("What rests on it", anchor=False)
        ui.table([{"Result": row["label"], "Figure": ui.figure_cell(row["figure_id"])} for row in users])
    ui.legend()
    ui.note(
        "To cite it, share this page's address. Its ID, for SQL and the explain command:", figure.figure_id
    )


def _search() -> None:
    words = st.text_input(
        "Find a figure", key="find", bind="query-params", placeholder="Words or an ID: arista revenue 2026"
    )
    if not words.strip():
        ui.note("Or click any figure on another page.")
        return
    matches = data.rows(
        "SELECT figure_id, label FROM figures WHERE list_bool_and("
        "[contains(lower(label || ' ' || figure_id), word) FOR word IN string_split(lower(?), ' ')]) "
        "ORDER BY length(label), label DESC LIMIT ?",
        words,
        MOST_MATCHES,
    )
    ui.figure_table(
        matches,
        lambda row: {"What": row["label"]},
        empty="No figure has all those words. Try fewer, such as a vendor and a quarter.",
    )
    if len(matches) == MOST_MATCHES:
        ui.note(f"These are the first {MOST_MATCHES}. Add a word to narrow them.")


ui.header("Trace a figure", "Where a number comes from: its formula, its inputs and their sources.")
if wanted := st.query_params.get("id", ""):
    # The frame's script makes this the browser's Back; a link from elsewhere leads to the front page.
    ui.note(Markup('<a class="fs-back" href="{}">← Back</a>').format(page_address("who_gets_paid")))
if found := data.figure(wanted):
    _explain(found)
elif wanted:
    reason = "It may date from later" if data.as_of() else "New data may have replaced it"
    ui.empty(f"No figure has the ID “{wanted}”. {reason}: search for it below.")
_search()
