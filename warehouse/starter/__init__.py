"""The data that ships with the product, so that the first run is useful with no crawl."""

import csv
from datetime import datetime
from functools import cache
from pathlib import Path

from warehouse.records.entered import TABLE_KINDS, Record
from warehouse.records.extracted import FiledFact, Top500Count
from warehouse.records.provenance import Sourced

FOLDER = Path(__file__).parent
RECORDED_AT = datetime(2026, 12, 25).astimezone()


def starter_path(model: type[Record]) -> Path:
    return FOLDER / f"{model.kind}s.csv"


@cache
def starter_rows() -> tuple[Sourced[Record], ...]:
    rows: list[Sourced[Record]] = []
    models: list[type[Record]] = [*TABLE_KINDS.values(), FiledFact, Top500Count]
    for model in models:
        with starter_path(model).open(encoding="utf-8", newline="") as file:
            rows.extend(
                Sourced(model.from_cells(cells), "starter", RECORDED_AT) for cells in csv.DictReader(file)
            )
    return tuple(rows)
