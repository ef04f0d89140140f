"""Reasons to believe the outlook, or not: its backtest, and what others expect."""

import streamlit as st

from dashboard import data, ui
from dashboard.money.outlook_charts import capex_chart
from warehouse.database.query import Row
from warehouse.figures.wording import amount
from warehouse.outlook import reading
from warehouse.outlook.reading import miss, signed_pct

_WAYS = {"projected": "Our projection", "guided": "Guidance as given", "trend": "Last year's trend"}


def _line(row: Row) -> str:
    return f"{ui.name(row['vendor'])}: {ui.name(row['metric'])}"


def backtest() -> None:
    for score in data.rows(reading.SCORE):
        ui.cards(
            *(
                ui.card(
                    title, text=amount(score[f"{way}_error_pct"], "percent", 2), note="Mean error on revenue"
                )
                for way, title in _WAYS.items()
            )
        )
        ui.note(
            reading.score_sentence(score), "Only quarters with two earlier guides count.", reading.UNTESTED
        )
    st.subheader("Each vendor's record against the middle of its guidance", anchor=False)
    ui.listing(
        data.rows("FROM guidance_record ORDER BY usual_beat_pct DESC NULLS LAST, vendor"),
        lambda row: {
            "Line": _line(row),
            "Beat": f"{row['beats']} of {row['guides']}",
            "Least": signed_pct(row["least_pct"]),
            "Most": signed_pct(row["most_pct"]),
            "Usual beat, as applied": ui.page_link(
                signed_pct(row["usual_beat_pct"]), "figure", id=row["figure_id"]
            )
            if row["figure_id"]
            else "none yet",
        },
        right=["Beat", "Least", "Most", "Usual beat, as applied"],
        empty="No guided quarter has been reported yet.",
    )
    if rows := data.rows("FROM outlook_backtest ORDER BY quarter DESC, vendor, metric"):
        st.subheader("Each quarter, replayed", anchor=False)
        ui.listing(
            rows,
            lambda row: {
                "Line": _line(row),
                "Period": row["fiscal_period"],
                "Actual": ui.figure_cell(row["actual_id"]),
                "Projected then": _projected(row),
                **{f"{title}, miss": miss(row, way) for way, title in _WAYS.items()},
                "Earlier guides": row["past_guides"],
            },
            right=[
                "Actual",
                "Projected then",
                *(f"{title}, miss" for title in _WAYS.values()),
                "Earlier guides",
            ],
            csv_name="backtest.csv",
        )


def _projected(row: Row) -> object:
    """A replayed projection, which is no stored figure."""
    if row["projected"] is None:
        return None
    return ui.joined(amount(row["projected"], row["currency"], 4), ui.status_mark("projected", words=False))


def _stored(figure_id: str | None) -> object:
    return ui.figure_cell(figure_id) if figure_id else None


def beside() -> None:
    _estimates()
    st.subheader("Research firms' forecasts of the same scope", anchor=False)
    ui.listing(
        data.rows(reading.FORECASTS),
        lambda row: {
            "Market": ui.joined(
                ui.name(row["market"]), ui.small(f"{row['subject_name']}, {ui.name(row['measure']).lower()}")
            ),
            "Firm": ui.joined(ui.name(row["publisher"]), ui.small(row["published_on"] or "undated")),
            "Period": row["period"],
            "Their forecast": ui.figure_cell(row["forecast_id"], marks=False),
            "Our projection": ui.figure_cell(row["ours_id"]),
        },
        right=["Their forecast", "Our projection"],
        empty=reading.NO_FORECASTS,
        csv_name="outlook-beside-forecasts.csv",
    )
    st.subheader("Network spend over the large buyers' capex", anchor=False)
    if rows := data.rows("FROM capex_intensity ORDER BY quarter"):
        ui.charts.show(capex_chart(), "Network spend as a percentage of capex, past and projected")
        ui.note(reading.INDEX, "Past its guidance, capex grows at the growth driver.")
        ui.download_csv(rows, "capex-intensity.csv")
    else:
        ui.empty(reading.NO_CAPEX)


def _estimates() -> None:
    st.subheader("Guidance, our projection and your estimates", anchor=False)
    rows = data.rows("FROM outlook_vs_estimates")
    with st.columns(3)[0]:
        vendors = ui.pick_many("Vendors", sorted({row["vendor"] for row in rows}), "vendors")
    has_estimates = any(row["estimate_set"] for row in rows)

    def cells(row: Row) -> Row:
        own = {"Estimate": ui.joined(_stored(row["estimate_id"]), ui.small(row["estimate_set"]))}
        return {
            "Line": _line(row),
            "Period": row["fiscal_period"],
            "Guidance": row["guide_id"]
            and ui.page_link(amount(row["guided"], row["currency"], 4), "figure", id=row["guide_id"]),
            "Projected": _stored(row["projection_id"]) or _projected(row),
            **(own | {"Actual": _stored(row["actual_id"])} if has_estimates else {}),
            "Gap": signed_pct(row["gap_pct"]),
        }

    ui.listing(
        [row for row in rows if not vendors or row["vendor"] in vendors],
        cells,
        right=["Guidance", "Projected", "Estimate", "Actual", "Gap"],
        empty="Nothing is guided or estimated yet.",
        csv_name="outlook-beside-estimates.csv",
    )
    ui.note("The largest gaps come first.", reading.GAPS, ui.page_link("Add your estimates.", "add_data"))
