from typing import Literal

import streamlit as st

from dashboard import data, ui
from warehouse.database.query import Row
from warehouse.monitor.watch.states import STATE_NAMES

# A rule that is met is neither good nor bad news, but it needs the reader's eye.
TONES: dict[str, Literal["warn", "bad"]] = {
    "met": "bad",
    "overdue": "bad",
    "watch": "warn",
    "unclear": "warn",
    "due": "warn",
}


def state_tag(state: str) -> object:
    return ui.tag(STATE_NAMES.get(state) or state.capitalize(), TONES.get(state, "plain"))


def count_of(rule: Row) -> str:
    return f"{rule['conditions_met']} of {rule['conditions']} met; it needs {rule['conditions_needed']}"


def evidence_row(row: Row) -> dict[str, object]:
    trace = row["figure_id"] and ui.page_link("Trace it", "figure", id=row["figure_id"])
    return {
        "Condition": row["text"],
        "State": state_tag(row["state"]),
        "What the record says": ui.joined(row["finding"], trace),
        "Source": ui.joined(
            ui.link(row["source"], row["source_url"]),
            ui.small(ui.joined(row["published_on"], ui.evidence_mark(row["evidence"]), by=", ")),
        ),
    }


def show_rules() -> None:
    rules = data.rows("FROM watch_list ORDER BY position")
    if not rules:
        ui.empty("Every watch rule is switched off. Rules are kept in the catalog folder of your home.")
        return
    ui.cards(
        *(ui.card(rule["title"], text=STATE_NAMES[rule["state"]], note=count_of(rule)) for rule in rules)
    )
    for rule in rules:
        st.subheader(ui.plain(rule["title"]), anchor=False)
        ui.note(state_tag(rule["state"]), rule["why"])
        conditions = data.rows("FROM watch_evidence WHERE rule = ? ORDER BY position", rule["rule"])
        ui.table([evidence_row(row) for row in conditions])
    ui.note(
        "A rule is on watch while some of its conditions are met, or may be. Enter a signal, a milestone "
        "or a cluster on",
        ui.joined(ui.page_link("Add data", "add_data"), ".", by=""),
        "Add rules of your own in catalog/watch.toml in your home folder.",
    )
    ui.download_csv(data.rows("FROM watch_evidence"), "watch_evidence.csv")


def due_row(row: Row) -> dict[str, object]:
    days = abs(row["days_until"])
    span = f"{days} {'day' if days == 1 else 'days'}"
    when = "today" if not days else f"in {span}" if row["days_until"] > 0 else f"{span} ago"
    return {
        "Who": row["name"],
        "What": row["what"],
        "Expected": ui.joined(str(row["expected_on"]), ui.small(when)),
        "State": state_tag(row["state"]),
        "How the date was set": row["basis"],
    }


def show_calendar() -> None:
    rows = data.rows("FROM reports_due ORDER BY expected_on, name")
    st.subheader("Due or overdue", anchor=False)
    ui.table([due_row(row) for row in rows if row["state"] != "upcoming"], empty="Nothing is due or overdue.")
    st.subheader("Next to report", anchor=False)
    ui.table([due_row(row) for row in rows if row["state"] == "upcoming"], empty="No report is awaited.")
    ui.note(
        "A report's date is predicted from earlier ones, not announced; for a research firm, from its own "
        "releases and not from articles about them. Overdue means that this record lacks it, and a refresh "
        "may bring it. Only vendors and firms that feed a figure are listed, with the open promises."
    )
    ui.download_csv(rows, "reports_due.csv")


ui.header("Watch list", "What would change the view, how near it is, and who reports next.")
show_rules()
show_calendar()
