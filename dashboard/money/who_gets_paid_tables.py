"""The tables behind the front page: one for each view of the money."""

from collections.abc import Callable

from markupsafe import Markup

from dashboard import data, ui
from warehouse.database.query import Row
from warehouse.figures.figure import Figure
from warehouse.figures.wording import FigureText, figure_text, interval_text, listed
from warehouse.money.coverage import slugs
from warehouse.money.headline import read_answer

_BY_FABRIC = "ORDER BY sum(mid_usd) OVER (PARTITION BY fabric) DESC, fabric, mid_usd DESC"


def _vendor_line(row: Row) -> Markup:
    unconverted = row["is_unconverted"] and ui.tag("Unconverted: no exchange rate", "warn")
    return ui.joined(ui.name(row["vendor"]), unconverted, ui.small(ui.name(row["line"])))


def _short(base: Figure) -> FigureText | None:
    """A base that was stated as a range reads as the mid that is multiplied, with its ends beside it."""
    return interval_text(*base.interval, base.unit, 3) if " to " in figure_text(base).value else None


def _working(row: Row) -> Markup:
    if row["is_printed"]:
        return Markup("Printed by the vendor")
    if row["base_figure_id"] is None:
        return ui.joined(f"A pool, from {row['mid_pct']:g}%", ui.small(f"of {ui.name(row['base'])}"))
    share = ui.page_link(f"{row['mid_pct']:g}%", "assumptions", vendor=row["vendor"], quarter=row["quarter"])
    base = ui.figure_cell(row["base_figure_id"], text=_short(data.stored_figure(row["base_figure_id"])))
    scaled = ", scaled to fit" if row["fit"] != 1 or row["printed_mid"] else ""
    return ui.joined(share, "of", base, ui.small(ui.name(row["base"]) + scaled))


def _name_missing(names: list[str], what: str) -> None:
    if names:
        ui.note(ui.tag("Missing", "warn"), f"{what}: {listed([ui.name(slug) for slug in names])}.")


def _buyer_spend(quarter: Row) -> None:
    ui.note(
        "The last sale to the operator of the cluster: a disclosed base × an assumed share, then reconciled."
    )
    lines = data.rows(
        "FROM who_gets_paid JOIN estimate_workings USING (quarter, vendor, line, figure_id) "
        f"WHERE quarter = ? AND tier = 'direct' {_BY_FABRIC}",
        quarter["quarter"],
    )
    ui.figure_table(
        lines,
        lambda row: {
            "Fabric": ui.fabric_mark(row["fabric"]),
            "Seller": _vendor_line(row),
            "Starts from": _working(row),
        },
        heading="Buyer spend",
        empty="No direct seller has an estimate for this quarter.",
    )
    for total in read_answer(data.rows, quarter).totals:
        _name_missing(slugs(total["missing_vendors"]), f"{ui.name(total['fabric'])} sellers with no estimate")
    ui.download_csv(lines, f"buyer-spend-{quarter['quarter']}.csv")


def _map(quarter: Row) -> None:
    ui.note("Buyer spend by fabric, layer and seller. The mids add up, and no dollar is counted twice.")
    cells = data.rows(f"FROM money_map WHERE quarter = ? {_BY_FABRIC}", quarter["quarter"])
    ui.figure_table(
        cells,
        lambda row: {
            "Fabric": ui.fabric_mark(row["fabric"]),
            "Layer": ui.name(row["layer"]),
            "Seller": ui.name(row["seller"]),
        },
        heading="Buyer spend",
        empty="No direct seller has an estimate for this quarter.",
    )
    ui.download_csv(cells, f"money-map-{quarter['quarter']}.csv")


def _who_keeps_it(quarter: Row) -> None:
    ui.note("Revenue less tracked suppliers' parts. It is not profit. The mids add up to buyer spend.")
    kept = data.rows(f"FROM who_keeps_it WHERE quarter = ? {_BY_FABRIC}", quarter["quarter"])
    ui.figure_table(
        kept,
        lambda row: {"Fabric": ui.fabric_mark(row["fabric"]), "Keeper": ui.name(row["keeper"])},
        heading="Revenue less suppliers' parts",
        empty="No direct seller has an estimate for this quarter.",
    )
    ui.download_csv(kept, f"who-keeps-it-{quarter['quarter']}.csv")


def _gross_profit(quarter: Row) -> None:
    ui.note(
        "Each vendor's own line, before anything is passed on, at its latest company-wide gross margin. "
        "No vendor discloses a line's own margin, which may be far from the company's."
    )
    lines = data.rows(
        "FROM line_gross_profit WHERE quarter = ? ORDER BY tier, mid_usd DESC NULLS LAST", quarter["quarter"]
    )
    ui.listing(
        lines,
        lambda row: {
            "Vendor": ui.joined(ui.name(row["vendor"]), ui.small(ui.name(row["line"]))),
            "Fabric": ui.fabric_mark(row["fabric"]),
            "Tier": ui.name(row["tier"]),
            "Company-wide margin": ui.joined(
                ui.figure_cell(row["margin_id"]), ui.small(row["margin_period"])
            ),
            "Gross profit": ui.figure_cell(row["figure_id"]),
        },
        right=["Company-wide margin", "Gross profit"],
        csv_name=f"gross-profit-{quarter['quarter']}.csv",
    )


def _exposure(quarter: Row) -> None:
    ui.note("Each vendor's own line, suppliers too. It has no total: Broadcom's chip is inside Arista's box.")
    lines = data.rows(
        "FROM exposure WHERE quarter = ? "
        "ORDER BY list_position(['systems', 'silicon', 'optics', 'cables'], layer_group), mid_usd DESC",
        quarter["quarter"],
    )
    ui.figure_table(
        lines,
        lambda row: {
            "Layer": ui.name(row["layer_group"]),
            "Vendor": _vendor_line(row),
            "Fabric": ui.fabric_mark(row["fabric"]),
        },
        heading="Revenue",
    )
    _name_missing(slugs(quarter["missing_upstream"]), "Suppliers with no base for this quarter")
    ui.download_csv(lines, f"exposure-{quarter['quarter']}.csv")


VIEWS: dict[str, tuple[str, Callable[[Row], None]]] = {
    "spend": ("Buyer spend", _buyer_spend),
    "map": ("By layer", _map),
    "kept": ("Who keeps it", _who_keeps_it),
    "gross-profit": ("Gross profit", _gross_profit),
    "exposure": ("Exposure by layer", _exposure),
}
