"""The method: each statement beside our figure, what it pulled, the bounds and the checks."""

import streamlit as st
from markupsafe import Markup

from dashboard import data, ui
from dashboard.money import method_bounds
from dashboard.money.our_ranges import our_text
from dashboard.money.shared import NO_ESTIMATES, add_styles, check_table, pick_quarter
from warehouse.database.query import Row
from warehouse.figures.prose import quotation
from warehouse.figures.wording import amount
from warehouse.records.grouping import grouped

CHECKS = """
FROM checks
WHERE agreement IS NOT NULL
    OR (name = 'assumptions_sound' AND NOT passed)
    OR (name = 'record_consistent' AND NOT passed
        AND split_part(subject, ' ', 1) IN (SELECT vendor FROM who_gets_paid)
        AND coalesce(quarter >= (SELECT min(quarter) FROM paid_quarters), true))
ORDER BY quarter = ? DESC, quarter DESC, name, subject
"""
PULLS = "FROM evidence_pulls WHERE quarter = ? ORDER BY abs(pull_usd) DESC, figure_id"
LARGEST_PULLS = """
FROM evidence_pulls
QUALIFY row_number() OVER (PARTITION BY figure_id ORDER BY abs(pull_usd) DESC, quarter, seller, layer) <= 2
ORDER BY abs(pull_usd) DESC
"""


def _score() -> None:
    (score,) = data.rows("FROM evidence_score")
    if not score["statements"]:
        ui.empty("No published statement bears on the market yet, so every figure is its assumed share.")
        return
    stages = {
        "hold_at_start": ("Statements that hold at the start", "From the assumed shares alone"),
        "hold_reconciled": ("Once reconciled", "They were fitted, so this proves nothing"),
        "hold_left_out": ("When each is left out", "The test: the market is solved without it"),
    }
    ui.cards(
        *(
            ui.card(title, text=f"{score[column]} of {score['statements']}", note=note)
            for column, (title, note) in stages.items()
        )
    )
    ui.note(
        "The score flatters the method: the starter shares were set by a model that had seen the statements."
    )


def _signed(usd: float) -> str:
    return ("+" if usd > 0 else "") + amount(usd, digits=2)


def _place(row: Row) -> str:
    layer = ui.name(row["layer"])
    return f"{ui.name(row['seller'])}, {ui.name(row['fabric'])}: {layer[:1].lower()}{layer[1:]}"


def _statement(row: Row) -> Markup:
    figure = data.stored_figure(row["figure_id"])
    source = ui.joined(
        ui.link(figure.source, figure.source_url),
        figure.published_on,
        ui.evidence_mark(figure.evidence),
        by=", ",
    )
    words = ui.page_link(row["words"], "figure", id=row["figure_id"])
    return ui.joined(words, ui.small(quotation(figure)), ui.small(source))


def _allowed(row: Row) -> str:
    low, high = (amount(row[end], row["unit"]) for end in ("low", "high"))
    if row["low"] is None or row["high"] is None:
        return f"at most {high}" if row["low"] is None else f"at least {low}"
    return low if low == high else f"{low} to {high}"


def _reading(row: Row, column: str, holds: bool) -> Markup:
    value = amount(row[column], row["unit"])
    if holds:
        return ui.joined(value)
    is_close = row["kind"] == "rank" and value == _allowed(row)
    return ui.joined(value, ui.tag("misses", "warn"), is_close and ui.small("by under a place"))


def _likely(row: Row) -> str | None:
    ends = row["likely_low"], row["likely_high"]
    return None if None in ends else our_text(row["model_value"], *ends, row["unit"]).ends


def _effect(row: Row, pulls: list[Row]) -> Markup:
    if row["outcome"] == "set_aside":
        cause = "Broken by your edit" if row["is_broken_by_edit"] else "Set aside"
        return ui.joined(ui.tag(cause, "bad"), ui.small(row["reason"]))
    if row["outcome"] == "agrees":
        return Markup("Nothing: it holds already")
    moves = (ui.small(f"{_signed(pull['pull_usd'])} {_place(pull)}, {pull['quarter']}") for pull in pulls)
    return ui.joined(*moves) or Markup("Too little to list")


def _statements(quarter: str) -> None:
    ui.note(
        "Every statement, in our words unless it is quoted. Any that are set aside come first,",
        f"then those about {quarter}. Each shows its two largest pulls.",
    )
    pulls = grouped(data.rows(LARGEST_PULLS), lambda pull: pull["figure_id"])
    ui.listing(
        data.rows(
            "FROM evidence_fit ORDER BY outcome = 'set_aside' DESC, quarter = ? DESC, quarter DESC, words",
            quarter,
        ),
        lambda row: {
            "Statement": _statement(row),
            "It allows": _allowed(row),
            "Our figure": ui.joined(
                _reading(row, "model_value", row["outcome"] != "set_aside"), ui.small(_likely(row))
            ),
            "At the start": _reading(row, "start_value", row["holds_at_start"]),
            "Left out": _reading(row, "left_out_value", row["holds_left_out"]),
            "What it pulled": _effect(row, pulls.get(row["figure_id"], [])),
        },
        right=["It allows", "Our figure", "At the start", "Left out"],
        empty="There are none. Enter a research firm's share or rank on the Add data page.",
        csv_name="statements.csv",
    )


def _moves(quarter: str) -> None:
    ui.note(
        f"Each figure of {quarter}, from its start to its reconciled value. The smallest pulls are left out."
    )
    pulls = grouped(data.rows(PULLS, quarter), _place)
    ui.listing(
        data.rows(
            "FROM money_map WHERE quarter = ? ORDER BY abs(mid_usd - start_usd) DESC, figure_id", quarter
        ),
        lambda row: {
            "Figure": _place(row),
            "Start": amount(row["start_usd"]),
            "Reconciled": ui.figure_cell(row["figure_id"]),
            "Pulled by": ui.joined(
                *(
                    ui.small(f"{_signed(pull['pull_usd'])} {pull['words']}")
                    for pull in pulls.get(_place(row), [])
                )
            )
            or "No statement",
        },
        right=["Start", "Reconciled"],
        empty="No direct seller has an estimate for this quarter.",
    )
    ui.download_csv(data.rows(PULLS, quarter), f"pulls-{quarter}.csv")


def _bounds(quarter: str) -> None:
    ui.note(
        "The likely range holds eight in ten draws around the assumed shares, and rests on their ranges.",
        "The bounds are the least and the most that those ranges and the statements allow.",
    )
    ui.listing(
        data.rows("FROM money_map WHERE quarter = ? ORDER BY mid_usd DESC, figure_id", quarter),
        lambda row: {
            "Figure": _place(row),
            "Estimate": ui.figure_cell(row["figure_id"]),
            "Bounds": f"{amount(row['low_usd'])} to {amount(row['high_usd'])}",
        },
        right=["Estimate", "Bounds"],
        empty="No direct seller has an estimate for this quarter.",
    )
    st.subheader("Against what the record allows", anchor=False)
    ui.note("The bars follow from public statements alone, with no assumption of ours.")
    if method_bounds.bounded_lines(quarter):
        ui.charts.show(method_bounds.against_record(quarter), "Each estimate against its bounds", linked=True)
    method_bounds.bounds_table(quarter)


def _checks(quarter: str) -> None:
    checks = data.rows(CHECKS, quarter)
    failed = [check for check in checks if not check["passed"]]
    ui.note(
        f"{len(failed)} of {len(checks)} checks disagree, over all quarters. They are shown, not tuned away. "
        "A calibration check is one that an assumption was fitted to, so its agreement proves nothing. "
        "Checks of the filings and entries themselves are under",
        ui.page_link("Data health.", "data_health"),
    )
    check_table(
        failed, "Every check of the estimates agrees." if checks else "There is nothing to check against yet."
    )
    agreed = [check for check in checks if check["passed"] and check["quarter"] == quarter]
    with st.expander(f"The {len(agreed)} that agree in {quarter}"):
        check_table(agreed, "None does.")


TABS = {
    "statements": ("Statements", _statements),
    "moves": ("What moved", _moves),
    "bounds": ("Bounds", _bounds),
    "checks": ("Checks", _checks),
}

add_styles()
title, picker = st.columns([4, 1.2], vertical_alignment="bottom")
with picker:
    chosen = pick_quarter()
with title:
    ui.header(
        "Method",
        "Each line starts as a reported base × an assumed share. "
        "The shares then move as little as possible until the published statements hold.",
    )
if chosen is None:
    ui.empty(NO_ESTIMATES)
else:
    _score()
    with st.container(key="method"):
        TABS[ui.pick_tab({slug: heading for slug, (heading, _) in TABS.items()})][1](chosen["quarter"])
    ui.legend()
