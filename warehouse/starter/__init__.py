"""The data that ships with the product, so that the first run is useful with no crawl."""

import csv
from datetime import datetime
from functools import cache
from importlib.resources.abc import Traversable
from io import StringIO
from pathlib import Path

from warehouse.home.cache import Cache
from warehouse.records.entered import Record
from warehouse.records.extracted import FiledFact, Top500Count
from warehouse.records.kinds import TABLE_KINDS
from warehouse.records.provenance import Sourced

FOLDER = Path(__file__).parent
RECORDED_AT = datetime(2026, 12, 25).astimezone()
MODELS: tuple[type[Record], ...] = (*TABLE_KINDS.values(), FiledFact, Top500Count)


def starter_path(model: type[Record]) -> Path:
    return FOLDER / f"{model.kind}s.csv"


def rows_in(path: Traversable, model: type[Record]) -> list[Sourced[Record]]:
    reader = csv.DictReader(StringIO(path.read_bytes().decode(), newline=""))
    return [Sourced(model.from_cells(cells), "starter", RECORDED_AT) for cells in reader]


def reused_starter_rows(results: Cache) -> tuple[Sourced[Record], ...]:
    """In a new process this takes a quarter of the time of `starter_rows`."""
    return results.reuse(_rows, key=(str(FOLDER), sorted(FOLDER.glob("*.csv"))))


def _rows() -> tuple[Sourced[Record], ...]:
    return starter_rows()


@cache
def starter_rows() -> tuple[Sourced[Record], ...]:
    return tuple(row for model in MODELS for row in rows_in(starter_path(model), model))
