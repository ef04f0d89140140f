"""Whole commands beside a bare start of Python and DuckDB, and the build at ten times the vendors.

python -m benchmarks.speed CORPUS [--no-scale]
"""

import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

from tests.filings import archive_corpus
from tests.support import stated
from warehouse.home.folder import Home
from warehouse.stores.archive import Archive
from warehouse.stores.ledger import Ledger

FABRICSCOPE = str(Path(sys.executable).with_name("fabricscope"))
BARE = [sys.executable, "-c", "import duckdb; duckdb.connect().execute('select 1').fetchall()"]
NVIDIA_FILINGS = "web/www.sec.gov/Archives/edgar/data/1045810"
NVIDIA_FACTS = "web/data.sec.gov/api/xbrl/companyfacts/CIK0001045810.json"
ROUNDS = 7
FILINGS_EACH = 20


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(home: Home, *command: str) -> Cost:
    start = time.perf_counter()
    environment = {**os.environ, "FABRICSCOPE_HOME": str(home.root)}
    # An installed package has its bytecode; without it every start compiles the sources again.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    child = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def commands(corpus: Path, home: Home) -> None:
    archive_corpus(home, corpus)
    print(f"First build, the whole corpus unread: {run(home, FABRICSCOPE, 'build').seconds:.1f} s")
    times: dict[str, list[float]] = {"bare": [], "rebuild": [], "sql": [], "help": []}
    for growth in range(10, 10 + ROUNDS):
        # An entry for NVIDIA, whose bounds are the dearest to solve again.
        row = stated("nvidia", "networking_revenue", "FY2027Q4", growth, "percent", measure="growth_qoq")
        Ledger(home).add([row], file=None)
        times["bare"].append(run(home, *BARE).seconds)
        times["rebuild"].append(run(home, FABRICSCOPE, "build").seconds)
        times["sql"].append(run(home, FABRICSCOPE, "sql", "select 1").seconds)
        times["help"].append(run(home, FABRICSCOPE, "--help").seconds)
    bare = median(times["bare"])
    print(f"Bare start: {bare:.2f} s")
    for name, target in (("rebuild", 6), ("sql", 3), ("help", 2)):
        taken = median(times[name])
        print(f"{name}: {taken:.2f} s, {taken / bare:.1f}× (target at most {target})")


def clone_vendors(corpus: Path, home: Home, count: int) -> None:
    """Invented vendors, each with NVIDIA's company facts and reports. Each one's files are parsed anew."""
    archive = Archive(home)
    reports = [
        path for path in sorted(corpus.glob(f"{NVIDIA_FILINGS}/*/nvda-*")) if path.stat().st_size > 10**6
    ]
    home.catalog.mkdir()
    for vendor in (f"clone{number}" for number in range(count)):
        entry = (
            f'[vendors.{vendor}]\nname = "{vendor}"\nmembers.networking_revenue = ["nvda:NetworkingMember"]\n'
        )
        (home.catalog / f"{vendor}.toml").write_text(entry)
        archive.store((corpus / NVIDIA_FACTS).read_bytes(), kind="company_facts", source="sec", vendor=vendor)
        for number, path in enumerate(islice(cycle(reports), FILINGS_EACH)):
            folder, url = path.parent.name, f"https://example.com/{vendor}/{number}"
            meta = {"accession": f"{folder[:10]}-{folder[10:12]}-{folder[12:]}"}
            archive.store(path.read_bytes(), kind="filing", source="sec", vendor=vendor, url=url, meta=meta)


def scale(corpus: Path, folder: Path) -> None:
    costs = {}
    for count in (16, 160):
        home = Home.open(folder / str(count))
        clone_vendors(corpus, home, count)
        costs[count] = run(home, FABRICSCOPE, "build"), run(home, FABRICSCOPE, "build")
    for name, small, large in zip(("First build", "Rebuild"), costs[16], costs[160], strict=True):
        print(
            f"{name}: 16 vendors {small.seconds:.1f} s, 160 vendors {large.seconds:.1f} s, "
            f"{large.seconds / small.seconds:.1f}× (target at most 12), "
            f"{large.megabytes:.0f} MB (target 1,500)"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        commands(Path(sys.argv[1]), Home.open(Path(scratch) / "corpus"))
        if "--no-scale" not in sys.argv:
            scale(Path(sys.argv[1]), Path(scratch))
