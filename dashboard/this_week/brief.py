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
from pipelines.console import say
from warehouse.home.folder import Home


@data.per_build
def composed(since: date | None, *, is_old: bool) -> tuple[Document, datetime, str]:
    began = datetime.now(UTC)
    document = compose(data.home(), since, is_old=is_old)
    return document, began, to_html(document, embedded=True)


def keep_if_possible(home: Home, document: Document, began: datetime, since: date | None) -> None:
    """A full disk must not stop the download. This runs outside the page, so only the log can be told."""
    try:
        keep_brief(home, document, began, since)
    except OSError as error:
        say(f"Warning: a brief that was downloaded could not be logged, and does not count as told: {error}")


ui.header("Brief", f"The view on {data.today()}, in two pages that you can send.")
since = pick_since()
document, began, body = composed(since, is_old=data.is_old())
home, is_kept = data.home(), access.refusal() is None and not data.as_of() and not data.is_old()
# A brief that is downloaded may be sent, so it counts as written. One that is only read does not.
keep = partial(keep_if_possible, home, document, began, since) if is_kept else None
offer_document("Brief", document, file_stem(document.day, since), keep)
st.html(body)
export_buttons()
