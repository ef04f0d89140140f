"""The shares behind who gets paid: read them, change them, and take changes back."""

import streamlit as st
from markupsafe import Markup

from dashboard import access, data, ui
from dashboard.money.assumptions_forms import FORMS, add_form, edit_form
from dashboard.money.assumptions_saving import FILE, as_records, reworded
from dashboard.money.drafts import finish, guard_drafts, save, show_confirmation, unsaved
from dashboard.money.shared import DEFAULT_QUARTER, assumption_name, check_table
from pipelines.edits.undo import reset_assumptions
from warehouse.database.query import Row
from warehouse.errors import FabricscopeError
from warehouse.figures.wording import amount, listed, ranged
from warehouse.records.periods import quarter_label, quarter_of

IN_FORCE = """
FROM assumptions WHERE vendor = ? AND ? BETWEEN from_quarter AND coalesce(to_quarter, '9999')
ORDER BY kind, fabric IS NULL, base, mid_pct DESC, line, supplier
"""
QUARTERS = "SELECT quarter FROM paid_quarters UNION SELECT from_quarter FROM assumptions"
TABS = {"edit": "Change", "add": "Add a line or a supplier", "all": "All vendors"}
HOLDS = {"typed": "stands as typed", "fixed": "fixed"}


def _start(row: Row) -> Markup:
    share = ui.joined(ui.figure_cell(row["figure_id"], marks=False), ui.small(row["basis"]))
    if row["switch_pct"] is None:
        return share
    ends = (
        row["switch_pct"] if row[end] is None else row[end] for end in ("switch_low_pct", "switch_high_pct")
    )
    return ui.joined(
        share, ui.small(f"switches {ranged(row['switch_pct'], next(ends), next(ends), 'percent')}")
    )


def _reconciled(row: Row, quarter: str) -> Markup:
    shares = data.rows("FROM reconciled_shares WHERE quarter = ? AND vendor = ?", quarter, row["vendor"])
    own = {share["kind"]: share for share in shares if share["line"] == row["line"] and not row["supplier"]}
    if not (line := own.get("line") or own.get("pool")):
        return ui.small("not reconciled")
    switches = own.get("switches")
    return ui.joined(
        Markup("<b>{}</b>").format(amount(line["reconciled_pct"], "percent")),
        ui.small(HOLDS.get(line["hold"])),
        switches and ui.small(f"switches {amount(switches['reconciled_pct'], 'percent')}"),
    )


def _table(rows: list[Row], empty: str, quarter: str | None = None) -> None:
    ui.listing(
        rows,
        lambda row: {
            "Assumption": ui.joined(row["title"], ui.small(row["rationale"])),
            "Start": _start(row),
            **({"Reconciled": _reconciled(row, quarter)} if quarter else {}),
            "Quarters": f"{row['from_quarter']} "
            + (f"to {row['to_quarter']}" if row["to_quarter"] else "onward"),
            "Set": ui.joined(
                str(row["set_on"]),
                row["is_stale"] and ui.tag("Stale", "warn"),
                ui.small(
                    f"your edit: {row['who']}, ledger {row['ledger_id']}"
                    if row["ledger_id"]
                    else "starter, model-made"
                ),
            ),
        },
        right=["Start", "Reconciled"],
        empty=empty,
    )


def _failed_checks(vendor: str, quarter: str) -> None:
    failed = data.rows(
        "FROM checks WHERE NOT passed AND (agreement IS NOT NULL OR name = 'assumptions_sound') "
        "AND (name = 'statement_holds' OR (quarter = ? AND list_contains(string_split(subject, ' '), ?))) "
        "ORDER BY name, quarter DESC, subject",
        quarter,
        vendor,
    )
    if failed:
        st.subheader("Statements set aside, and checks that fail", anchor=False)
        check_table(failed, "")


@st.dialog("Take back your edits?")
def _confirm_reset(vendor: str, edited: list[Row]) -> None:
    ui.note(f"This takes back every edit of yours to {ui.name(vendor)}, in all quarters. In force now:")
    ui.listing(
        edited,
        lambda row: {"Assumption": row["title"], "From": row["from_quarter"], "Mid": f"{row['mid_pct']:g}%"},
    )
    ui.note("The ledger keeps their history.")
    with st.container(horizontal=True):
        if st.button("Take them back", type="primary"):
            try:
                count = reset_assumptions(data.home(), vendor=vendor, who=access.require_editor())
            except FabricscopeError as error:
                # A dialog reruns outside the frame, which words failures elsewhere.
                ui.failed(error)
            else:
                finish(f"Took back {count} of your rows.")
        if st.button("Keep them"):
            st.rerun()


def _upkeep(vendor: str) -> None:
    rows = data.rows("FROM assumptions WHERE vendor = ? ORDER BY from_quarter, title", vendor)
    edited, stale = [row for row in rows if row["origin"] == "user"], [row for row in rows if row["is_stale"]]
    with st.container(horizontal=True):
        if stale and st.button(
            "Confirm the stale ones as they are", help="Dates them today, in every quarter."
        ):
            save(as_records([reworded(row, row["rationale"]) for row in stale]), FILE)
        label = f"Reset {ui.plain(ui.name(vendor))} to the starter assumptions"
        if edited and st.button(label, icon=":material/undo:"):
            _confirm_reset(vendor, edited)


def _everything() -> None:
    rows = data.rows("FROM assumptions ORDER BY vendor, kind, from_quarter DESC, line")
    _table(rows, "There are no assumptions.")
    ui.download_csv(rows, "assumptions.csv")


def _pick_vendor_and_quarter() -> tuple[str, str]:
    allocated = data.column("SELECT vendor FROM assumptions GROUP BY vendor ORDER BY count(*) DESC, vendor")
    others = data.column("SELECT slug FROM names WHERE section = 'vendor' ORDER BY name")
    usual = next(iter(data.column(DEFAULT_QUARTER)), quarter_label(quarter_of(data.today())))
    left, right, _ = st.columns([1.2, 1.2, 2])
    with left:
        vendor = ui.pick("Vendor or pool", dict.fromkeys([*allocated, *others]), "vendor")
    with right:
        quarters = sorted({usual, *data.column(QUARTERS)}, reverse=True)
        return vendor, ui.pick("Quarter", quarters, "quarter", default=usual, names=str)


def _unsaved_elsewhere(*shown: str) -> None:
    places = dict.fromkeys(item.name[1:4] for item in unsaved(FORMS) if item.name[1:4] != shown)
    if names := [f"{ui.name(vendor)} in {quarter} ({TABS[tab]})" for vendor, quarter, tab in places]:
        ui.note(ui.tag("Not saved", "warn"), f"What you typed is kept for {listed(names)}.")


ui.header(
    "Assumptions",
    "Every estimate starts as a disclosed base × one of these shares. They are yours to change.",
)
show_confirmation()
vendor, quarter = _pick_vendor_and_quarter()
in_force = data.rows(IN_FORCE, vendor, quarter)
shown = [row for row in in_force if assumption_name(row) == st.query_params.get("assumption")] or in_force
# Containers keep the fields in their place, and so in focus, as messages come and go above them.
with st.container():
    nothing = f"{ui.name(vendor)} has no assumption for {quarter}, and so no estimate. Add a line below."
    _table(shown, nothing, quarter)
    _failed_checks(vendor, quarter)
    tab = ui.pick_tab(TABS)
    if tab == "all":
        _everything()
form = "add" if tab == "edit" and not in_force else tab
with st.container():
    _unsaved_elsewhere(vendor, quarter, form)
if form != "all" and ui.may_edit():
    with st.container():
        if form == "edit":
            edit_form(shown, [row for row in in_force if row not in shown], quarter)
        else:
            add_form(vendor, quarter)
    _upkeep(vendor)
guard_drafts()
ui.note(
    "An edit lies over the earlier rows for its own quarters, and survives refreshes and upgrades.",
    "A file of allocations, supply links or pools does the same:",
    ui.page_link("Add data", "add_data"),
)
