import io
import zipfile
from datetime import date

from spiders.top500 import editions
from tests.spiders.invented import SITE, crawl_source, page
from warehouse.stores.archive import Archive


def test_editions_come_each_june_and_november():
    assert editions("2024-11", date(2025, 10, 31)) == ["2025-06", "2024-11"]
    assert editions("2024-11", date(2025, 11, 1))[0] == "2025-11"


ENTRY = {"kind": "top500", "edition_url": SITE + "/{year}{month}.xlsx", "first_edition": "2024-06"}


def workbook(text=""):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as file:
        file.writestr("invented.xml", text)
    return content.getvalue()


def test_the_newest_edition_is_asked_for_again_and_its_revision_kept(home, web):
    web[f"{SITE}/202406.xlsx"], web[f"{SITE}/202411.xlsx"] = workbook(), [workbook(), workbook("revised")]
    assert [crawl_source(home, web, today=date(2024, 12, 1), **ENTRY).new for _ in range(3)] == [2, 1, 0]


def test_an_older_edition_is_fetched_once_and_this_months_may_not_be_out_yet(home, web):
    web[f"{SITE}/202406.xlsx"], web[f"{SITE}/202411.xlsx"] = workbook(), page()
    attempt = crawl_source(home, web, today=date(2025, 6, 2), **ENTRY)
    assert attempt.problems == (f"{SITE}/202411.xlsx: HTML where a workbook was due (tried 3 times)",)
    assert attempt.notes == ("The 2025-06 edition is due this month, and is not out yet.",)
    assert [(each.kind, each.meta) for each in Archive(home).documents()] == [
        ("top500", {"edition": "2024-06"})
    ]
    later = crawl_source(home, web, today=date(2025, 7, 1), **ENTRY)
    assert later.problems[0] == f"{SITE}/202506.xlsx: HTTP 404 Not Found"
    assert web.urls.count(f"{SITE}/202406.xlsx") == 1
