"""Cases for the workbook, and ways to read it. Every figure that is added here is invented."""

import shutil
import subprocess

import openpyxl

from tests.support import inputs_of, require, stated
from warehouse.records.assumed import Allocation
from warehouse.records.entered import ExchangeRate

NVIDIA_LINES = ("infiniband_revenue", "spectrum_x_revenue", "nvlink_revenue", "other_networking_revenue")
HOSTILE = ['=HYPERLINK("http://example.com","x")', "+1+1", "{=1+1}", "<r><t>x</t></r>", "a\x01<b>&_x000D_"]


def share(vendor, base, line, pcts, fabric="ethernet", quarter="2026Q1", **columns):
    kind = {"network": "scale_out", "layer": "platform", "tier": "direct"} if fabric else {}
    row = {"vendor": vendor, "base": base, "line": line, "fabric": fabric, "from_quarter": quarter, **kind}
    ends = dict(zip(("low_pct", "mid_pct", "high_pct"), pcts, strict=True))
    return Allocation.model_validate(
        {**row, **ends, "set_on": "2026-12-25", "rationale": "Invented", **columns}
    )


def every_case(*more):
    """The starter data has filled-in bases; these rows add the method's other cases."""
    return inputs_of(
        # Two lines of one base in one fabric, so that the total's high is held to the base.
        share("nvidia", "networking_revenue", "other_networking_revenue", (1, 3, 12), quarter="2026Q2"),
        # Printed lines: under a disclosed base, under a filled-in one, and with no base at all.
        stated("nvidia", "infiniband_revenue", "FY2027Q1", 4000),
        stated("nvidia", "data_center_revenue", "FY2027Q4", 120_000),
        stated("nvidia", "nvlink_revenue", "FY2027Q4", 7000),
        stated("arista", "ai_backend_revenue", "FY2027Q2", 900),
        # A seller in another currency, with no rate for its first quarter, and a line printed in dollars.
        share("nokia", "revenue", "ai_backend_revenue", (5, 10, 70)),
        share("nokia", "revenue", "ai_optics_revenue", (10, 20, 60)),
        share("nokia", "revenue", "ai_cable_revenue", (1, 2, 30)),
        stated("nokia", "revenue", "FY2026Q1", 4000, "eur_million"),
        stated("nokia", "ai_cable_revenue", "FY2026Q1", 150),
        share("nokia", "revenue", "ai_backend_revenue", (5, 10, 70), quarter="2025Q4", to_quarter="2025Q4"),
        stated("nokia", "revenue", "FY2025Q4", 4400, "eur_million"),
        ExchangeRate(currency="EUR", quarter="2026Q1", per_usd="0.9", source="Invented example"),
        # A raise that carries the year after it, and a target so low that its line is held level.
        stated("broadcom", "ai_revenue", "FY2028", 200_000, basis="guidance", published_on="2026-09-02"),
        stated("broadcom", "ai_revenue", "FY2027", 130_000, basis="guidance", published_on="2026-12-10"),
        stated("cisco", "ai_revenue", "FY2027", 5000, basis="guidance", published_on="2026-12-10"),
        *more,
        starter=True,
    )


def rows_of(workbook, name):
    headings, *rows = workbook[name].iter_rows()
    return [{heading.value: cell for heading, cell in zip(headings, row, strict=True)} for row in rows]


def type_mid(workbook, line, first_quarter, mid):
    [row] = [
        row
        for row in rows_of(workbook, "Assumptions")
        if (row["Share"].value, row["From"].value) == (line, first_quarter)
    ]
    row["Mid, %"].value = mid


def recalculate(folder):
    """By name, each workbook in a folder as LibreOffice works it out. openpyxl saves no cached values."""
    require(shutil.which("soffice"), "LibreOffice (soffice) is not on PATH")
    files = sorted(folder.glob("*.xlsx"))
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out", *files]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    return {file.stem: openpyxl.load_workbook(folder / "out" / file.name, data_only=True) for file in files}
