from datetime import date

import streamlit as st

from dashboard import data, ui
from dashboard.this_week.since import changes_since, pick_since
from dashboard.ui.downloads import export_buttons
from pipelines.brief import file_stem
from pipelines.brief.compose import compose
from pipelines.brief.render import to_html, to_markdown


@data.per_build
def rendered(since: date | None) -> tuple[str, str, str]:
    document = compose(data.home().warehouse, changes_since(since))
    return to_html(document, embedded=True), to_html(document), to_markdown(document)


ui.header(
    "Brief", f"The view on {data.today()}, written from the warehouse, with a footnote on every figure."
)
since = pick_since()
body, html, markdown = rendered(since)
stem = file_stem(data.today(), since)
with st.container(horizontal=True):
    ui.download("Brief as HTML", html, f"{stem}.html")
    ui.download("Brief as Markdown", markdown, f"{stem}.md")
export_buttons()
st.html(body)
