import streamlit as st

from dashboard import data, ui
from dashboard.ui.addresses import carried
from dashboard.upkeep.entry_outcome import show_last_change
from dashboard.upkeep.review_actions import carry_out
from dashboard.upkeep.review_document import documents, review_document
from dashboard.upkeep.review_paste import paste_or_upload
from warehouse.database.query import Row

_MOST_ROWS = 300
_NEWEST_FIRST = "ORDER BY published_on DESC, source, sentence"
_VERDICTS = {"accepted": ui.tag("Accepted", "good"), "rejected": ui.tag("Rejected")}


def _newest(rows: list[Row]) -> list[Row]:
    if len(rows) > _MOST_ROWS:
        ui.note(f"The newest {_MOST_ROWS} of {len(rows):,}. The SQL page has them all.")
    return rows[:_MOST_ROWS]


def _title(document: Row) -> str:
    counts = {"to decide": document["changes"], "only confirming": document["confirmations"]}
    waits = ", ".join(f"{count} {words}" for words, count in counts.items() if count)
    return f"{document['source']} ({waits or 'nothing waiting'})"


def _waiting(*, may_edit: bool) -> None:
    titles = {
        key: _title(row)
        for key, row in documents().items()
        if row["changes"] or row["confirmations"] or key == st.query_params.get("document")
    }
    if not titles:
        ui.empty(
            "No proposal is waiting. They come from each refresh, from pages and PDFs that are uploaded "
            "on Add data, and from pasted text."
        )
        return
    document = ui.pick("Document", titles, "document", names=titles.__getitem__)
    # Otherwise the next document's "Accept all" would take this one's place under the pointer.
    st.query_params["document"] = document
    review_document(document, may_edit=may_edit)


def _open(document_ids: list[str]) -> None:
    st.query_params.from_dict(carried() | {"document": document_ids[0]})


def _decided() -> None:
    rows = _newest(data.rows("FROM proposals WHERE state <> 'waiting' ORDER BY decided_at DESC, position"))
    ui.listing(
        rows,
        lambda row: {
            "Decision": ui.joined(_VERDICTS[row["state"]], ui.small(row["decision_note"])),
            "Proposal": ui.joined(row["summary"], ui.small(f"“{row['sentence']}”")),
            "Source": ui.link(row["source"], row["source_url"]),
            "By": ui.joined(row["decided_by"], ui.small(f"{row['decided_at']:%Y-%m-%d}")),
            "Ledger entry": row["ledger_id"].partition(".")[0],
        },
        empty="Nothing has been accepted or rejected yet.",
    )
    if rows:
        ui.note("To reopen a proposal, undo its entry on", ui.page_link("Add data", "add_data"))


def _document_link(text: str, row: Row) -> object:
    return ui.page_link(text, "review", document=row["document_id"])


def _unread() -> None:
    # A document that gave nothing at all is in no other list.
    if warnings := _newest(data.rows("FROM document_warnings ORDER BY published_on DESC, source")):
        ui.listing(
            warnings, lambda row: {"Document": _document_link(row["source"], row), "Warning": row["warning"]}
        )
    rows = _newest(data.rows(f"FROM unread_sentences {_NEWEST_FIRST}"))
    ui.listing(
        rows,
        lambda row: {
            "Sentence": row["sentence"],
            "Why it was not read": row["reason"][:1].upper() + row["reason"][1:],
            "Source": ui.joined(ui.link(row["source"], row["source_url"]), ui.small(row["published_on"])),
            "Fill in or dismiss": _document_link("Open the document", row),
        },
        empty="No relevant sentence is left unread.",
    )
    if gone := data.rows(f"FROM dismissed_sentences {_NEWEST_FIRST}"):
        with st.expander(f"Dismissed ({len(gone)})"):
            ui.table(
                [
                    {
                        "Sentence": row["sentence"],
                        "Source": ui.link(row["source"], row["source_url"]),
                        "Ledger row": row["ledger_id"],
                    }
                    for row in gone
                ]
            )
            ui.note("To bring one back, undo its row on", ui.page_link("Add data", "add_data"))


ui.header("Review", "Figures and milestones read from prose. None counts until you accept it.")
may_edit = ui.may_edit()
show_last_change()
carry_out()
waiting = data.column("SELECT count(*) FROM proposals WHERE state = 'waiting'")[0]
unread = data.column("SELECT count(*) FROM unread_sentences")[0]
tabs = {
    "waiting": f"Waiting ({waiting})",
    "unread": f"Could not be read ({unread})",
    "decided": "Decided",
}
match ui.pick_tab(tabs | ({"paste": "Paste or upload"} if may_edit else {})):
    case "waiting":
        _waiting(may_edit=may_edit)
    case "unread":
        _unread()
    case "decided":
        _decided()
    case _:
        paste_or_upload(_open)
