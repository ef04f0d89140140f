"""What needs attention: sources, failed checks, stale assumptions and proposals. And a refresh on demand."""

import re
from datetime import datetime

import streamlit as st
from markupsafe import Markup

from dashboard import data, ui
from dashboard.upkeep import refresh_job
from pipelines.flows.attention import faults, last_refresh
from warehouse.database.query import Row
from warehouse.errors import InputError
from warehouse.home.settings import load_settings
from warehouse.stores.run_log import Run

STATES = {
    "ok": ui.tag("OK", "good"),
    "incomplete": ui.tag("Incomplete", "warn"),
    "stale": ui.tag("Stale", "warn"),
    "never_run": ui.tag("Never run"),
    "off": ui.tag("Off"),
}
LOG_HEIGHT = 260
DETAILS_SHOWN = 5


@st.fragment(run_every=1)
def _progress() -> None:
    if not refresh_job.is_running(data.home()):
        st.rerun()
    st.info("Refreshing. You can leave this page: it carries on.", icon="spinner")
    if (job := refresh_job.latest(data.home())) and job.exit_status is None:
        st.html(Markup('<p class="fs-note fs-progress">{}</p>').format(["Starting…", *job.progress()][-1]))


def _last_outcome(run: Run | None) -> None:
    """A failure is among the faults."""
    if run and run.state == "ok":
        st.success(f"The last refresh, of {_when(run.started_at)} UTC, finished with every source complete.")
    elif run and run.state == "incomplete":
        st.warning(f"The last refresh, of {_when(run.started_at)} UTC: {ui.plain(run.detail)}")


def _contact_note() -> None:
    try:
        contact = load_settings(data.home()).contact
    except InputError as error:
        ui.failed(error)
        return
    if not contact:
        ui.note(
            "No contact is set, so a refresh reads the inbox but fetches nothing. To fetch, put "
            f'contact = "Your Name you@example.com" in {data.home().config}.'
        )


def _refresh() -> None:
    home = data.home()
    running, job = refresh_job.is_running(home), refresh_job.latest(home)
    if running:
        _progress()
    else:
        _last_outcome(last_refresh(home))
    for fault in faults(home):
        st.error(f"**{ui.plain(fault.subject)}: {fault.state}.** {ui.plain(fault.detail)}")
    if not ui.may_edit():
        return
    if job and job.failed_unlogged(home):
        st.error(f"**The refresh did not start.** {ui.plain(' '.join(job.progress()[-1:]))}")
    if st.button("Refresh now", type="primary", icon=":material/refresh:", disabled=running):
        refresh_job.start(home)
        st.rerun()
    _contact_note()
    if job and not running:
        with st.expander("The log of the refresh started here"):
            st.code("\n".join(job.progress()), language=None, wrap_lines=True, height=LOG_HEIGHT)


def _when(moment: datetime | None) -> str:
    return f"{moment:%Y-%m-%d %H:%M}" if moment else "never"


def _detail(text: str | None) -> str:
    lines = (text or "").splitlines()
    rest = len(lines) - DETAILS_SHOWN
    return ui.joined(
        *map(ui.small, lines[:DETAILS_SHOWN]), ui.small(rest > 0 and f"and {rest} more, in the download")
    )


def _source_name(row: Row) -> str:
    vendor = ui.name(row["vendor"])
    return str(row["name"]) if vendor in row["name"] else f"{row['name']}: {vendor}"


def _subject(row: Row) -> str:
    # A cross-check's own words already name its subject.
    if row["agreement"]:
        return ""
    return re.sub(r", ([=+−-]), ", r" \1 ", ", ".join(map(ui.name, row["subject"].split())))


def _sources(rows: list[Row]) -> None:
    ui.listing(
        rows,
        lambda row: {
            "Source": _source_name(row),
            "State": STATES.get(row["state"]) or ui.tag(ui.name(row["state"]), "bad"),
            "Last tried (UTC)": _when(row["last_attempt_at"]),
            "Last complete (UTC)": _when(row["last_success_at"]),
            "Detail": _detail(row["detail"]),
        },
        empty="The catalog lists no source.",
        csv_name="source_health.csv",
    )


def _checks(rows: list[Row]) -> None:
    ui.listing(
        rows,
        lambda row: {
            "Check": ui.joined(row["title"] or ui.name(row["name"]), ui.small(row["rule"])),
            "Quarter": row["quarter"],
            "What was found": ui.joined(ui.small(_subject(row)), row["detail"]),
            "Figure": row["figure_id"] and ui.figure_cell(row["figure_id"]),
        },
        right=["Figure"],
        empty="Every check passes.",
    )
    if rows:
        ui.note(
            "A failed check flags a figure; it does not change it. Correct an input on",
            ui.page_link("Add data", "add_data"),
            "or an assumption on",
            ui.page_link("Assumptions", "assumptions"),
        )
    ui.download_csv(rows, "failed_checks.csv")


def _stale(rows: list[Row]) -> None:
    ui.listing(
        rows,
        lambda row: {
            "Assumption": row["title"],
            "In force from": row["from_quarter"],
            "Share": ui.figure_cell(row["figure_id"]),
            "Last reviewed": row["set_on"],
        },
        right=["Share"],
        empty="No assumption has gone more than two quarters without a review.",
    )
    if rows:
        ui.note("Review them on", ui.page_link("Assumptions", "assumptions"))


ui.header("Data health", "Whether the figures are current, and what needs a person's attention.")
sources = data.rows(
    "FROM source_health ORDER BY needs_attention DESC, state = 'off', source <> 'sec', name, vendor"
)
failed = data.rows("FROM checks WHERE NOT passed ORDER BY quarter DESC, name, subject")
stale = data.rows("FROM assumptions WHERE is_stale ORDER BY set_on, title")
last_fetch = data.column("SELECT max(last_fetched_at) FROM source_health")[0]
with st.container():
    if not data.as_of():
        _refresh()
ui.cards(
    ui.card(
        "Sources that need attention",
        text=sum(row["needs_attention"] for row in sources),
        note=f"Last fetch: {_when(last_fetch)} UTC" if last_fetch else "Nothing has been fetched yet",
    ),
    ui.card("Failed checks", text=len(failed), note=f"of {data.column('SELECT count(*) FROM checks')[0]:,}"),
    ui.card("Stale assumptions", text=len(stale), note="Unreviewed for over two quarters"),
    ui.card(
        "Proposals waiting",
        text=data.column("SELECT count(*) FROM proposals WHERE state = 'waiting'")[0],
        note=ui.page_link("Open the review queue", "review"),
    ),
)
with st.container():
    st.subheader("Sources", anchor=False)
    _sources(sources)
    st.subheader("Failed checks", anchor=False)
    _checks(failed)
    st.subheader("Stale assumptions", anchor=False)
    _stale(stale)
