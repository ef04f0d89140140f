import streamlit as st

from dashboard import data, ui
from dashboard.this_week.documents import offer_document
from dashboard.upkeep.entry_outcome import fresh_key, show_last_change
from dashboard.upkeep.review_actions import carry_out
from dashboard.upkeep.review_document import documents, review_document
from dashboard.upkeep.review_paste import PASTE, paste_or_upload
from pipelines.brief.document import Document
from pipelines.brief.render import to_html
from pipelines.brief.results import WAITING, compose_note, note_stem

_DOCUMENT = "document"
_NEWEST_FIRST = """
SELECT vendor FROM results GROUP BY vendor
ORDER BY vendor IN (SELECT vendor FROM who_gets_paid) DESC, max(reported_on) DESC NULLS LAST, vendor
"""


@data.per_build
def composed(vendor: str, period: str) -> tuple[Document, str]:
    note = compose_note(data.home(), data.inputs(), vendor, period)
    return note, to_html(note, embedded=True)


def remember(vendor: str, document_ids: list[str]) -> None:
    """A document stays open until the reader leaves the vendor, and the note turns to its newest report."""
    st.session_state.setdefault(f"_results_read_{vendor}", []).extend(document_ids)
    st.query_params.update({"vendor": vendor, _DOCUMENT: document_ids[0]})
    st.query_params.pop("period", None)


def show_review(vendor: str, *, may_edit: bool) -> None:
    held, waiting = documents(), data.column(WAITING, vendor)
    read = [key for key in st.session_state.get(f"_results_read_{vendor}", []) if key in held]
    if not (keys := list(dict.fromkeys([*waiting, *read]))):
        return
    label = "To review: the note leaves these figures out" if waiting else "Reviewed"
    with st.expander(label, expanded=bool(waiting), icon=":material/fact_check:"):
        titles = {key: held[key]["source"] + (" (waiting)" if key in waiting else "") for key in keys}
        document = ui.pick("Document", titles, _DOCUMENT, names=titles.__getitem__)
        # Otherwise the next document's "Accept all" would take this one's place under the pointer.
        st.query_params[_DOCUMENT] = document
        if waiting and document not in waiting:
            st.button(
                "Next document",
                type="primary",
                on_click=st.query_params.update,
                args=({_DOCUMENT: waiting[0]},),
            )
        review_document(document, may_edit=may_edit)


def show_note(vendor: str, period: str) -> None:
    with st.spinner("Working out what the report moved"):
        note, body = composed(vendor, period)
    st.header(ui.plain(note.title), anchor=False)
    offer_document("Note", note, note_stem(vendor, period))
    st.html(body)


ui.header("Results day", "One report against what was expected of it, what it moved, and who reports next.")
show_last_change()
carry_out()
reported = data.column(_NEWEST_FIRST)
left, right = st.columns(2)
with left:
    vendors = sorted(data.inputs().catalog.vendors, key=lambda slug: ui.name(slug).casefold())
    vendor = ui.pick("Vendor", vendors, "vendor", default=next(iter(reported), None))
periods = data.column("SELECT DISTINCT report FROM results WHERE vendor = ? ORDER BY report DESC", vendor)
with right:
    period = ui.pick("Quarter", periods, "period", names=str) if periods else None
# A new key after each reading closes the form, so that the review comes into view.
with st.expander(
    "Add a release or a call", not periods, key=fresh_key("add", PASTE), icon=":material/upload:"
):
    if may_edit := ui.may_edit():
        paste_or_upload(lambda found: remember(vendor, found), vendor=vendor)
show_review(vendor, may_edit=may_edit)
if period:
    show_note(vendor, period)
else:
    ui.empty(f"No results of {ui.name(vendor)} are held yet. Add a release above, or run a refresh.")
