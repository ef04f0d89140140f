"""The front page: who gets paid for each fabric, then the whole map and the trend."""

import streamlit as st

from dashboard import data, ui
from dashboard.money import who_gets_paid_charts
from dashboard.money.shared import NO_ESTIMATES, add_styles, pick_quarter, warn_if_out_of_date
from dashboard.money.who_gets_paid_answer import overview, switches_by_seller
from dashboard.money.who_gets_paid_tables import VIEWS
from dashboard.ui.downloads import export_buttons
from warehouse.figures.wording import listed
from warehouse.money.coverage import left_out
from warehouse.money.headline import Answer, read_answer

GRAVE_CHECKS = """
SELECT detail FROM checks
WHERE NOT passed AND quarter = ?
    AND name IN ('statement_holds', 'estimate_within_bounds', 'assumptions_sound')
ORDER BY name, subject
"""
LARGER_THAN_PASSED = """
SELECT paid.quarter, paid.vendor, paid.line, paid.figure_id, kept.figure_id AS passed_id, rationale
FROM who_gets_paid AS paid
JOIN who_keeps_it AS kept
    ON (kept.quarter, kept.fabric, kept.keeper) = (paid.quarter, paid.fabric, paid.vendor)
JOIN raw.paid_lines AS lines ON lines.figure_id = paid.figure_id
JOIN raw.assumptions ON assumptions.figure_id = lines.assumption_id
WHERE paid.tier = 'upstream' AND paid.quarter <= ?
QUALIFY row_number() OVER (PARTITION BY paid.vendor, paid.line ORDER BY paid.quarter DESC) = 1
    AND paid.mid_usd > kept.mid_usd
ORDER BY paid.mid_usd DESC
"""
FRESHNESS = """
SELECT (SELECT max(published_on) FROM who_gets_paid WHERE evidence IS NOT NULL) AS published_on,
    max(last_fetched_at)::DATE AS fetched_on, count(*) FILTER (needs_attention) AS troubled
FROM source_health
"""


def _freshness() -> None:
    (state,) = data.rows(FRESHNESS)
    ui.note(
        state["published_on"] and f"Newest source: {state['published_on']}.",
        f"Last crawl: {state['fetched_on']}."
        if state["fetched_on"]
        else "Not yet refreshed from the sources.",
        state["troubled"] and ui.tag(f"Sources that need attention: {state['troubled']}", "warn"),
        ui.page_link("Data health", "data_health"),
    )


def _alerts(quarter: str) -> None:
    if failed := data.column(GRAVE_CHECKS, quarter):
        more = f" The Method page has {len(failed) - 1} more for this quarter." if failed[1:] else ""
        st.error(ui.plain(failed[0] + more), icon=":material/error:")
    if stale := data.column(
        "SELECT title FROM assumptions WHERE is_stale "
        "AND ? BETWEEN from_quarter AND coalesce(to_quarter, '9999')",
        quarter,
    ):
        text = f"{len(stale)} of this quarter's assumptions were last set more than two quarters ago."
        ui.note(ui.tag("Stale", "warn"), text, ui.page_link("Review them", "assumptions", quarter=quarter))


def _how_far_to_trust(quarter: str) -> None:
    (score,) = data.rows("FROM evidence_score")
    ui.note(
        "Switches alone are what the research firms count, so these shares can be set beside theirs.",
        score["statements"]
        and f"The market agrees with {score['hold_reconciled']} of {score['statements']} published "
        f"statements, and with {score['hold_left_out']} when each is left out in turn.",
        ui.page_link("Method, evidence and bounds", "method", quarter=quarter),
    )


def _whole_map(answer: Answer) -> None:
    quarter = answer.quarter["quarter"]
    if not (chart := who_gets_paid_charts.sankey(quarter)):
        return
    st.subheader("The whole map", anchor=False)
    ui.note(
        "Who keeps it is revenue less tracked suppliers' parts, not profit.", left_out(answer.totals, ui.name)
    )
    ui.charts.show(chart, "Buyer spend, flowing from each fabric to its sellers and on to their suppliers")
    for row in data.rows(LARGER_THAN_PASSED, quarter):
        ui.note(
            f"Why is {ui.name(row['vendor'])}'s own line larger? In {row['quarter']}",
            row["quarter"] != quarter and "(the latest that has one)",
            f"its {ui.name(row['line'])} was",
            ui.figure_cell(row["figure_id"]),
            "and the map passed it",
            ui.joined(ui.figure_cell(row["passed_id"]), ".", by=""),
            "The map follows only its parts inside the back-end products of the sellers shown, and its own "
            f"line counts every customer and use. The assumption behind that line: {row['rationale']}",
        )


def _layers_and_trend(answer: Answer) -> None:
    quarter = answer.quarter["quarter"]
    left, right = st.columns(2, gap="large")
    if answer.cells:
        with left:
            st.subheader("By layer", anchor=False)
            ui.note("Each block is one seller. A platform's cards and optics are apart from its switches.")
            ui.charts.show(who_gets_paid_charts.by_layer(quarter), "Buyer spend by layer", linked=True)
    with right:
        st.subheader("Buyer spend over time", anchor=False)
        ui.note("Bands are likely ranges. A square marks a change in an assumed share.")
        ui.charts.show(
            who_gets_paid_charts.trend(quarter), "Buyer spend by fabric and quarter, with ranges", linked=True
        )
        totals = data.rows(who_gets_paid_charts.ALL_TOTALS)
        if partial := sorted({row["quarter"] for row in totals if row["is_partial"]}):
            ui.note(f"In {listed(partial)}, a total is not drawn until its usual sellers have reported.")


add_styles()
title, picker = st.columns([4, 1.2], vertical_alignment="bottom")
with picker:
    chosen = pick_quarter()
with title:
    st.title("Who gets paid", anchor=False)
if chosen is None:
    ui.empty(NO_ESTIMATES)
else:
    answer = read_answer(data.rows, chosen)
    warn_if_out_of_date()
    overview(answer)
    _alerts(chosen["quarter"])
    switches_by_seller(answer)
    _how_far_to_trust(chosen["quarter"])
    _whole_map(answer)
    _layers_and_trend(answer)
    st.subheader("The figures", anchor=False)
    VIEWS[ui.pick_tab({slug: heading for slug, (heading, _) in VIEWS.items()})][1](chosen)
    st.subheader("Export", anchor=False)
    export_buttons()
    ui.legend()
_freshness()
