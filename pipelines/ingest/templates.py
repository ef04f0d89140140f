"""A workbook to fill in, for one kind of record: its columns, drop-downs, an example and a guide."""

import io
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

from pipelines.ingest.columns import cell_text, column_guide, example, offered_values
from pipelines.readers.tables.headers import required_fields
from pipelines.readers.tables.names import Spellings
from pipelines.readers.tables.workbook import CHOICES_SHEET, GUIDE_SHEET
from warehouse.catalog import Catalog
from warehouse.errors import InputError
from warehouse.records.entered import Record
from warehouse.records.kinds import TABLE_KINDS

_ROWS_WITH_DROP_DOWNS = 2000
_WIDE_COLUMNS = ("source", "source_url", "note", "rationale", "summary")
_LONGEST_PROMPT = 255
_SHORT_NAMES = {"vendor_figure": ("vendor",), "market_figure": ("market",), "exchange_rate": ("fx",)}


def resolve_kind(text: str) -> type[Record]:
    kinds = Spellings("kind", {kind: (kind, f"{kind}s", *_SHORT_NAMES.get(kind, ())) for kind in TABLE_KINDS})
    try:
        return TABLE_KINDS[kinds.resolve(text)]
    except ValueError as error:
        raise InputError(f'"{text}": {error}') from error


def template(model: type[Record], catalog: Catalog) -> bytes:
    """The example is a starter row, so that one left in is a duplicate and adds nothing."""
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as workbook:
        sheet, guide, lists = (
            workbook.add_worksheet(name) for name in (f"{model.kind}s", GUIDE_SHEET, CHOICES_SHEET)
        )
        # Text cells keep a last zero, and stop Excel from making a date of 2026-05.
        as_text = workbook.add_format({"num_format": "@"})
        looks = {
            True: workbook.add_format({"bold": True, "font_color": "white", "bg_color": "#1F3A5F"}),
            False: workbook.add_format({"bg_color": "#E4E9F0"}),
        }
        row = example(model)
        for at, (name, field) in enumerate(model.model_fields.items()):
            cell = cell_text(getattr(row, name))
            sheet.set_column(
                at, at, 44 if name in _WIDE_COLUMNS else max(len(name), len(cell), 12) + 4, as_text
            )
            sheet.write_string(0, at, field.alias or name, looks[name in required_fields(model)])
            sheet.write_string(1, at, cell, as_text)
            _add_drop_down(sheet, lists, at, offered_values(model, name, catalog), column_guide(model, name))
        sheet.freeze_panes(1, 0)
        lists.hide()
        _write_guide(workbook, guide, model, looks[True])
    return output.getvalue()


def _add_drop_down(sheet: Any, lists: Any, at: int, values: list[str], guide: str) -> None:
    rule: dict[str, object] = {"validate": "any", "input_message": guide[:_LONGEST_PROMPT]}
    if values:
        lists.write_column(0, at, values)
        column = xl_col_to_name(at)
        # Only a warning, since a ticker or an alias is as good as the name on the list.
        rule |= {"validate": "list", "error_type": "warning"}
        rule["source"] = f"='{CHOICES_SHEET}'!${column}$1:${column}${len(values)}"
    sheet.data_validation(1, at, _ROWS_WITH_DROP_DOWNS, at, rule)


def _write_guide(workbook: Any, sheet: Any, model: type[Record], heading: Any) -> None:
    sheet.set_column(0, 1, 18)
    sheet.set_column(2, 2, 100, workbook.add_format({"text_wrap": True}))
    sheet.write(0, 0, "Type over the example on the first sheet, save, and run: fabricscope ingest FILE")
    sheet.write_row(2, 0, ("Column", "Needed", "What to write"), heading)
    for at, (name, field) in enumerate(model.model_fields.items(), start=3):
        needed = "yes" if name in required_fields(model) else ""
        sheet.write_row(at, 0, (field.alias or name, needed, column_guide(model, name)))
