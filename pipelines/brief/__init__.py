"""The weekly brief: as Markdown, as one self-contained HTML file, and as a Word file."""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path

from pipelines.brief.compose import compose
from pipelines.brief.document import Document
from pipelines.brief.render import to_markdown
from pipelines.brief.saving import save_document, unwritten
from pipelines.brief.summary import summary
from pipelines.load.rebuild import update_warehouse
from warehouse.errors import DiskError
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


@dataclass(frozen=True)
class Draft:
    document: Document
    since: date | None
    began: datetime
    why_old: str | None
    """Set if the disk kept the warehouse from being brought up to date."""


def file_stem(day: date, since: date | None) -> str:
    """One name a day, so that a rerun replaces its own files and never last week's."""
    return f"brief-{day}" + (f"-since-{since}" if since else "")


def draft_brief(home: Home, since: date | None = None) -> Draft:
    """It writes no brief, so it works on a full disk."""
    began = datetime.now(UTC)
    why_old = update_warehouse(home)
    return Draft(compose(home, since, is_old=bool(why_old)), since, began, why_old)


def save_brief(home: Home, draft: Draft) -> Brief:
    """One from old figures is refused: it would replace an earlier day's, and use up news that it lacks."""
    if draft.why_old:
        raise DiskError(f"{draft.why_old} A brief of old figures is not saved.")
    document = draft.document
    markdown_path, html_path, _ = save_document(document, home.briefs / file_stem(document.day, draft.since))
    try:
        keep_brief(home, document, draft.began, draft.since)
    except OSError as error:
        raise unwritten([brief_log(home).path], error) from error
    return Brief(to_markdown(document), markdown_path, html_path, summary(document))


def write_brief(home: Home, since: date | None = None) -> Brief:
    return save_brief(home, draft_brief(home, since))


def keep_brief(home: Home, document: Document, began: datetime, since: date | None) -> None:
    """Last of all, so that a brief that was never written uses up no news."""
    figures = [Quoted.of(figure) for figure in document.figures]
    brief_log(home).append(KeptBrief(at=began, day=document.day, since=since, figures=figures))
