"""A form's answers as a record, by the same reader as a file's row, and what a form offers."""

from pipelines.ingest.files import Options, table_context
from pipelines.readers.tables.cells import tidy
from pipelines.readers.tables.findings import Candidate, RefusedError
from pipelines.readers.tables.rows import Row, RowReader
from warehouse.records.entered import Record
from warehouse.records.fiscal import FiscalCalendar
from warehouse.records.periods import Span
from warehouse.stores.inputs import Inputs

_QUARTERS_BACK, _QUARTERS_AHEAD = 20, 20


def read_form(inputs: Inputs, model: type[Record], answers: dict[str, str]) -> Candidate:
    """Raises `RefusedError` with every problem."""
    reader = RowReader(table_context(inputs, Options()))
    reader.notation.is_complete = True
    cells = {name: tidy(answer) for name, answer in answers.items() if tidy(answer)}
    result = reader.read(Row(model, cells))
    if not isinstance(result, Candidate):
        raise RefusedError(result)
    return result


def period_choices(inputs: Inputs, calendar: FiscalCalendar) -> tuple[dict[str, str], str]:
    """A vendor's fiscal periods with their words, newest first, and the last quarter that has ended."""
    ended = calendar.quarter_ending(inputs.today)
    ended -= calendar.expected_end(ended) > inputs.today
    words = {}
    for quarter in range(ended + _QUARTERS_AHEAD, ended - _QUARTERS_BACK, -1):
        end, span = f"to {calendar.expected_end(quarter):%b %Y}", Span.single(quarter)
        if quarter % 4 == 3:
            year = Span(quarter - 3, quarter).fiscal_label
            words[year] = f"{year}, the whole year {end}"
        words[span.fiscal_label] = (
            f"{span.fiscal_label}, {end} (calendar {span.shifted(calendar.to_calendar(0)).label()})"
        )
    return words, Span.single(ended).fiscal_label
