"""Products from announcement to volume, promised dates, and named clusters."""

from typing import Any

import streamlit as st

from dashboard import data, ui
from dashboard.record import milestones_charts
from dashboard.record.milestones_charts import Filters, filtered, months
from warehouse.database.query import Row
from warehouse.figures.wording import UNKNOWN, port_speed

NO_MATCH = "Nothing matches these filters. Clear one, or add an event on Add data."
LANES = {"layer": "Layer", "fabric": "Fabric", "port_speed_gbps": "Port speed"}
STATES = {
    "overdue": ui.tag("Overdue", "bad"),
    "late": ui.tag("Kept late", "warn"),
    "replaced": ui.tag("Moved", "warn"),
    "kept": ui.tag("Kept", "good"),
    "pending": ui.tag("Not yet due"),
}


def _values(view: str, column: str) -> list[Any]:
    return data.column(f"SELECT DISTINCT {column} FROM {view} WHERE {column} IS NOT NULL ORDER BY 1")


def _pick_filters() -> Filters:
    first, second, third = st.columns(3)
    with first:
        fabrics = ui.pick_many("Fabric", _values("milestones", "fabric"), "fabric")
    with second:
        layers = ui.pick_many("Layer", _values("milestones", "layer"), "layer")
    with third:
        speeds = ui.pick_many(
            "Port speed", _values("milestones", "port_speed_gbps"), "speed", names=port_speed
        )
    return {"fabric": fabrics, "layer": layers, "port_speed_gbps": speeds}


def _product(row: Row) -> dict[str, object]:
    kind = ui.joined(ui.name(row["layer"]), port_speed(row["port_speed_gbps"]), by=", ")
    return {
        "Product": ui.joined(row["product"], ui.small(row["organisation"])),
        "Fabric": ui.joined(ui.fabric_mark(row["fabric"]), ui.small(kind)),
    }


def _source(row: Row) -> str:
    return ui.joined(ui.link(row["source"], row["source_url"]), ui.small(ui.evidence_mark(row["evidence"])))


def _timeline() -> None:
    filters = _pick_filters()
    rows = filtered(filters, "FROM milestone_timeline ORDER BY latest_on DESC, organisation, product")
    if not rows:
        ui.empty(NO_MATCH)
        return
    with st.container(width=240):
        lanes = ui.pick("Lanes by", LANES, "lanes", names=LANES.__getitem__)
    ui.charts.show(milestones_charts.timeline(filters, lanes), "Timeline of milestones")
    ui.note("An event known only by its month, quarter or year is drawn in the middle of that period.")
    ui.listing(
        rows,
        lambda row: {
            "Date": row["date"],
            **_product(row),
            "Stage": ui.name(row["stage"]),
            "Source": _source(row),
            "Note": ui.small(row["note"]),
        },
        csv_name="milestones.csv",
    )


def _event(row: Row, end: str) -> str:
    if not row[f"{end}_stage"]:
        return "None on record"
    source = ui.link(row[f"{end}_source"], row[f"{end}_source_url"])
    return ui.joined(f"{ui.name(row[f'{end}_stage'])}, {row[f'{end}_date']}", ui.small(source))


def _time_to_volume() -> None:
    filters = _pick_filters()
    rows = filtered(filters, "FROM time_to_volume ORDER BY low_months NULLS LAST, start_date DESC, product")
    if any(row["end_stage"] for row in rows):
        ui.charts.show(milestones_charts.time_to_volume(filters), "Months from announcement to volume")
    ui.note(
        "Months from a product's first event on record to volume; a range where a date is only partly known. "
        "A hatched bar ends at a deployment, for want of a volume date. Vendors announce at different points "
        "in a product's life, and a missing volume date does not show that a product is late."
    )
    ui.listing(
        rows,
        lambda row: {
            **_product(row),
            "From": _event(row, "start"),
            "To": _event(row, "end"),
            "Months": months(row),
            "Evidence": ui.evidence_mark(row["evidence"]),
        },
        right=["Months"],
        empty=NO_MATCH,
        csv_name="time_to_volume.csv",
    )


def _outcome(row: Row) -> str:
    if row["outcome_stage"]:
        return f"{ui.name(row['outcome_stage'])}, {row['outcome_date']}"
    if row["state"] == "overdue":
        return f"No delivery on record, {row['days_past_due']:,} days after the date"
    return "A later promise replaced it" if row["state"] == "replaced" else f"Due by {row['due_on']}"


def _promises() -> None:
    rows = filtered(
        _pick_filters(), "FROM milestone_promises ORDER BY state <> 'overdue', due_on DESC, product"
    )
    for title, has_passed, nothing in (
        ("Dates that have passed", True, f"No promised date on record had passed by {data.today()}."),
        (
            "Dates still ahead",
            False,
            "No promised date lies ahead. Add one on Add data, with the stage “expected”.",
        ),
    ):
        st.subheader(title, anchor=False)
        ui.table(
            [
                {
                    **_product(row),
                    "Promised for": row["date"],
                    "State": STATES[row["state"]],
                    "What followed": _outcome(row),
                    "Source": _source(row),
                }
                for row in rows
                if (row["days_past_due"] > 0) == has_passed
            ],
            empty=nothing,
        )


def _clusters() -> None:
    left, right = st.columns(2)
    with left:
        fabrics = ui.pick_many("Fabric", _values("deployments", "fabric"), "fabric")
    with right:
        buyers = ui.pick_many("Buyer type", _values("deployments", "buyer_type"), "buyer")
    filters: Filters = {"fabric": fabrics, "buyer_type": buyers}
    rows = filtered(filters, milestones_charts.CLUSTERS)
    if any(row["accelerators"] for row in rows):
        ui.charts.show(milestones_charts.cluster_sizes(filters), "Named clusters by buyer type and size")
        ui.note(
            "A hollow mark is a planned cluster; one of unknown size is only in the table. Only some "
            "clusters are ever named, and they can overlap, so these are no sample and have no total."
        )
    ui.listing(
        rows,
        lambda row: {
            "Date": row["date"],
            "Cluster": ui.joined(
                row["cluster"],
                row["status"] == "planned" and ui.tag("Planned"),
                ui.small(row["operator"]),
            ),
            "Buyer type": ui.name(row["buyer_type"]),
            "Fabric": ui.joined(
                ui.fabric_mark(row["fabric"]),
                ui.small(
                    ui.joined(
                        *map(ui.name, (row["network_vendors"] or "").split("+")),
                        port_speed(row["port_speed_gbps"]),
                        by=", ",
                    )
                ),
            ),
            "Accelerators": ui.joined(
                f"{row['accelerators']:,}" if row["accelerators"] else UNKNOWN,
                ui.small(row["accelerator_model"]),
            ),
            "Source": _source(row),
        },
        right=["Accelerators"],
        empty=NO_MATCH,
        csv_name="clusters.csv",
    )


VIEWS = {
    "timeline": ("Timeline", _timeline),
    "volume": ("Time to volume", _time_to_volume),
    "promises": ("Promised dates", _promises),
    "clusters": ("Named clusters", _clusters),
}
ui.header("Milestones", "What was announced, when it reached volume, and who built with it.")
VIEWS[ui.pick_tab({slug: title for slug, (title, _) in VIEWS.items()})][1]()
