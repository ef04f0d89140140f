"""What research firms and TOP500 have published, each market on its own."""

import streamlit as st

from dashboard import data, ui
from dashboard.money.our_ranges import our_cell
from dashboard.record import market_share_charts
from dashboard.record.market_share_charts import IN_MARKET, OF_VENDORS, Market
from dashboard.record.market_share_tables import (
    OURS,
    STATEMENTS,
    explain_ours,
    our_share,
    provenance,
    standings,
    statements,
)
from warehouse.database.query import Row

NOTHING = "Nothing of this kind is held. Add a research firm's release on Add data, or run a refresh."


def _market_name(publisher: str, market: str) -> str:
    return f"{ui.name(publisher)}: {ui.name(market).removesuffix(f' ({ui.name(publisher)})')}"


def _pick_market(source: str, usual: str) -> Market | None:
    """Choose among the markets that `source`, a view with any filter, has rows for; and define it."""
    found = data.rows(f"SELECT DISTINCT publisher, market FROM {source} ORDER BY ALL")
    if not found:
        ui.empty(NOTHING)
        return None
    markets = {f"{row['publisher']}.{row['market']}": (row["publisher"], row["market"]) for row in found}
    market = markets[
        ui.pick(
            "Market",
            markets,
            "market",
            default=usual if usual in markets else None,
            names=lambda slug: _market_name(*markets[slug]),
        )
    ]
    for row in data.rows("FROM names WHERE section = 'market' AND slug = ?", market[1]):
        ui.note(
            row["description"],
            ui.small(row["includes"] and f"Counts: {row['includes']}."),
            ui.small(row["excludes"] and f"Leaves out: {row['excludes']}."),
        )
    return market


def _fabrics() -> None:
    market = _pick_market(
        "fabric_shares WHERE fabric IN ('ethernet', 'infiniband')", "delloro.ai_backend_switch"
    )
    if not market:
        return
    ui.charts.show(market_share_charts.fabric_chart(market), "Each fabric's share of the market", linked=True)
    ui.note(
        "Each bar is the range that the words allow. An implied share is 100% less the other fabric's. "
        "Periods overlap and are not evenly spaced; one with no published share is left out."
    )
    ui.listing(
        data.rows(
            f"FROM fabric_shares WHERE {IN_MARKET} ORDER BY last_quarter DESC, first_quarter DESC, fabric",
            *market,
        ),
        lambda row: {
            "Period": row["period"],
            "Fabric": ui.fabric_mark(row["fabric"]),
            "Share": ui.figure_cell(row["figure_id"]),
            OURS: None if row["model_share_pct"] is None else our_cell(our_share(row)),
            **provenance(row),
        },
        right=["Share", OURS],
        csv_name="fabric_shares.csv",
    )
    explain_ours()
    rows = data.rows(
        f"FROM {STATEMENTS} WHERE {IN_MARKET} AND is_current AND NOT is_forecast AND measure <> 'share' "
        "AND subject IN (SELECT slug FROM names WHERE section = 'fabric') "
        "ORDER BY last_quarter DESC, first_quarter, subject",
        *market,
    )
    if rows:
        st.subheader("What else was said of each fabric", anchor=False)
        statements(rows, lambda row: {"Fabric": ui.fabric_mark(row["subject"])}, "fabric_statements.csv")


def _ranks() -> None:
    market = _pick_market(f"market_figures WHERE {OF_VENDORS}", "delloro.ai_backend_ethernet_switch")
    if not market:
        return
    drawn = market_share_charts.standing_charts(market)
    for column, (measure, chart) in zip(st.columns(len(drawn)), drawn.items(), strict=True):
        with column:
            ui.charts.show(chart, f"Vendors over time: {ui.name(measure)}", linked=True)
    ui.note(
        "A vertical bar is a range, as for leaders that were named in no order. Equal ranks are a tie. "
        "No rank is inferred from shares, as a larger vendor may be missing from what we hold."
    )
    standings(rows := market_share_charts.standing_rows(market))
    _explain_any(rows)


def _explain_any(rows: list[Row]) -> None:
    if any(row["model_value"] is not None for row in rows):
        explain_ours()


def _markets() -> None:
    market = _pick_market("market_figures", "idc.idc_dc_ethernet_switch")
    if not market:
        return
    if groups := market_share_charts.market_series(market):
        group = ui.pick(
            "Chart",
            groups,
            "chart",
            names=lambda slug: ui.name(slug.split("-")[0]) + ", by " + slug.split("-")[1],
        )
        for unit, chart in market_share_charts.market_charts(market, group).items():
            ui.charts.show(chart, f"The market over time ({unit})", linked=True)
    st.subheader("Every statement", anchor=False)
    rows = data.rows(
        f"FROM {STATEMENTS} WHERE {IN_MARKET} "
        "ORDER BY last_quarter DESC, first_quarter, measure, subject, is_current DESC",
        *market,
    )
    statements(rows, lambda row: {"Subject": row["subject_name"]}, "market_figures.csv")
    _explain_any(rows)


def _forecasts() -> None:
    market = _pick_market("forecast_revisions", "lightcounting.lightcounting_ai_cluster_optics")
    if not market:
        return
    for title, chart in market_share_charts.forecast_charts(market).items():
        st.subheader(ui.plain(title), anchor=False)
        ui.charts.show(chart, f"Forecasts by date of publication: {title}", linked=True)
    st.subheader("Every forecast, in all markets", anchor=False)
    rows = data.rows("FROM forecast_revisions ORDER BY publisher, market, subject, measure, period, revision")
    ui.listing(
        rows,
        lambda row: {
            "Market": ui.joined(ui.name(row["market"]), ui.small(ui.name(row["publisher"]))),
            "For": ui.joined(
                row["period"], ui.small(f"{row['subject_name']}: {ui.name(row['measure']).lower()}")
            ),
            "Forecast": ui.figure_cell(row["figure_id"]),
            "Revision": ui.joined(
                ui.name(row["direction"]) or ("First" if row["revision"] == 1 else "Revised"),
                ui.small(not row["is_current"] and "since replaced"),
            ),
            "Outcome": ui.figure_cell(row["outcome_figure_id"]),
            **provenance(row),
        },
        right=["Forecast", "Outcome"],
        csv_name="forecast_revisions.csv",
    )


def _top500() -> None:
    rows = data.rows("FROM top500_interconnects ORDER BY edition DESC, systems DESC")
    if not rows:
        ui.empty("No TOP500 list is held. Add one of its workbooks on Add data, or run a refresh.")
        return
    ui.note(
        "The TOP500 counts supercomputers that submit a benchmark, not sales. Most large AI clusters are "
        "not on it, and it files HPE's Slingshot under Ethernet."
    )
    measures = (("Systems", "systems", ""), ("Share of performance", "performance_share_pct", "percent"))
    for column, (title, measure, unit) in zip(st.columns(2), measures, strict=True):
        with column:
            st.subheader(title, anchor=False)
            ui.charts.show(
                market_share_charts.top500_chart(measure, unit), f"TOP500 by interconnect: {title}"
            )
    ui.listing(
        rows,
        lambda row: {
            "Edition": row["edition"],
            "Interconnect": ui.name(row["family"]),
            "Systems": row["systems"],
            "Share of performance": f"{row['performance_share_pct']:.1f}%",
            "Counted from": ui.link(row["source"], row["source_url"]),
        },
        right=["Systems", "Share of performance"],
        csv_name="top500_interconnects.csv",
    )


VIEWS = {
    "fabrics": ("Ethernet against InfiniBand", _fabrics),
    "ranks": ("Vendor ranks and shares", _ranks),
    "markets": ("Each market", _markets),
    "forecasts": ("Forecasts", _forecasts),
    "top500": ("TOP500", _top500),
}
ui.header(
    "Market share", "Which fabric is winning, as the research firms count it. No two markets are mixed."
)
view = ui.pick_tab({slug: title for slug, (title, _) in VIEWS.items()})
VIEWS[view][1]()
if view != "top500":
    ui.legend()
