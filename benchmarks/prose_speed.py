"""Reading a call of 60 KB, and one ten times as long, beside a bare start of Python and DuckDB.

python -m benchmarks.prose_speed CORPUS
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.speed import BARE, FABRICSCOPE, run
from pipelines.readers.documents.origin import Origin
from pipelines.readers.prose.reading import read_document
from warehouse.catalog import load_catalog
from warehouse.home.folder import Home

CALL, VENDOR, PERIOD = "prose/cisco_FY2020Q4_call.txt", "cisco", "FY2020Q4"
ROUNDS = 5


def whole_command(call: Path, home: Home) -> None:
    ingest = (FABRICSCOPE, "ingest", str(call), "--vendor", VENDOR, "--period", PERIOD, "--dry-run")
    run(home, FABRICSCOPE, "build")
    rounds = [(run(home, *BARE).seconds, run(home, *ingest).seconds) for _ in range(ROUNDS)]
    bare, taken = map(median, zip(*rounds, strict=True))
    size = call.stat().st_size / 1000
    print(
        f"`ingest --dry-run` of {size:.0f} KB: {taken:.2f} s, {taken / bare:.1f} bare starts (target under 5)"
    )


def reader_alone(content: bytes) -> None:
    catalog, origin = load_catalog(), Origin("call", vendor=VENDOR, period=PERIOD)
    calendars = {slug: vendor.calendar for slug, vendor in catalog.vendors.items() if vendor.calendar}

    def seconds(copies: int) -> float:
        start = time.process_time()
        read_document(content * copies, origin, catalog, calendars)
        return time.process_time() - start

    once, tenfold = (median(seconds(copies) for _ in range(ROUNDS)) for copies in (1, 10))
    print(f"The reader alone: {once:.2f} s. Ten times the text: {tenfold / once:.1f}× as long (target 10)")


if __name__ == "__main__":
    path = Path(sys.argv[1]) / CALL
    with tempfile.TemporaryDirectory() as scratch:
        whole_command(path, Home.open(Path(scratch)))
    reader_alone(path.read_bytes())
