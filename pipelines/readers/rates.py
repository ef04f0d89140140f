"""A central bank's daily exchange rates to each whole quarter's mean."""

import csv
import io
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import date
from decimal import Context
from math import isfinite
from statistics import fmean

from pipelines.readers.encoding import decode
from pipelines.readers.errors import UnreadableError
from warehouse.catalog.sources import Source
from warehouse.records.entered import ExchangeRate
from warehouse.records.grouping import grouped
from warehouse.records.periods import quarter_end, quarter_label, quarter_of

_USD = "USD"
_NO_RATE = ("", ".", "N/A", "ND")
# A quarter has some 63 working days.
_FEWEST_DAYS = 55
_FOUR_DIGITS = Context(prec=4)
_LARGEST_BYTES = 64_000_000


def read_rates(
    content: bytes, source: Source, url: str, currencies: Collection[str], since: date
) -> list[ExchangeRate]:
    """The file is a CSV, or a zip of one, with the date first and a column for each currency."""
    daily: dict[str, dict[date, float]] = defaultdict(dict)
    for day, rates in _days(content, source, {*currencies, _USD}, since):
        if dollars := rates.pop(_USD, None):
            for currency in rates.keys() & currencies:
                daily[currency][day] = rates[currency] / dollars
    return [
        ExchangeRate(
            currency=currency,
            quarter=quarter_label(quarter),
            per_usd=_FOUR_DIGITS.create_decimal(fmean(series[day] for day in days)),
            source=f"{source.name}, mean of {len(days)} daily rates, {min(days)} to {max(days)}, from {url}",
        )
        for currency, series in sorted(daily.items())
        for quarter, days in sorted(grouped(series, quarter_of).items())
        if len(days) >= _FEWEST_DAYS and max(series) >= quarter_end(quarter)
    ]


def _days(
    content: bytes, source: Source, wanted: set[str], since: date
) -> Iterator[tuple[date, dict[str, float]]]:
    """Units of each wanted currency to one of the source's base."""
    rows = csv.reader(decode(_unzipped(content))[0].splitlines())
    try:
        header = [source.columns.get(name.strip(), name.strip()) for name in next(rows, [])]
        needed = {_USD, *source.columns.values()} - {source.base_currency}
        if missing := needed - set(header):
            raise UnreadableError(f"it has no column for {', '.join(sorted(missing))}")
        for row in filter(None, rows):
            if (day := date.fromisoformat(row[0])) >= since:
                cells = {name: cell.strip() for name, cell in zip(header, row, strict=True) if name in wanted}
                rates = {name: _rate(cell) for name, cell in cells.items() if cell not in _NO_RATE}
                yield day, rates | {source.base_currency: 1.0}
    except UnreadableError:
        raise
    except (ValueError, csv.Error) as error:
        raise UnreadableError(f"line {rows.line_num} is not a date and its rates: {error}") from error


def _rate(cell: str) -> float:
    if not (isfinite(rate := float(cell)) and rate > 0):
        raise ValueError(f"{cell[:20]} is no rate")
    return rate


def _unzipped(content: bytes) -> bytes:
    if not content.startswith(b"PK"):
        return content
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as package:
            files = package.infolist()
            if len(files) != 1 or files[0].file_size > _LARGEST_BYTES:
                raise UnreadableError("it is not a zip of one table of rates")
            return package.read(files[0])
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise UnreadableError(f"the zip cannot be opened: {error}") from error
