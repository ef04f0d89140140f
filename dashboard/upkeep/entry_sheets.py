"""An uploaded sheet as it was read, and the user's say on its unit, its estimates and each of its lines."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from dashboard import data, ui
from dashboard.upkeep.entry_words import without_flags
from pipelines.ingest.choices import Choices, recall, shape_of
from pipelines.ingest.files import Options, Upload, sheets_as_read
from pipelines.readers.tables.findings import LineAsRead, TableAsRead
from pipelines.readers.tables.read import is_table
from pipelines.readers.tables.wide.table import SKIP
from warehouse.records.fields import SCALES

_SURVEY = "_sheet_survey"
_LINES_SHOWN, _TABLES_SHOWN = 300, 20


def with_choices(options: Options, choices: Choices) -> Options:
    return replace(
        options, unit=choices.unit, sheet=choices.sheet, estimates=choices.estimates, lines=choices.lines
    )


def ask_choices(files: Sequence[Upload], upload_id: str) -> Choices:
    """The controls start from what was chosen for the last file of this shape."""
    if not any(is_table(file.content, file.name) for file in files):
        return Choices()
    if st.session_state.get(_SURVEY, ("", []))[0] != upload_id:
        st.session_state[_SURVEY] = upload_id, sheets_as_read(data.inputs(), files, Options())
    sheets: list[TableAsRead] = st.session_state[_SURVEY][1]
    shape = shape_of(sheets)
    earlier = recall(data.home(), shape) or Choices()
    if earlier.file:
        ui.note(f"This has the shape of {earlier.file}, so your choices for that are filled in.")
    left, middle, right = st.columns(3)
    units = _units()
    names = list(dict.fromkeys(filter(None, (earlier.sheet, *(sheet.place.sheet for sheet in sheets)))))
    return Choices(
        file=", ".join(file.name for file in files),
        shape=shape,
        unit=left.selectbox(
            "Unit",
            list(units),
            _index(list(units), earlier.unit),
            units.__getitem__,
            key=f"unit_{upload_id}",
            persist_state="session",
            placeholder="As the file or the filings say",
        ),
        sheet=middle.selectbox(
            "Sheet",
            names,
            _index(names, earlier.sheet),
            key=f"sheet_{upload_id}",
            persist_state="session",
            placeholder="Every visible sheet",
            accept_new_options=True,
        ),
        estimates=right.text_input(
            "Keep estimates as",
            earlier.estimates or "",
            key=f"estimates_{upload_id}",
            persist_state="session",
            placeholder="mine, consensus…",
            help="The name of a set. Its earlier versions are kept, and it moves no reported figure.",
        ).strip()
        or None,
        lines=_ask_lines(sheets, earlier.lines, upload_id) if sheets else {},
    )


def _index(options: list[str], chosen: str | None) -> int | None:
    return options.index(chosen) if chosen in options else None


def _units() -> dict[str, str]:
    others = sorted({vendor.currency for vendor in data.inputs().catalog.vendors.values()} - {"USD"})
    units: dict[str, str] = {}
    for currency in ("USD", *others):
        units |= {
            f"{currency.lower()}_{scale}": f"{currency} {scale}s" for scale in SCALES if scale != "trillion"
        }
        units[currency.lower()] = f"Whole {currency}"
    return units


def _ask_lines(sheets: list[TableAsRead], earlier: dict[str, str], upload_id: str) -> dict[str, str]:
    is_one_sheet = len({sheet.place.sheet for sheet in sheets}) == 1
    names = {
        line.key: f"{line.label} (row {line.row}{'' if is_one_sheet else f' of {sheet.place.sheet}'})"
        for sheet in sheets
        for line in sheet.lines
    }
    metrics = {slug: metric.name for slug, metric in data.inputs().catalog.metrics.items()}
    earlier = {key: metric for key, metric in earlier.items() if key in names and metric in (SKIP, *metrics)}
    left, right = st.columns(2)
    skipped = left.multiselect(
        "Lines to skip",
        list(names),
        [key for key in earlier if earlier[key] == SKIP],
        names.__getitem__,
        key=f"skip_{upload_id}",
        persist_state="session",
        placeholder="None",
    )
    mapped = right.multiselect(
        "Lines to map to a metric",
        list(names),
        [key for key in earlier if earlier[key] != SKIP],
        names.__getitem__,
        key=f"map_{upload_id}",
        persist_state="session",
        placeholder="None",
    )
    chosen = {}
    for key in mapped:
        metric = right.selectbox(
            ui.plain(f"Read {names[key]} as"),
            list(metrics),
            _index(list(metrics), earlier.get(key)),
            metrics.__getitem__,
            key=f"metric_{upload_id}_{key}",
            persist_state="session",
            placeholder="Choose a metric",
        )
        if metric:
            chosen[key] = metric
    return chosen | dict.fromkeys(skipped, SKIP)


def show_sheets(sheets: Sequence[TableAsRead]) -> None:
    fullest = sorted(sheets, key=_lines_read, reverse=True)[:_TABLES_SHOWN]
    for sheet in fullest:
        title = f"{sheet.place} as it was read: {_lines_read(sheet)} of {len(sheet.lines):,} lines"
        with st.expander(ui.plain(title), expanded=sheet is fullest[0]):
            lines = sorted(sheet.lines, key=lambda line: not line.is_read)[:_LINES_SHOWN]
            ui.table([_cells(line, sheet.headings) for line in lines], right=sheet.headings)
            if len(sheet.lines) > len(lines):
                ui.note(f"And {len(sheet.lines) - len(lines):,} more lines.")
    if len(sheets) > len(fullest):
        ui.note(f"And {len(sheets) - len(fullest):,} more tables.")


def _lines_read(sheet: TableAsRead) -> int:
    return sum(line.is_read for line in sheet.lines)


def _cells(line: LineAsRead, headings: list[str]) -> dict[str, object]:
    cells = {"Row": str(line.row), "Line": line.label, "Read as": without_flags(line.outcome)}
    cells |= dict(zip(headings, line.cells, strict=True))
    return {name: cell if line.is_read else ui.small(cell) for name, cell in cells.items()}
