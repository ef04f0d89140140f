from datetime import date
from typing import NamedTuple

import streamlit as st

from dashboard import data, ui
from dashboard.this_week.since import changes_since, pick_since
from dashboard.ui.downloads import export_buttons
from pipelines.brief import file_stem
from pipelines.brief.compose import compose
from pipelines.brief.render import to_html, to_markdown


class RenderedBrief(NamedTuple):
    body: str
    html: str
    markdown: str


@data.per_build
def rendered(since: date | None) -> RenderedBrief:
    document = compose(data.home().warehouse, changes_since(since))
    return RenderedBrief(to_html(document, embedded=True), to_html(document), to_markdown(document))


ui.header(
    "Brief", f"The view on {data.today()}, written from the warehouse, with a footnote on every figure."
)
since = pick_since()
brief, stem = rendered(since), file_stem(data.today(), since)
with st.container(horizontal=True):
    for label, content, name, kind in (
        ("Brief as HTML", brief.html, f"{stem}.html", "text/html"),
        ("Brief as Markdown", brief.markdown, f"{stem}.md", "text/markdown"),
    ):
        st.download_button(label, content, name, kind, on_click="ignore", icon=":material/download:")
export_buttons()
st.html(brief.body)
