"""Options that several commands take: a quarter, and a vendor."""

from collections.abc import Sequence
from typing import Annotated

import typer

from warehouse.errors import InputError
from warehouse.home.folder import Home
from warehouse.records.periods import quarter_index

QuarterOption = Annotated[
    str | None,
    typer.Option(help="A calendar quarter, as 2026Q2. Default: the latest that most sellers have reported."),
]
NO_ESTIMATES = "There are no estimates yet. Add figures with `fabricscope refresh` or `fabricscope ingest`."


def vendor_slug(home: Home, vendor: str) -> str:
    from pipelines.readers.tables.names import resolve_vendor
    from warehouse.catalog import load_catalog

    return resolve_vendor(load_catalog(home), vendor)


def parse_quarter(asked: str) -> str:
    label = asked.strip().upper()
    try:
        quarter_index(label)
    except ValueError as error:
        raise InputError(f"{error}.") from error
    return label


def choose_quarter(asked: str | None, known: Sequence[str], default: str | None) -> str:
    label = default if asked is None else parse_quarter(asked)
    if label is None or not known:
        raise InputError(NO_ESTIMATES)
    if label not in known:
        raise InputError(f"There is no estimate for {label}. There are some for: {', '.join(known)}.")
    return label
