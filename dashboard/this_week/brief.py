from collections.abc import Callable
from datetime import UTC, date, datetime

import streamlit as st

from dashboard import access, data, ui
from dashboard.this_week.since import pick_since
from dashboard.ui.downloads import export_buttons
from pipelines.brief import file_stem, keep_brief
from pipelines.brief.compose import compose
from pipelines.brief.document import Document
from pipelines.brief.render import to_html, to_markdown


@data.per_build
def composed(since: date | None) -> tuple[Document, datetime, str]:
    began = datetime.now(UTC)
    document = compose(data.home(), since)
    return document, began, to_html(document, embedded=True)


def as_docx(document: Document) -> bytes:
    # Imported on the click, so that the page does not wait for it.
    from pipelines.brief.word import to_docx

    return to_docx(document)


def offer(label: str, ending: str, render: Callable[[Document], bytes]) -> None:
    """A brief that is downloaded may be sent, so it counts as written. One that is only read does not."""

    def content() -> bytes:
        rendered = render(document)
        if is_kept:
            keep_brief(home, document, began, since)
        return rendered

    ui.download(label, content, f"{file_stem(document.day, since)}.{ending}")


ui.header("Brief", f"The view on {data.today()}, in two pages that you can send.")
since = pick_since()
document, began, body = composed(since)
home, is_kept = data.home(), access.refusal() is None and not data.as_of()
with st.container(horizontal=True):
    offer("Brief as Word", "docx", as_docx)
    offer("Brief as HTML", "html", lambda brief: to_html(brief).encode())
    offer("Brief as Markdown", "md", lambda brief: to_markdown(brief).encode())
st.html(body)
export_buttons()
