"""A reviewer's corrections to what was read, taken as the cells of a form are."""

import re
from collections.abc import Mapping
from typing import cast

from pipelines.readers.tables.cells import tidy
from pipelines.readers.tables.findings import Candidate, RefusedError
from pipelines.readers.tables.rows import Row, RowReader, TableContext
from pipelines.readers.tables.wide.known import KnownFigures
from warehouse.errors import InputError
from warehouse.records.proposals import ProposedRecord
from warehouse.settle.vendors.calendars import vendor_calendars
from warehouse.stores.inputs import Inputs

_BARE_NUMBER = re.compile(r"[-+−(]?\d[\d.,' ]*\)?")


def cells_of(record: ProposedRecord) -> dict[str, str]:
    return {name: str(cell) for name, cell in record.model_dump(mode="json", exclude_none=True).items()}


def amended(
    inputs: Inputs, model: type[ProposedRecord], read: Mapping[str, str], edits: Mapping[str, str]
) -> ProposedRecord:
    """A bare number keeps the unit and hedge that were read; "$5.4B" or "about 20" brings its own."""
    if unknown := sorted(set(edits) - set(model.model_fields)):
        raise InputError(
            f"A {model.kind} has no column {unknown[0]!r}. It has: {', '.join(model.model_fields)}."
        )
    cells = {**read, "period_end": ""} if {"period", "vendor"} & set(edits) else dict(read)
    attempts = [cells]
    if "value" in edits and not _BARE_NUMBER.fullmatch(edits["value"].strip()):
        unhedged = cells | {"qualifier": "", "value_high": ""}
        attempts = [unhedged | {"unit": ""}, unhedged]
    # Prose is read in English, and shown for editing with a decimal point.
    reader = RowReader(
        TableContext(
            inputs.catalog, vendor_calendars(inputs), inputs.today, KnownFigures(inputs), decimal_mark="point"
        )
    )
    reader.notation.is_complete = True
    refusals = []
    for attempt in attempts:
        given = {name: tidy(cell) for name, cell in {**attempt, **edits}.items() if tidy(cell)}
        result = reader.read(Row(model, given))
        if isinstance(result, Candidate):
            # A form dates an undated row today, which would make an old document look like the newest.
            undated = {"published_on": None} if result.dated_today else {}
            return cast(ProposedRecord, result.record.model_copy(update=undated))
        refusals.append(RefusedError(result))
    raise InputError(f"That edit cannot be accepted: {'; '.join(refusals[0].lines)}")
