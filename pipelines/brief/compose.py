"""The brief's sections, in order, written from one warehouse and held to its length."""

from datetime import date

from pipelines.brief.document import Document
from pipelines.brief.reader import BriefReader
from pipelines.brief.sections.changed import no_news, what_changed
from pipelines.brief.sections.deferred import billed_not_counted
from pipelines.brief.sections.outlook import outlook
from pipelines.brief.sections.paid import who_is_paid
from pipelines.brief.sections.speed import speed_upgrade
from pipelines.brief.sections.thesis import thesis
from pipelines.brief.sections.view import what_would_change_it
from pipelines.load.changes import read_changes, read_stories
from warehouse.database.query import connect
from warehouse.figures.wording import listed
from warehouse.home.folder import Home
from warehouse.home.settings import load_settings
from warehouse.money.headline import read_answer

MOST_WORDS = 700
_LENGTHS = (4, 3), (3, 3), (2, 3), (1, 3), (1, 2), (1, 1)
"""How many stories and watch rules to tell, tried in turn."""
_HEALTH = """
SELECT
    (SELECT count(*) FROM checks WHERE NOT passed) AS failed,
    (SELECT count(*) FROM source_health WHERE needs_attention) AS ailing,
    (SELECT count(*) FROM reports_due WHERE state = 'overdue' AND kind <> 'promise') AS overdue
"""


def compose(home: Home, since: date | None = None, *, is_old: bool = False) -> Document:
    """The least of its news is left out until it fits. It writes nothing.

    News is worked out from today's inputs, so a warehouse that `is_old` may lack its figures, and gets none.
    """
    changes = None if is_old else read_changes(home, since)
    stories = read_stories(home, since, changes) if changes else []
    dashboard = load_settings(home).dashboard_url
    with connect(home.warehouse) as connection:
        reader = BriefReader(connection)
        day = reader.today
        quarter = reader.first("FROM paid_quarters WHERE is_default AND mid_usd > 0")
        answer = read_answer(reader.rows, quarter) if quarter else None
        standing = [who_is_paid(reader, answer)]
        standing += [write(reader) for write in (billed_not_counted, speed_upgrade, outlook)]
        always = len(reader.cited)
        for most_stories, most_rules in _LENGTHS:
            del reader.cited[always:]
            news = what_changed(reader, changes, stories, most_stories) if changes else no_news(reader)
            document = Document(
                f"Fabricscope brief, {day}",
                day,
                thesis(reader, answer, news.headline),
                [news.section, *standing, what_would_change_it(reader, most_rules)],
                _housekeeping(reader),
                tuple(dict.fromkeys(reader.cited)),
                dashboard,
                home.as_of,
            )
            if document.word_count <= MOST_WORDS:
                break
    return document


def _housekeeping(reader: BriefReader) -> str:
    [health] = reader.rows(_HEALTH)
    faults = {
        "failed": ("data check fails", "data checks fail"),
        "ailing": ("source needs attention", "sources need attention"),
        "overdue": ("report is missing", "reports are missing"),
    }
    parts = [
        "Quarters are calendar unless marked FY",
        "splits by fabric and seller are our estimates",
        "the notes mark unverified evidence"
        * any(figure.evidence == "unverified" for figure in reader.cited),
        listed([f"{count} {faults[key][count > 1]}" for key, count in health.items() if count]),
    ]
    return "; ".join(filter(None, parts)) + "."
