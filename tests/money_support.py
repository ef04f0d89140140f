"""Invented assumptions, and shortcuts to the money that they give."""

from tests.support import TODAY, inputs_of
from warehouse.money.quarters import estimate_money
from warehouse.money.tables import money_tables
from warehouse.records.assumed import Allocation, Pool, SupplyLink
from warehouse.records.entered import MarketFigure
from warehouse.records.periods import quarter_index
from warehouse.settle.market import settle_market
from warehouse.settle.vendors.settle import settle_vendors

Q2 = quarter_index("2026Q2")
BILLION = 1e9
NVIDIA_LINES = {
    "infiniband_revenue": ("infiniband", "scale_out"),
    "spectrum_x_revenue": ("ethernet", "scale_out"),
    "nvlink_revenue": ("nvlink", "scale_up"),
    "other_networking_revenue": ("other", "front_end"),
}


def _terms(shares):
    ends = dict(zip(("low_pct", "mid_pct", "high_pct"), map(str, shares), strict=True))
    return {**ends, "from_quarter": "2026Q2", "set_on": TODAY, "rationale": "Invented example"}


def filler(vendor, base, line, *shares, **columns):
    return Allocation.model_validate(
        {"vendor": vendor, "base": base, "line": line, **_terms(shares), **columns}
    )


def allocation(vendor, base, line, *shares, **columns):
    kind = {"fabric": "ethernet", "network": "scale_out", "layer": "platform", "tier": "direct"}
    return filler(vendor, base, line, *shares, **kind | columns)


def nvidia(line, *shares, **columns):
    fabric, network = NVIDIA_LINES[line]
    return allocation(
        "nvidia", "networking_revenue", line, *shares, fabric=fabric, network=network, **columns
    )


def link(vendor, line, supplier, *shares, **columns):
    row = {"vendor": vendor, "line": line, "supplier": supplier}
    return SupplyLink.model_validate({**row, **_terms(shares), **columns})


def money_of(*rows, starter=False):
    inputs = inputs_of(*rows, starter=starter)
    return estimate_money(inputs, settle_vendors(inputs))


def lines_of(quarter):
    return {(item.record.vendor, item.record.line): item for item in quarter.estimates}


def rows_of(inputs, name):
    settled, market = settle_vendors(inputs), settle_market(inputs)
    tables = money_tables(inputs, settled, market, estimate_money(inputs, settled, market))
    return [row for table in tables if table.name == name for row in table.rows]


def published(subject, measure, period, value, market="ai_backend_switch", **columns):
    """A research firm's statement, later than any of the starter's."""
    unit = "rank" if measure == "rank" else "percent"
    row = {"publisher": "delloro", "market": market, "subject": subject, "measure": measure, "unit": unit}
    row |= {"period": period, "value": value, "published_on": "2026-12-20", "source": "Invented example"}
    return MarketFigure.model_validate(row | columns)


def pool(name, *shares, **columns):
    return Pool.model_validate({"pool": name, **_terms(shares), **columns})
