"""The weekly brief, as Markdown and as one self-contained HTML file."""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path

from pipelines.brief.compose import compose
from pipelines.brief.render import to_html, to_markdown
from pipelines.brief.summary import summary
from pipelines.load.changes import read_changes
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


def file_stem(day: date, since: date | None) -> str:
    """One name a day, so that a rerun replaces its own files and never last week's."""
    return f"brief-{day}" + (f"-since-{since}" if since else "")


def write_brief(home: Home, since: date | None = None) -> Brief:
    began = datetime.now(UTC)
    document = compose(ensure_warehouse(home), read_changes(home, since))
    path = home.briefs / file_stem(document.day, since)
    brief = Brief(
        to_markdown(document), path.with_suffix(".md"), path.with_suffix(".html"), summary(document)
    )
    write_atomically(brief.html_path, to_html(document).encode())
    write_atomically(brief.markdown_path, brief.markdown.encode())
    figures = [Quoted.of(figure) for figure in document.figures]
    brief_log(home).append(KeptBrief(at=began, day=document.day, since=since, figures=figures))
    return brief
