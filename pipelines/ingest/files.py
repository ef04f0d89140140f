"""Files that a person hands over. Each is known by its content, and all are checked before any is stored."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

from pipelines.edits.effects import filed_effects
from pipelines.edits.entry import Receipt, plan_entry, store_entry
from pipelines.ingest import prose, sec
from pipelines.ingest.saved import SavedDocument
from pipelines.load.gather import gather
from pipelines.readers.documents.formats import is_written_text, sniff
from pipelines.readers.documents.origin import Origin
from pipelines.readers.errors import UnreadableError
from pipelines.readers.tables.cells import MOST_BYTES
from pipelines.readers.tables.dates import parse_day
from pipelines.readers.tables.findings import Place, Problem, TableAsRead, TableFindings
from pipelines.readers.tables.names import resolve_publisher, resolve_vendor
from pipelines.readers.tables.notation import DateOrder, DecimalMark, Notation
from pipelines.readers.tables.periods import fiscal_span, parse_period
from pipelines.readers.tables.rows import TableContext
from pipelines.readers.tables.units import NO_UNIT, Unit, find_unit
from pipelines.readers.tables.wide.known import KnownFigures
from pipelines.readers.tables.workbook import inspect_package, is_zip
from warehouse.errors import InputError
from warehouse.figures.wording import web_link
from warehouse.home.collector import collector_paused
from warehouse.home.folder import Home
from warehouse.records.fiscal import calendar_unknown
from warehouse.settle.describe import as_row
from warehouse.settle.vendors.calendars import vendor_calendars
from warehouse.stores.archive import Archive
from warehouse.stores.inputs import Inputs
from warehouse.stores.ledger import Ledger
from warehouse.stores.saved_filings import standing_documents


class Upload(NamedTuple):
    name: str
    content: bytes


@dataclass(frozen=True)
class Options:
    vendor: str | None = None
    period: str | None = None
    """As the user typed them. They fill in what a file does not say."""
    override: bool = False
    decimal_mark: DecimalMark | None = None
    date_order: DateOrder | None = None
    publisher: str | None = None
    url: str | None = None
    """Where a saved page or text came from."""
    is_prose: bool = False
    """Never read it as a table, whose rows would be entered with no review."""
    unit: str | None = None
    sheet: str | None = None
    estimates: str | None = None
    """The set in which to keep a table's estimates."""
    date: str | None = None
    """The day on which it was published, as the user typed it."""
    lines: Mapping[str, str] = field(default_factory=dict)
    """By a wide sheet's line, the metric that the user says it is; empty to skip it."""


@dataclass(frozen=True)
class Intake:
    receipt: Receipt
    tables: list[str]
    """The names of the files whose rows the receipt covers."""
    documents: list[SavedDocument]
    remarks: list[str]
    sheets: list[TableAsRead]
    held_already: list[SavedDocument] = field(default_factory=list)

    def found(self) -> list[dict[str, object]]:
        """Every record and proposal, duplicates included."""
        rows = [as_row(item.record) for item in self.receipt.offered]
        return rows + [row for document in self.documents for row in document.found]

    def summaries(self) -> list[str]:
        lines = [f"{', '.join(self.tables)}: {self.receipt.summary}."] if self.tables else []
        for document in self.documents:
            again = " It is in the archive already." if document in self.held_already else ""
            lines.append(f"{document.name}: {document.summary}{again}")
        return lines


def ingest(
    home: Home,
    files: Sequence[Path | Upload],
    options: Options,
    *,
    dry_run: bool = False,
    who: str | None = None,
) -> Intake:
    """Raises `InputError`, with every problem of every file, if any of them cannot be taken in."""
    ledger, archive = Ledger(home), Archive(home)
    with collector_paused(), nullcontext() if dry_run else ledger.lock:
        intake = plan_intake(gather(home), files, options)
        sourced = [document for document in intake.documents if _is_held(home, document)]
        if dry_run:
            return replace(intake, held_already=sourced)
        for document in intake.documents:
            if not _is_held(home, document):
                document.store(archive)
        receipt = store_entry(
            ledger, intake.receipt, file=", ".join(intake.tables), who=who, override=options.override
        )
    return replace(intake, receipt=receipt, held_already=sourced)


def _is_held(home: Home, document: SavedDocument) -> bool:
    archive = Archive(home)
    return document.is_in(archive, standing_documents(archive.documents(), Ledger(home).entries()))


def plan_intake(inputs: Inputs, files: Sequence[Path | Upload], options: Options) -> Intake:
    """What taking these files in would do."""
    context, findings = table_context(inputs, options), TableFindings()
    options = _with_origin_checked(options, inputs, len(files))
    tables, documents = [], []
    for file in files:
        # A name that is not valid Unicode could not be written to the ledger.
        name = file.name.encode(errors="replace").decode() or str(file)
        try:
            content = _content(file)
            if document := _document(content, name, inputs, context, options):
                documents.append(document)
            else:
                from pipelines.readers.tables.read import read_tables

                tables.append(name)
                findings.extend(read_tables(content, name, context))
        except InputError as error:
            findings.problems.append(
                Problem(Place() if str(error).startswith(name) else Place(name), str(error))
            )
    receipt = plan_entry(inputs, findings.candidates, override=options.override, problems=findings.problems)
    receipt.effects.extend(filed_effects(inputs, [fact for document in documents for fact in document.facts]))
    return Intake(receipt, tables, documents, findings.remarks, findings.sheets)


def sheets_as_read(inputs: Inputs, files: Sequence[Upload], options: Options) -> list[TableAsRead]:
    """The wide tables in these files, even where a question keeps them from being taken in."""
    from pipelines.readers.tables.read import is_table, read_tables

    context = table_context(inputs, options)
    tables = (file for file in files if is_table(file.content, file.name))
    return [sheet for file in tables for sheet in read_tables(file.content, file.name, context).sheets]


def table_context(inputs: Inputs, options: Options) -> TableContext:
    vendor = resolve_vendor(inputs.catalog, options.vendor) if options.vendor else None
    context = TableContext(
        inputs.catalog,
        vendor_calendars(inputs),
        inputs.today,
        KnownFigures(inputs),
        vendor,
        None,
        options.decimal_mark,
        options.date_order,
        unit=_money_unit(options.unit),
        sheet=options.sheet,
        publisher=resolve_publisher(inputs.catalog, options.publisher) if options.publisher else None,
        override=options.override,
        lines=options.lines,
        estimate_set=(options.estimates or "").strip() or None,
        made_on=_day(options, inputs),
    )
    try:
        return replace(context, period=_period_label(context, options.period)) if options.period else context
    except ValueError as error:
        raise InputError(f'--period "{options.period}": {error}') from error


def _money_unit(text: str | None) -> Unit:
    unit = find_unit(text or "")
    if unit is None or (text and (unit == NO_UNIT or unit.is_rate)):
        raise InputError(
            f'The unit "{text}" is not one of money. Write it as usd_million, $B or "NT$ thousands".'
        )
    return unit


def _with_origin_checked(options: Options, inputs: Inputs, files: int) -> Options:
    if options.url and (files > 1 or not web_link(options.url)):
        raise InputError(
            f'The link "{options.url}" must start with http:// or https://, and be for one file.'
        )
    if not options.publisher:
        return options
    if options.vendor:
        raise InputError("Words are either a vendor's or a research firm's: give --vendor or --publisher.")
    return replace(options, publisher=resolve_publisher(inputs.catalog, options.publisher))


def _day(options: Options, inputs: Inputs) -> date | None:
    if not options.date:
        return None
    notation = Notation(options.decimal_mark, options.date_order)
    notation.is_complete = True
    try:
        day = parse_day(options.date, notation)
    except ValueError as error:
        raise InputError(f'--date "{options.date}": {error}') from error
    if day > inputs.today:
        raise InputError(f'--date "{options.date}": that day has not come yet')
    return day


def _period_label(context: TableContext, text: str) -> str:
    period = parse_period(text)
    if context.vendor is None:
        # A row or a text may still name a vendor, for which FY and CY matter.
        return period.span.label(period.year_kind or "")
    name = context.catalog.label(context.vendor)
    if context.vendor not in context.calendars:
        raise ValueError(calendar_unknown(name))
    return fiscal_span(period, context.calendars[context.vendor], name).fiscal_label


def _content(file: Path | Upload) -> bytes:
    if isinstance(file, Upload):
        content = file.content
    else:
        try:
            with file.open("rb") as opened:
                content = opened.read(MOST_BYTES + 1)
        except OSError as error:
            raise UnreadableError(f"{file} cannot be read: {error.strerror}") from error
    if len(content) > MOST_BYTES:
        raise UnreadableError(
            f"it is larger than {MOST_BYTES >> 20} MB, which is the limit. Split it into smaller files"
        )
    return content


def _document(
    content: bytes, name: str, inputs: Inputs, context: TableContext, options: Options
) -> SavedDocument | None:
    """None for a table, and for what nothing can read: the table reader says why."""
    if is_zip(content):
        inspect_package(content)
    elif document := sec.recognise(content, name, inputs.catalog):
        return document
    if not (options.is_prose or sniff(content) or is_written_text(content, name)):
        # The table readers are slow to import, and a document needs none of them.
        from pipelines.readers.tables.read import is_table

        if is_table(content, name):
            return None
    origin = Origin(name, options.url, False, context.vendor, options.publisher, period=context.period)
    day = context.made_on.isoformat() if context.made_on else None
    document = prose.recognise(content, origin._replace(published_on=day), inputs)
    if options.is_prose and document is None:
        raise UnreadableError("it is data, not prose. Upload it as a file instead")
    return document
