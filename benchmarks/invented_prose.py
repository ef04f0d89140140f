"""A guard against regressions: the readers on invented cases that they were made to fit.

python -m benchmarks.invented_prose [--misses] [FOLDER ...]
"""

import argparse
import csv
from collections import Counter
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

from pipelines.ingest.prose import recognise
from pipelines.readers.documents.origin import Origin
from warehouse.catalog import load_catalog
from warehouse.stores.inputs import Inputs

SETS = Path(__file__).parent / "prose"
Row = tuple[str, ...]
_STATED = ("period", "qualifier", "value", "value_high", "unit")
_MARKET = ("publisher", "market", "subject", "measure", *_STATED, "is_forecast")
_VENDOR = ("metric", "measure", "of", *_STATED, "basis")
_MILESTONE = ("organisation", "product", "fabric", "stage")


class Score(NamedTuple):
    expected: Counter[Row]
    proposed: Counter[Row]

    @property
    def right(self) -> int:
        return (self.expected & self.proposed).total()

    @property
    def precision(self) -> float:
        return 100 * self.right / max(self.proposed.total(), 1)

    @property
    def recall(self) -> float:
        return 100 * self.right / self.expected.total()


def _table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _row(case: str, cells: dict[str, object] | dict[str, str], columns: tuple[str, ...]) -> Row:
    def text(name: str) -> str:
        cell = cells.get(name)
        if cell is None or cell == "":
            return ""
        return f"{Decimal(str(cell)).normalize():f}" if name.startswith("value") else str(cell).lower()

    return (case, *map(text, columns))


def _feed(item: dict[str, str]) -> str:
    cells = {name: escape(cell) for name, cell in item.items()}
    return (
        "<rss version='2.0'><channel><title>{organisation} news</title><item><title>{title}</title>"
        "<description>{summary}</description><pubDate>{published_on}</pubDate></item></channel></rss>"
    ).format(**cells)


def score(folder: Path) -> dict[str, Score]:
    """Every case goes through `ingest`'s own reader, and is right only if every labelled column is."""
    inputs = Inputs(load_catalog(), date.today(), ())

    def proposed(case: str, text: str, columns: tuple[str, ...], **context: str) -> Iterator[Row]:
        origin = Origin(case, vendor=context.get("vendor"), period=context.get("period"))
        saved = recognise(text.encode(), origin, inputs)
        return (_row(case, found, columns) for found in (saved.found if saved else []))

    pages = sorted((folder / "releases").glob("*.html"))
    remarks, headlines = _table(folder / "remarks.csv"), _table(folder / "headlines.csv")
    return {
        "releases": Score(
            Counter(_row(row["file"], row, _MARKET) for row in _table(folder / "releases" / "expected.csv")),
            Counter(row for page in pages for row in proposed(page.name, page.read_text("utf-8"), _MARKET)),
        ),
        "remarks": Score(
            Counter(_row(row["id"], row, _VENDOR) for row in _table(folder / "remarks_expected.csv")),
            Counter(
                row
                for case in remarks
                for row in proposed(
                    case["id"], case["text"], _VENDOR, vendor=case["vendor"], period=case["period"]
                )
            ),
        ),
        "headlines": Score(
            Counter(
                _row(row["title"], row, _MILESTONE) for row in headlines if row["is_milestone"] == "true"
            ),
            Counter(row for item in headlines for row in proposed(item["title"], _feed(item), _MILESTONE)),
        ),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="The readers of prose on invented cases.")
    parser.add_argument("folders", nargs="*", type=Path, default=sorted(SETS.glob("*/")))
    parser.add_argument("--misses", action="store_true", help="list each wrong and each missed row")
    arguments = parser.parse_args()
    print(f"{'set':8}{'cases':11}{'expected':>9}{'proposed':>9}{'right':>7}{'precision':>11}{'recall':>8}")
    for folder in arguments.folders:
        for name, result in score(folder).items():
            counts = f"{result.expected.total():9}{result.proposed.total():9}{result.right:7}"
            print(f"{folder.name:8}{name:11}{counts}{result.precision:10.1f}%{result.recall:7.1f}%")
            misses = {"wrong": result.proposed - result.expected, "missed": result.expected - result.proposed}
            for verdict, rows in misses.items() if arguments.misses else ():
                for row in rows:
                    print(f"    {verdict}: {', '.join(row)}")


if __name__ == "__main__":
    main()
