from datetime import UTC, date, datetime
from functools import partial

import streamlit as st

from dashboard import access, data, ui
from dashboard.this_week.documents import offer_document
from dashboard.this_week.since import pick_since
from dashboard.ui.downloads import export_buttons
from pipelines.brief import file_stem, keep_brief
from pipelines.brief.compose import compose
from pipelines.brief.document import Document
from pipelines.brief.render import to_html


@data.per_build
def composed(since: date | None) -> tuple[Document, datetime, str]:
    began = datetime.now(UTC)
    document = compose(data.home(), since)
    return document, began, to_html(document, embedded=True)


ui.header("Brief", f"The view on {data.today()}, in two pages that you can send.")
since = pick_since()
document, began, body = composed(since)
home, is_kept = data.home(), access.refusal() is None and not data.as_of()
# A brief that is downloaded may be sent, so it counts as written. One that is only read does not.
keep = partial(keep_brief, home, document, began, since) if is_kept else None
offer_document("Brief", document, file_stem(document.day, since), keep)
st.html(body)
export_buttons()
