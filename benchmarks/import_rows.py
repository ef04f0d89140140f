"""How long `fabricscope ingest` takes over a large CSV, and the build after it: whole processes, with memory.

    python benchmarks/import_rows.py [--rows 100000] [--shape distinct]

The rows are invented. Each size goes into a new home folder, is built, and goes in again as duplicates.
Exits 1 if a target is missed. Needs Linux or macOS, for the peak memory of a child process.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice, product
from pathlib import Path

from warehouse.catalog import load_catalog

MOST_SECONDS_PER_100K = 15
MOST_MEGABYTES_PER_100K = 1024
MOST_TIME_FOR_TEN_TIMES = 12
MOST_BUILD_FOR_IMPORT = 2
FIGURE_HEADER = ("Vendor", "Metric", "Period", "Value", "Unit", "Published on", "Source")
Rows = Iterator[tuple[object, ...]]


def figures(keys: int | None) -> Rows:
    """Vendor figures over so many different keys; None gives each row its own, as far as there are any."""
    catalog = load_catalog()
    vendors = [(vendor.name, f"{vendor.currency} millions") for vendor in catalog.vendors.values()]
    quarters = [f"Q{quarter} FY{year}" for year in range(2025, 1990, -1) for quarter in (1, 2, 3, 4)]
    places = islice(product(quarters, vendors, catalog.metrics), keys)
    yield FIGURE_HEADER
    for number, (quarter, (vendor, unit), metric) in enumerate(cycle(places)):
        value = f"{1000 + number % 9973 / 10:,.1f}"
        yield vendor, metric, quarter, value, unit, "2026-05-20", f"Invented example {number}"


def milestones() -> Rows:
    yield "date", "organisation", "product", "fabric", "stage", "port_speed_gbps", "source"
    for number in range(sys.maxsize):
        yield (
            f"2026-{number % 12 + 1:02d}",
            "Arista",
            f"Invented {number}",
            "Ethernet",
            "shipping",
            800,
            "Invented",
        )


SHAPES = {"distinct": lambda: figures(None), "contested": lambda: figures(1000), "milestones": milestones}


def run(home: Path, *arguments: str) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    command = [sys.executable, "-P", "-m", "pipelines", *arguments]
    log, start = home.with_suffix(".log"), time.perf_counter()
    with log.open("w") as output:
        child = subprocess.Popen(command, env={**os.environ, "FABRICSCOPE_HOME": str(home)}, stderr=output)
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(log.read_text())
    return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(shape: str, rows: int) -> list[tuple[float, float]]:
    with tempfile.TemporaryDirectory() as name:
        path, home = Path(name, "rows.csv"), Path(name, "home")
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(islice(SHAPES[shape](), rows + 1))
        ingest = "ingest", str(path)
        costs = [run(home, *arguments) for arguments in (ingest, ("build",), ingest)]
    print(f"| {shape} | {rows:,} |" + "".join(f" {time:.1f} s | {memory:.0f} MB |" for time, memory in costs))
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--shape", choices=SHAPES, action="append")
    arguments = parser.parse_args()
    size, missed = max(arguments.rows / 100_000, 1), []
    print(
        "| Shape | Rows | Import | Memory | Build | Memory | The same file again | Memory |\n"
        + "|---" * 8
        + "|"
    )
    for shape in arguments.shape or SHAPES:
        tenth = measure(shape, arguments.rows // 10)[0][0]
        (seconds, megabytes), (build, _), _ = measure(shape, arguments.rows)
        if build > MOST_BUILD_FOR_IMPORT * seconds:
            missed.append(f"{shape}: the build took {build / seconds:.1f} times as long as the import")
        if seconds > MOST_SECONDS_PER_100K * size or megabytes > MOST_MEGABYTES_PER_100K * size:
            missed.append(f"{shape}: {seconds:.1f} s and {megabytes:.0f} MB")
        if seconds > MOST_TIME_FOR_TEN_TIMES * tenth:
            missed.append(f"{shape}: ten times the rows took {seconds / tenth:.1f} times as long")
    if missed:
        sys.exit(f"Missed: {'; '.join(missed)}")


if __name__ == "__main__":
    main()
