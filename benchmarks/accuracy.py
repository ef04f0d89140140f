"""Precision and recall on real calls and releases. docs/reading.md gives the method.

python -m benchmarks.accuracy CORPUS [--misses] [--nothing-known]
"""

import argparse
import csv
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from pipelines.readers.documents.origin import Origin
from pipelines.readers.prose.proposing import ProseReading
from pipelines.readers.prose.reading import read_document
from warehouse.catalog import load_catalog
from warehouse.records.entered import VendorFigure
from warehouse.records.fields import money_unit, name_key
from warehouse.records.grouping import grouped
from warehouse.settle.vendors.calendars import vendor_calendars
from warehouse.settle.vendors.sizes import KnownSizes
from warehouse.starter import starter_rows
from warehouse.stores.inputs import Inputs

Label = dict[str, str]
NEWER_THAN_THE_LABELS = {
    "capex",
    "data_center_networking_revenue",
    "enterprise_revenue",
    "network_switch_revenue",
    "scorpio_revenue",
}
_LABELLED = ("metric", "measure", "of", "period", "qualifier", "value", "value_high", "unit", "basis")
_RATES = {
    "precision": ("right", "proposed"),
    "recall": ("found", "required"),
    "key recall": ("key found", "key"),
    "key proposed or listed": ("key shown", "key"),
}


def _rows(path: Path) -> list[Label]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _fact(row: VendorFigure) -> tuple[object, ...]:
    """$1.2 billion is $1,200 million, and an actual is the same whether it is printed or spoken."""
    unit, scale = money_unit(row.unit) or (row.unit, 1)
    ends = (end * scale for end in (row.value, row.value_high) if end is not None)
    return row.vendor, row.metric, row.measure, row.of, row.period, row.basis == "guidance", unit, *ends


def outcomes(vendor: str, reading: ProseReading, labels: list[Label]) -> Iterator[tuple[str, str]]:
    """Each event that is counted, with words for it."""
    shared = {"vendor": vendor, "source": "label"}
    ids = {
        _fact(VendorFigure.from_cells(shared | {name: label[name] for name in _LABELLED})): label["id"]
        for label in labels
    }
    proposed = {
        _fact(item.record): item
        for item in reading.proposals
        if isinstance(item.record, VendorFigure) and item.record.metric not in NEWER_THAN_THE_LABELS
    }
    for fact, item in proposed.items():
        yield "proposed", item.summary
        yield "right" if fact in ids else "wrong", f"{item.summary}: {item.sentence}"
    found = {ids[fact] for fact in proposed if fact in ids}
    listed = [name_key(sentence) for sentence in {row.sentence for row in reading.unread}]
    yield from (("listed", sentence) for sentence in listed)
    for label_id, wordings in grouped(labels, lambda label: label["id"]).items():
        if wordings[0]["required"] == "true":
            quotes = [name_key(label["quote"]) for label in wordings if label["quote"]]
            is_listed = any(quote in sentence for quote in quotes for sentence in listed)
            events = ["required", "found" if label_id in found else "missed"]
            if wordings[0]["key"] == "true":
                events += ["key", *["key found"] * (label_id in found)]
                events += ["key shown"] * (label_id in found or is_listed)
            yield from ((event, " ".join(wordings[0][name] for name in _LABELLED)) for event in events)


def score(folder: Path, *, knows: bool = True, show_misses: bool = False) -> dict[str, Counter[str]]:
    """The counts for each kind of document. What is known is the starter data."""
    inputs = Inputs(load_catalog(), date.today(), starter_rows() if knows else ())
    calendars = vendor_calendars(inputs)
    known, labels = (
        KnownSizes(inputs, calendars),
        grouped(_rows(folder / "expected.csv"), lambda row: row["file"]),
    )
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for document in _rows(folder / "documents.csv"):
        name, vendor = document["file"], document["vendor"]
        origin = Origin(name, vendor=vendor, period=document["period"])
        reading = read_document((folder / name).read_bytes(), origin, inputs.catalog, calendars, known)
        counts[document["kind"]]["documents"] += 1
        for event, words in outcomes(vendor, reading, labels[name]):
            counts[document["kind"]][event] += 1
            if show_misses and event in ("wrong", "missed"):
                print(f"{name}, {event}: {words}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description="Precision and recall on real calls and releases.")
    parser.add_argument("corpus", type=Path, help="the folder that holds prose/")
    parser.add_argument("--misses", action="store_true", help="list each wrong and each missed figure")
    parser.add_argument("--nothing-known", action="store_true", help="leave out the starter data")
    arguments = parser.parse_args()
    folder = arguments.corpus / "prose"
    if not (folder / "expected.csv").is_file():
        sys.exit(f"{folder} has no expected.csv. The corpus of real files is not part of the project.")
    for kind, count in score(folder, knows=not arguments.nothing_known, show_misses=arguments.misses).items():
        print(f"{count['documents']} {kind}s, {count['listed'] / count['documents']:.1f} rows listed in each")
        for name, (part, whole) in _RATES.items():
            print(f"  {name}: {count[part]} of {count[whole]}, {count[part] / max(count[whole], 1):.1%}")


if __name__ == "__main__":
    main()
