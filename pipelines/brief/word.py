"""A document as a Word file, in named styles, so that it can be edited or poured into a house template."""

import io
from datetime import datetime, time

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.oxml.parser import OxmlElement
from docx.shared import Emu, Inches, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph

from pipelines.brief.document import Block, BriefTable, Bullets, Chart, Document, Paragraph, Text, plain
from pipelines.brief.drawing import as_png, lay_out
from pipelines.brief.footnotes import Footnote, Footnotes, Mark
from pipelines.brief.markdown import address, one_line
from warehouse.figures.wording import web_link

_INK, _BLUE, _GREY = "1B1E23", "17406D", "5C626B"
_STYLES = {
    "Normal": (9.5, _INK, 0, 4),
    "Title": (17, _BLUE, 0, 6),
    "Thesis": (11, _INK, 0, 4),
    "Heading 1": (11, _BLUE, 8, 2),
    "List Bullet": (9.5, _INK, 0, 2),
    "Caption": (8.5, _INK, 3, 1),
    "Table Text": (8.5, _INK, 0.5, 0.5),
    "Aside": (7.5, _GREY, 1, 4),
    "Note": (7.5, _INK, 0, 3),
}
"""Each one's size, colour, and the space before and after it, in points."""
_MARGIN, _CHART_WIDTH, _TEXT_WIDTH = Inches(0.7), Inches(6.9), Inches(7.1)
_PADDING = 4
"""Of a table's column, in characters."""
_WIDEST_CELL = 26
"""A longer one wraps, or it would squeeze its neighbours until their words broke."""
_CHART_SIZE = 680, 112


def to_docx(document: Document) -> bytes:
    writer = _Writer(document)
    writer.line(document.title, "Title")
    if document.thesis:
        writer.prose(document.thesis, "Thesis")
    for section in document.sections:
        writer.line(section.title, "Heading 1")
        for block in section.blocks:
            writer.block(block)
    if document.closing:
        writer.line(document.closing, "Aside").paragraph_format.space_before = Pt(8)
    if footnotes := writer.notes.listed():
        writer.line("Notes", "Heading 1").paragraph_format.page_break_before = True
    for footnote in footnotes:
        writer.footnote(footnote)
    writer.file.save(buffer := io.BytesIO())
    return buffer.getvalue()


class _Writer:
    def __init__(self, document: Document) -> None:
        self.file, self.notes, self._bookmarks = docx.Document(), Footnotes(document), 0
        self._is_after_table = False
        about, page = self.file.core_properties, self.file.sections[0]
        about.title, about.author, about.comments = one_line(document.title)[:255], "Fabricscope", ""
        about.created = about.modified = datetime.combine(document.day, time())
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
        styles = self.file.styles
        for name, (size, colour, before, after) in _STYLES.items():
            if name not in styles:
                styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
            font, spacing = styles[name].font, styles[name].paragraph_format
            # A theme's font outranks a named one.
            styles[name].element.get_or_add_rPr().remove_all("w:rFonts")
            font.name, font.size, font.color.rgb = "Arial", Pt(size), RGBColor.from_string(colour)
            spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.03

    def line(self, text: str | Text, style: str) -> WordParagraph:
        self._write(line := self.file.add_paragraph(style=style), text)
        # A table has no space of its own to leave below it.
        if self._is_after_table and style != "Heading 1":
            line.paragraph_format.space_before = Pt(4)
        self._is_after_table = False
        return line

    def prose(self, block: Paragraph, style: str) -> None:
        line = self.line("", style)
        if block.lead:
            line.add_run(one_line(block.lead) + " " * bool(block.text), "Strong")
        self._write(line, block.text)

    def block(self, block: Block) -> None:
        match block:
            case Paragraph():
                self.prose(block, "Normal")
            case Bullets():
                for item in block.items:
                    self.prose(item, "List Bullet")
            case BriefTable():
                self._table(block)
            case Chart():
                self._chart(block)

    def _chart(self, chart: Chart) -> None:
        caption, holder = self.line(chart.title, "Caption"), self.line("", "Table Text")
        caption.paragraph_format.keep_with_next = holder.paragraph_format.keep_with_next = True
        holder.add_run().add_picture(io.BytesIO(as_png(lay_out(chart, *_CHART_SIZE))), _CHART_WIDTH)
        self.line(chart.footnote, "Aside")

    def _table(self, table: BriefTable) -> None:
        grid = self.file.add_table(0, len(table.headings), "Light Shading Accent 1")
        columns = zip(table.headings, *table.rows, strict=True)
        sizes = [min(max(len(plain(text)) for text in column), _WIDEST_CELL) + _PADDING for column in columns]
        for column, size in zip(grid.columns, sizes, strict=True):
            column.width = Emu(_TEXT_WIDTH * size // sum(sizes))
        for cells in (table.headings, *table.rows):
            for position, (cell, text) in enumerate(zip(grid.add_row().cells, cells, strict=True)):
                line = cell.paragraphs[0]
                line.style, line.paragraph_format.keep_with_next = "Table Text", cells is not table.rows[-1]
                if position >= table.first_number:
                    line.alignment = WD_ALIGN_PARAGRAPH.RIGHT
                self._write(line, text)
        self._is_after_table = True

    def footnote(self, footnote: Footnote) -> None:
        line = self.file.add_paragraph(style="Note")
        self._bookmark(line, f"note_{footnote.number}")
        self._link(line, f"{footnote.number}.", "w:anchor", f"mark_{footnote.number}")
        for note in footnote.notes:
            self._write(line, f" {note.text}")
            if note.figure_id:
                line.add_run(" ")
                self._web_link(line, "(trace)", self.notes.figure_address(note.figure_id))
        for position, source in enumerate(footnote.sources):
            line.add_run("; " if position else " Sources: " if footnote.sources[1:] else " Source: ")
            self._web_link(line, source.name, source.url)
            self._write(line, f", {source.published_on}" if source.published_on else "")
        line.add_run(footnote.ending)

    def _write(self, line: WordParagraph, text: str | Text) -> None:
        for piece in self.notes.pieces(text):
            if isinstance(piece, Mark):
                if piece.is_first:
                    self._bookmark(line, f"mark_{piece.number}")
                self._link(line, str(piece.number), "w:anchor", f"note_{piece.number}", is_raised=True)
            else:
                line.add_run(piece)

    def _web_link(self, line: WordParagraph, text: str, url: str | None) -> None:
        if url := web_link(url):
            relation = line.part.relate_to(address(url), RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
            self._link(line, text, "r:id", relation)
        else:
            self._write(line, text)

    def _link(self, line: WordParagraph, text: str, kind: str, target: str, is_raised: bool = False) -> None:
        """python-docx reads links and bookmarks, but has no call that writes one."""
        run, link = line.add_run(one_line(text)), OxmlElement("w:hyperlink", {qn(kind): target})
        run.font.color.rgb, run.font.superscript = RGBColor.from_string(_BLUE), is_raised or None
        line._p.append(link)
        link.append(run.element)

    def _bookmark(self, line: WordParagraph, name: str) -> None:
        self._bookmarks += 1
        number = {qn("w:id"): str(self._bookmarks)}
        line._p.append(OxmlElement("w:bookmarkStart", number | {qn("w:name"): name}))
        line._p.append(OxmlElement("w:bookmarkEnd", number))
