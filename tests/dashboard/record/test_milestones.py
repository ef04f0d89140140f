from pipelines.edits.entry import enter
from tests.dashboard.support import tables_of, text_of
from warehouse.records.entered import Milestone


def test_the_timeline_filters_by_fabric_layer_and_speed(read_page):
    app = read_page(
        "milestones", view="timeline", fabric="infiniband", layer="switch_system", speed="800", lanes="fabric"
    )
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


def test_a_missed_volume_date_is_overdue_though_the_product_ships(open_page, home):
    same = {"organisation": "Acme", "product": "Switch", "fabric": "ethernet", "source": "Invented example"}
    promise = Milestone(**same, date="2024Q2", stage="expected", promised_stage="volume", note="Air-cooled.")
    enter(home, [promise, Milestone(**same, date="2024-02", stage="shipping")], file=None)
    [row] = tables_of(open_page("milestones", view="promises"))[0]
    assert (row["Promised"], row["State"], row["Note"]) == ("In volume for 2024Q2", "Overdue", "Air-cooled.")
    filtered_out = text_of(open_page("milestones", view="promises", fabric="nvlink"))
    assert "These filters leave no promise that fell due before 2026-12-25" in filtered_out


def test_clusters_by_fabric_and_buyer_type(read_page):
    app = read_page("milestones", view="clusters", fabric="ethernet", buyer="ai_lab")
    assert [(row["Cluster"], row["Accelerators"]) for row in tables_of(app)[0]] == [
        ("Colossus xAI", "100,000 NVIDIA Hopper")
    ]


def test_a_past_date_is_today_for_stages_and_promises(open_page):
    chips = {"as_of": "2026-02-01", "capacity": "102.4", "layer": "switch_silicon"}
    stages = {row["Product"]: row["Latest stage"] for row in tables_of(open_page("milestones", **chips))[0]}
    assert stages["Tomahawk 6 Broadcom"] == "Shipping, 2025-06-03"
    assert "fell due before 2026-02-01" in text_of(open_page("milestones", view="promises", **chips))
