"""Invented documents, and what is said of all that they did not give."""

import json

from pipelines.readers.documents.origin import Origin
from pipelines.readers.prose.reading import read_document
from tests.pipelines.readers.prose.support import read
from warehouse.catalog import load_catalog

CALL = (
    "Invented Q3 2027 Earnings Call\n\n"
    "Revenue was $120 billion. Networking revenue was $19 billion cumulatively. "
    "Next quarter we expect revenue of $130 billion."
)


def warnings_of(text):
    return " ".join(row.warning for row in read(text, vendor="nvidia", period="FY2027Q3").warnings)


def test_ingest_and_the_views_say_which_key_lines_were_found(cli, built_home, tmp_path):
    path = tmp_path / "call.txt"
    path.write_text(CALL)
    result = cli("ingest", str(path), "--vendor", "nvidia", "--period", "FY2027Q3")
    printed = " ".join((result.out + result.err).split())
    assert "Key lines found: revenue, revenue guidance. Only among the unread: networking revenue." in printed
    assert "Not found: data center revenue," in printed
    query = "SELECT metric, outcome FROM key_lines WHERE NOT is_guidance"
    outcomes = {row["metric"]: row["outcome"] for row in cli("sql", query, "--format", "json").rows}
    assert [outcomes[name] for name in ("revenue", "networking_revenue", "nvlink_revenue")] == [
        "found",
        "listed",
        "not_found",
    ]
    (row,) = cli("sql", "SELECT reader, draft FROM unread_sentences", "--format", "json").rows
    assert (row["reader"], json.loads(row["draft"])) == (
        "sentences",
        {
            "vendor": "nvidia",
            "metric": "networking_revenue",
            "measure": "level",
            "period": "FY2027Q3",
            "basis": "stated",
            "qualifier": "exact",
            "value": "19",
            "unit": "usd_billion",
        },
    )


def test_every_key_line_is_in_the_catalog():
    catalog = load_catalog()
    for vendor, metrics in catalog.model_extra["prose"]["key_lines"].items():
        assert vendor in catalog.vendors and set(metrics) <= set(catalog.metrics)


def test_only_a_report_of_results_is_expected_to_give_revenue():
    assert "no revenue" in warnings_of("Third Quarter Results\n\nIt went well.")
    assert not warnings_of("A New Switch\n\nIt is fast.")
    assert not warnings_of("Example Sets Date for Third Quarter Results\n\nPlease join us.")
    assert not warnings_of(CALL)


def test_a_call_that_is_mostly_skipped_says_so():
    assert "most of it was skipped" in warnings_of("Analyst: " + "These are many words of remarks. " * 100)


def test_text_with_no_sentences_is_listed_where_it_has_a_figure():
    filler = "and so we went on talking " * 60
    reading = read(
        f"{filler} networking revenue was $19 billion {filler}", vendor="nvidia", period="FY2027Q3"
    )
    assert any("networking revenue was $19 billion" in row.sentence for row in reading.unread)
    assert "skipped" in reading.warnings[0].warning


def test_with_no_calendar_a_dated_table_is_listed_and_the_cause_is_named():
    page = (
        "<html><body><p>(In millions)</p><table><tr><td></td><td>Three Months Ended June 30, 2025</td></tr>"
        "<tr><td>Revenue</td><td>$412.5</td></tr></table></body></html>"
    )
    reading = read_document(page.encode(), Origin("page", vendor="arista"), load_catalog(), {})
    (unread,) = reading.unread
    assert (reading.proposals, unread.draft["value"], unread.draft.get("period")) == ([], "412.5", None)
    assert "calendar is not known" in reading.warnings[0].warning
