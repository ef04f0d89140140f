"""Read an invented model of 20 sheets, each 500 rows by 100 columns, beside openpyxl's own time.

    python benchmarks/workbook.py [--sheets 20] [--rows 500] [--columns 100]

The target is at most 3 times openpyxl's time, and 1 GB. openpyxl's time is for streaming every value once,
which is its fastest way. Ours is for a whole dry run in a new home folder.
"""

import argparse
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import xlsxwriter
from openpyxl import load_workbook

from pipelines.ingest.files import Options, ingest
from warehouse.catalog import load_catalog
from warehouse.home.folder import Home

MOST_TIMES, MOST_MEGABYTES = 3, 1024
LINES_OF_OURS = ("Revenue", "Gross profit", "Inventory", "AI revenue", "Networking revenue")


def write_model(path: Path, sheets: int, rows: int, columns: int) -> None:
    """A sheet for each vendor, with five lines of the catalog. Every other row is formulas."""
    vendors = [vendor.name for vendor in load_catalog().sellers.values() if vendor.calendar]
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        look = book.add_format({"num_format": "#,##0.0"})
        for index in range(sheets):
            sheet = book.add_worksheet(f"Model {index + 1}")
            sheet.write(0, 0, f"{vendors[index % len(vendors)]}, invented (US$ in millions)")
            sheet.write_row(1, 1, [f"Q{at % 4 + 1} FY{2006 + at // 4}" for at in range(columns - 1)])
            for row in range(2, rows):
                sheet.write(
                    row,
                    0,
                    LINES_OF_OURS[row - 2] if row - 2 < len(LINES_OF_OURS) else f"Driver {index}-{row}",
                )
                for at in range(1, columns):
                    value = 1000 + 7.13 * at + 9000 / row
                    if row % 2:
                        sheet.write_formula(row, at, f"=B{row}*1.01", look, value)
                    else:
                        sheet.write_number(row, at, value, look)


def by_openpyxl(path: Path) -> float:
    start = time.process_time()
    for sheet in load_workbook(path, read_only=True, data_only=True):
        for _ in sheet.iter_rows(values_only=True):
            pass
    return time.process_time() - start


def by_fabricscope(path: Path) -> tuple[float, int, float]:
    home = Home.open(path.parent / "home")
    start = time.process_time()
    intake = ingest(home, [path], Options(estimates="mine"), dry_run=True)
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return seconds, len(intake.receipt.offered), peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("sheets", 20), ("rows", 500), ("columns", 100)):
        parser.add_argument(f"--{name}", type=int, default=default)
    size = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn")) as child:
        path = Path(folder) / "model.xlsx"
        write_model(path, size.sheets, size.rows, size.columns)
        theirs = by_openpyxl(path)
        ours, records, peak = child.submit(by_fabricscope, path).result()
    print(f"openpyxl: {theirs:.1f} s of processor time")
    print(f"Fabricscope: {ours:.1f} s, {ours / theirs:.2f} times that; {records:,} records; {peak:,.0f} MB")
    sys.exit(ours > MOST_TIMES * theirs or peak > MOST_MEGABYTES)


if __name__ == "__main__":
    main()
