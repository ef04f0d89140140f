"""Each product's stage, its way from announcement to volume, promised dates, and named clusters."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from dashboard import data, ui
from dashboard.record import milestones_charts
from dashboard.record.milestones_charts import (
    CLUSTER_ORDERS,
    STAGE_SYMBOLS,
    Filters,
    capacity,
    filtered,
    months,
)
from warehouse.database.query import Row
from warehouse.figures.wording import UNKNOWN, port_speed

THIN = "The record is thin, so this does not show that there is none. Add what you know on Add data."
STAGE_BASES = {"stated": "", "note": " (by its note)", "assumed": " (assumed)"}
PICKER_WIDTH = 170
"""Two fit side by side on a phone."""
SIZES = (0, 1_000, 10_000, 50_000, 100_000, 500_000)
LANES = {"layer": "Layer", "fabric": "Fabric", "port_speed_gbps": "Port speed", "capacity_tbps": "Capacity"}
STATES = {
    "overdue": ui.tag("Overdue", "bad"),
    "late": ui.tag("Kept late", "warn"),
    "replaced": ui.tag("Moved", "warn"),
    "kept": ui.tag("Kept", "good"),
    "pending": ui.tag("Not yet due"),
}


def _values(view: str, column: str) -> list[Any]:
    return data.column(f"SELECT DISTINCT {column} FROM {view} WHERE {column} IS NOT NULL ORDER BY 1")


def _pick_filters(stage_column: str | None = None, stage_label: str = "Stage") -> Filters:
    """`stage_column` is the one that the filter on stages reads, where the view has one."""

    def pick(label: str, column: str, key: str, names: Callable[[Any], str] = ui.name) -> Filters:
        with st.container(width=PICKER_WIDTH):
            return {column: ui.pick_many(label, _values("milestones", column), key, names=names)}

    with st.container(horizontal=True):
        filters = (
            pick("Capacity", "capacity_tbps", "capacity", capacity)
            | pick("Layer", "layer", "layer")
            | pick("Fabric", "fabric", "fabric")
            | pick("Port speed", "port_speed_gbps", "speed", port_speed)
        )
        if stage_column:
            with st.container(width=PICKER_WIDTH):
                filters[stage_column] = ui.pick_many(stage_label, STAGE_SYMBOLS, "stage")
    return filters


def _nothing(filters: Filters, what: str) -> str:
    """Why a list is empty: the filters, or the record. Never that nothing happened."""
    if any(filters.values()):
        return f"These filters leave no {what}. Clear one to see more. {THIN}"
    return f"We hold no {what}. {THIN}"


def _product(row: Row) -> dict[str, object]:
    ports = row["port_speed_gbps"] and f"{port_speed(row['port_speed_gbps'])} ports"
    return {
        "Product": ui.joined(row["product"], ui.small(row["organisation"])),
        "Fabric": ui.joined(ui.fabric_mark(row["fabric"]), ui.small(ui.name(row["layer"]))),
        "Capacity": ui.joined(capacity(row["capacity_tbps"]), ui.small(ports)),
    }


def _source(row: Row) -> str:
    return ui.joined(ui.link(row["source"], row["source_url"]), ui.small(ui.evidence_mark(row["evidence"])))


def _products() -> None:
    filters = _pick_filters("stage", "Latest stage")
    rows = filtered(filters, "FROM product_stages ORDER BY latest_on DESC, organisation, product")
    open_promises = filtered({"state": ("pending", "overdue")}, "FROM milestone_promises ORDER BY due_on")

    def cells(row: Row) -> dict[str, object]:
        promised = (
            ui.small(f"Promised: {_promised(item).lower()}, {item['date']}")
            for item in open_promises
            if item["product_key"] == row["product_key"]
        )
        product = _product(row)
        return {
            "Product": product.pop("Product"),
            "Latest stage": ui.joined(f"{ui.name(row['stage'])}, {row['date']}", *promised),
            **product,
            "Source": _source(row),
            "Note": ui.small(row["note"]),
        }

    ui.listing(rows, cells, empty=_nothing(filters, "product"), csv_name="product_stages.csv")
    if rows:
        ui.note("The furthest stage that we hold. A product may have gone further without our record of it.")


def _timeline() -> None:
    filters = _pick_filters("stage")
    rows = filtered(filters, "FROM milestone_timeline ORDER BY latest_on DESC, organisation, product")
    if not rows:
        ui.empty(_nothing(filters, "event"))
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
            "Stage": ui.joined(ui.name(row["stage"]), ui.small(ui.name(row["promised_stage"]))),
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
        empty=_nothing(filters, "product"),
        csv_name="time_to_volume.csv",
    )


def _promised(row: Row) -> str:
    return ui.name(row["promised_stage"]) + STAGE_BASES[row["stage_basis"]]


def _outcome(row: Row) -> str:
    if row["outcome_stage"]:
        return f"{ui.name(row['outcome_stage'])}, {row['outcome_date']}"
    if row["state"] == "overdue":
        return f"That stage is not on record, {row['days_past_due']:,} days after the date"
    return "A later promise replaced it" if row["state"] == "replaced" else f"Due by {row['due_on']}"


def _promises() -> None:
    filters = _pick_filters("promised_stage", "Promised stage")
    everything = "FROM milestone_promises ORDER BY state <> 'overdue', due_on DESC, product"
    rows, held = filtered(filters, everything), data.rows(everything)
    for title, has_passed, what in (
        ("Dates that have passed", True, f"promise that fell due before {data.today()}"),
        ("Dates still ahead", False, "promise that is still ahead"),
    ):
        st.subheader(title, anchor=False)
        is_held = any((row["days_past_due"] > 0) == has_passed for row in held)
        ui.listing(
            [row for row in rows if (row["days_past_due"] > 0) == has_passed],
            lambda row: {
                **_product(row),
                "Promised": ui.joined(_promised(row), ui.small(f"for {row['date']}")),
                "State": STATES[row["state"]],
                "What followed": _outcome(row),
                "Source": _source(row),
                "Note": ui.small(row["note"]),
            },
            empty=_nothing(filters if is_held else {}, what),
        )
    ui.note(
        f"Promises on record: {len(held):,}. Add one on Add data, with the stage Promised and the stage that "
        "it promises. Where that is not stated, we assume shipping, or volume for what ships already."
    )
    ui.download_csv(rows, "milestone_promises.csv")


def _size(fewest: int) -> str:
    return f"{fewest:,} or more" if fewest else "Any"


def _clusters() -> None:
    with st.container(horizontal=True):
        with st.container(width=PICKER_WIDTH):
            fewest = ui.pick("Accelerators", SIZES, "accelerators", names=_size)
        with st.container(width=PICKER_WIDTH):
            order = ui.pick("Order", CLUSTER_ORDERS, "order", names=lambda slug: f"{ui.name(slug)} first")
        with st.container(width=PICKER_WIDTH):
            fabrics = ui.pick_many("Fabric", _values("deployments", "fabric"), "fabric")
        with st.container(width=PICKER_WIDTH):
            buyers = ui.pick_many("Buyer type", _values("deployments", "buyer_type"), "buyer")
    filters: Filters = {"fabric": fabrics, "buyer_type": buyers}
    rows = milestones_charts.clusters(filters, fewest, order)
    unsized = sum(row["accelerators"] is None for row in milestones_charts.clusters(filters, 0, order))
    if fewest and unsized:
        ui.note(f"Left out, as we do not hold their size: {unsized:,}.")
    if any(row["accelerators"] for row in rows):
        ui.charts.show(
            milestones_charts.cluster_sizes(filters, fewest), "Named clusters by buyer type and size"
        )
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
        empty=_nothing(filters | {"size": (fewest,) if fewest else ()}, "cluster"),
        csv_name="clusters.csv",
    )


VIEWS = {
    "products": ("Products", _products),
    "timeline": ("Timeline", _timeline),
    "volume": ("Time to volume", _time_to_volume),
    "promises": ("Promised dates", _promises),
    "clusters": ("Named clusters", _clusters),
}
ui.header("Milestones", "How far each product has got, what was promised, and who built with it.")
VIEWS[ui.pick_tab({slug: title for slug, (title, _) in VIEWS.items()})][1]()
