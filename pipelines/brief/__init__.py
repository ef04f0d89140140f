"""The weekly brief: as Markdown, as one self-contained HTML file, and as a Word file."""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path

from pipelines.brief.compose import compose
from pipelines.brief.document import Document
from pipelines.brief.render import to_html, to_markdown
from pipelines.brief.summary import summary
from pipelines.load.rebuild import ensure_warehouse
from warehouse.home.files import write_atomically
from warehouse.home.folder import Home
from warehouse.stores.brief_log import KeptBrief, Quoted, brief_log


@dataclass(frozen=True)
class Brief:
    markdown: str
    markdown_path: Path
    html_path: Path
    summary: str

    @property
    def docx_path(self) -> Path:
        return self.html_path.with_suffix(".docx")


def file_stem(day: date, since: date | None) -> str:
    """One name a day, so that a rerun replaces its own files and never last week's."""
    return f"brief-{day}" + (f"-since-{since}" if since else "")


def write_brief(home: Home, since: date | None = None) -> Brief:
    # Imported here, so that the page does not wait for it.
    from pipelines.brief.word import to_docx

    began = datetime.now(UTC)
    ensure_warehouse(home)
    document = compose(home, since)
    path = home.briefs / file_stem(document.day, since)
    brief = Brief(
        to_markdown(document), path.with_suffix(".md"), path.with_suffix(".html"), summary(document)
    )
    write_atomically(brief.docx_path, to_docx(document))
    write_atomically(brief.html_path, to_html(document).encode())
    write_atomically(brief.markdown_path, brief.markdown.encode())
    keep_brief(home, document, began, since)
    return brief


def keep_brief(home: Home, document: Document, began: datetime, since: date | None) -> None:
    """Last of all, so that a brief that was never written uses up no news."""
    figures = [Quoted.of(figure) for figure in document.figures]
    brief_log(home).append(KeptBrief(at=began, day=document.day, since=since, figures=figures))
