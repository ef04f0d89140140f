from pipelines.edits.entry import enter
from tests.dashboard.support import tables_of, text_of
from warehouse.records.entered import Milestone


def test_the_timeline_filters_by_fabric_layer_and_speed(read_page):
    app = read_page("milestones", fabric="infiniband", layer="switch_system", speed="800", lanes="fabric")
    assert [(row["Date"], row["Stage"]) for row in tables_of(app)[0]] == [
        ("2025-10", "Deployed"),
        ("2024-03-18", "Announced"),
    ]


def test_filters_that_match_nothing_say_what_to_do(read_page):
    assert "Clear one" in text_of(read_page("milestones", fabric="ualink", speed="400"))


def test_time_to_volume(read_page):
    months = {row["Product"]: row["Months"] for row in tables_of(read_page("milestones", view="volume"))[0]}
    assert months["Tomahawk 6 Broadcom"] == "9"
    assert months["Teralynx 10 Marvell"] == "16 to 17"
    assert months["Thor Ultra Broadcom"] == "unknown"


def test_a_promise_whose_date_has_passed_is_overdue(open_page, home):
    promise = Milestone(
        date="2024Q2",
        organisation="Acme",
        product="Invented switch",
        fabric="ethernet",
        stage="expected",
        source="Invented example",
    )
    enter(home, [promise], file=None)
    rows = tables_of(open_page("milestones", view="promises"))[0]
    assert [row["State"] for row in rows if row["Product"] == "Invented switch Acme"] == ["Overdue"]


def test_clusters_by_fabric_and_buyer_type(read_page):
    app = read_page("milestones", view="clusters", fabric="ethernet", buyer="ai_lab")
    assert [(row["Cluster"], row["Accelerators"]) for row in tables_of(app)[0]] == [
        ("Colossus xAI", "100,000 NVIDIA Hopper")
    ]
