"""The shares behind who gets paid: read them, change them, and take changes back."""

import streamlit as st

from dashboard import access, data, ui
from dashboard.money.assumptions_forms import SAVED, add_form, as_records, edit_form, save
from dashboard.money.shared import check_table, pick_quarter
from pipelines.edits.undo import reset_assumptions
from warehouse.database.query import Row
from warehouse.records.periods import quarter_label, quarter_of

ORDER = "ORDER BY vendor, kind, base, mid_pct DESC, line"
TABS = {"edit": "Change the shares", "add": "Add a line or a supplier", "all": "All vendors and quarters"}


def _table(rows: list[Row], empty: str) -> None:
    ui.listing(
        rows,
        lambda row: {
            "Assumption": ui.joined(row["title"], ui.small(row["rationale"])),
            "Share": ui.joined(ui.figure_cell(row["figure_id"], marks=False), ui.small(row["basis"])),
            "Quarters": f"{row['from_quarter']} "
            + (f"to {row['to_quarter']}" if row["to_quarter"] else "onward"),
            "Set": ui.joined(
                str(row["set_on"]),
                row["is_stale"] and ui.tag("Stale", "warn"),
                ui.small(
                    f"{row['who']}, ledger {row['ledger_id']}" if row["ledger_id"] else "starter, model-made"
                ),
            ),
        },
        right=["Share"],
        empty=empty,
    )


def _failed_checks(vendor: str, quarter: str) -> None:
    failed = data.rows(
        "FROM checks WHERE NOT passed AND (agreement IS NOT NULL OR name = 'assumptions_sound') "
        "AND quarter = ? AND (name = 'statement_holds' OR list_contains(string_split(subject, ' '), ?)) "
        "ORDER BY name, subject",
        quarter,
        vendor,
    )
    if failed:
        st.subheader("Checks that these fail", anchor=False)
        check_table(failed, "")


def _upkeep(vendor: str) -> None:
    name = ui.plain(ui.name(vendor))
    edited = data.column("SELECT ledger_id FROM assumptions WHERE vendor = ? AND origin = 'user'", vendor)
    with st.container(horizontal=True):
        stale = data.rows("FROM assumptions WHERE vendor = ? AND is_stale", vendor)
        if stale and st.button(
            "Confirm the stale ones as they are", help="Dates them today, in every quarter."
        ):
            save(
                as_records(
                    [row | {"reconcile": row["reconcile"] or row["origin"] == "starter"} for row in stale]
                )
            )
        hint = "Takes back your edits for every quarter. The ledger keeps their history."
        if edited and st.button(
            f"Reset {name} to the starter assumptions", help=hint, icon=":material/undo:"
        ):
            count = reset_assumptions(data.home(), vendor=vendor, who=access.require_editor())
            st.session_state[SAVED] = f"Took back {count} of your rows."
            st.rerun()


def _everything() -> None:
    rows = data.rows("FROM assumptions ORDER BY vendor, kind, from_quarter DESC, line")
    _table(rows, "There are no assumptions.")
    ui.download_csv(rows, "assumptions.csv")


ui.header(
    "Assumptions",
    "Every estimate starts as a disclosed base × one of these shares. They are yours to change.",
)
if message := st.session_state.pop(SAVED, None):
    st.success(message, icon=":material/check:")
allocated = data.column("SELECT vendor FROM assumptions GROUP BY vendor ORDER BY count(*) DESC, vendor")
others = data.column("SELECT slug FROM names WHERE section = 'vendor' ORDER BY name")
left, right, _ = st.columns([1.2, 1.2, 2])
with left:
    vendor = ui.pick("Vendor", dict.fromkeys([*allocated, *others]), "vendor")
with right:
    chosen = pick_quarter()
quarter = chosen["quarter"] if chosen else quarter_label(quarter_of(data.today()))
in_force = data.rows(
    f"FROM assumptions WHERE vendor = ? AND ? BETWEEN from_quarter AND coalesce(to_quarter, '9999') {ORDER}",
    vendor,
    quarter,
)
_table(in_force, f"{ui.name(vendor)} has no assumption for {quarter}, and so no estimate. Add a line below.")
_failed_checks(vendor, quarter)
tab = ui.pick_tab(TABS)
if tab == "all":
    _everything()
elif ui.may_edit():
    with st.container(border=True):
        if tab == "edit" and in_force:
            edit_form(in_force, quarter)
        else:
            add_form(vendor, quarter)
    _upkeep(vendor)
ui.note(
    "An edit lies over the earlier rows for its own quarters, and survives refreshes and upgrades.",
    "A file of allocations or supply links does the same:",
    ui.page_link("Add data", "add_data"),
)
