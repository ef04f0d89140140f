"""The front page: who gets paid for each fabric, who keeps it, and how far to trust that."""

import streamlit as st

from dashboard import data, ui
from dashboard.money import who_gets_paid_charts
from dashboard.money.shared import NO_ESTIMATES, check_table, pick_quarter, warn_of_weak_bases
from dashboard.money.who_gets_paid_tables import VIEWS, bounds_table
from dashboard.ui.downloads import export_buttons
from warehouse.database.query import Row
from warehouse.figures.wording import listed
from warehouse.money.coverage import left_out, slugs

CHECKS = """
FROM checks
WHERE agreement IS NOT NULL
    OR (name = 'assumptions_sound' AND NOT passed)
    OR (name = 'record_consistent' AND NOT passed
        AND split_part(subject, ' ', 1) IN (SELECT vendor FROM who_gets_paid)
        AND coalesce(quarter >= (SELECT min(quarter) FROM paid_quarters), true))
ORDER BY quarter = ? DESC, quarter DESC, name, subject
"""


def _coverage(total: Row) -> str:
    if missing := slugs(total["missing_vendors"]):
        effect = (
            "No estimate" if not total["figure_id"] else "Partial" if total["is_partial"] else "Understated"
        )
        return f"{effect}: {len(missing)} known {'seller' if len(missing) == 1 else 'sellers'} missing"
    return "Every known seller is counted" if total["is_complete"] else "Only the lines in the table below"


def _headline(quarter: str) -> None:
    totals = data.rows("FROM fabric_totals WHERE quarter = ? ORDER BY mid_usd DESC NULLS LAST", quarter)
    ui.cards(
        *(
            ui.card(ui.name(row["fabric"]), row["figure_id"], note=_coverage(row), fabric=row["fabric"])
            for row in totals
        )
    )
    if totals:
        ui.note(left_out(totals, ui.name))
    if chart := who_gets_paid_charts.sankey(quarter):
        ui.charts.show(
            chart, "Buyer spend, flowing from each fabric to its sellers and on to their suppliers"
        )


def _alerts(quarter: str, checks: list[Row]) -> None:
    for check in checks:
        is_grave = check["name"] in ("statement_holds", "estimate_within_bounds", "assumptions_sound")
        if is_grave and not check["passed"] and check["quarter"] == quarter:
            st.error(ui.plain(check["detail"]), icon=":material/error:")
    if stale := data.column(
        "SELECT title FROM assumptions WHERE is_stale "
        "AND ? BETWEEN from_quarter AND coalesce(to_quarter, '9999')",
        quarter,
    ):
        text = f"{len(stale)} of this quarter's assumptions were last set more than two quarters ago."
        ui.note(ui.tag("Stale", "warn"), text, ui.page_link("Review them", "assumptions", quarter=quarter))


def _charts(quarter: str) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Buyer spend over time", anchor=False)
        ui.note("Bands are ranges. A square marks a quarter in which an assumed share changes.")
        ui.charts.show(
            who_gets_paid_charts.trend(quarter), "Buyer spend by fabric and quarter, with ranges", linked=True
        )
        if partial := data.column("SELECT DISTINCT quarter FROM fabric_totals WHERE is_partial ORDER BY 1"):
            ui.note(f"In {listed(partial)}, a total is not drawn until its usual sellers have reported.")
    with right:
        st.subheader("Against what the record allows", anchor=False)
        ui.note("The bars follow from public statements alone, with no assumption of ours.")
        if who_gets_paid_charts.bounded_lines(quarter):
            ui.charts.show(
                who_gets_paid_charts.against_record(quarter), "Each estimate against its bounds", linked=True
            )
    with st.expander("The statements that hold each bound"):
        bounds_table(quarter)


def _cross_checks(quarter: str, checks: list[Row]) -> None:
    st.subheader("Where the estimates disagree with other evidence", anchor=False)
    failed = [check for check in checks if not check["passed"]]
    ui.note(
        f"{len(failed)} of {len(checks)} checks disagree, over all quarters. They are shown, not tuned away. "
        "A calibration check is one that an assumption was fitted to, so its agreement proves nothing."
    )
    check_table(failed, "Every cross-check agrees." if checks else "There is nothing to check against yet.")
    agreed = [check for check in checks if check["passed"] and check["quarter"] == quarter]
    with st.expander(f"The {len(agreed)} that agree in {quarter}"):
        check_table(agreed, "None does.")


def _freshness() -> None:
    (state,) = data.rows(
        "SELECT (SELECT max(published_on) FROM who_gets_paid WHERE evidence IS NOT NULL) AS published_on, "
        "max(last_fetched_at)::DATE AS fetched_on, count(*) FILTER (needs_attention) AS troubled "
        "FROM source_health"
    )
    ui.note(
        state["published_on"] and f"Newest source: {state['published_on']}.",
        f"Last crawl: {state['fetched_on']}."
        if state["fetched_on"]
        else "Not yet refreshed from the sources.",
        state["troubled"] and ui.tag(f"Sources that need attention: {state['troubled']}", "warn"),
        ui.page_link("Data health", "data_health"),
    )


title, picker = st.columns([4, 1.2], vertical_alignment="bottom")
with picker:
    chosen = pick_quarter()
with title:
    ui.header("Who gets paid", "Estimated spend on the networks inside AI clusters, by fabric and company.")
    _freshness()
if chosen is None:
    ui.empty(NO_ESTIMATES)
else:
    found = data.rows(CHECKS, chosen["quarter"])
    warn_of_weak_bases(chosen)
    _alerts(chosen["quarter"], found)
    _headline(chosen["quarter"])
    VIEWS[ui.pick_tab({slug: heading for slug, (heading, _) in VIEWS.items()})][1](chosen)
    _charts(chosen["quarter"])
    _cross_checks(chosen["quarter"], found)
    st.subheader("Export", anchor=False)
    export_buttons()
    ui.legend()
