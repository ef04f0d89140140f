from tests.dashboard.support import tables_of, text_of


def test_each_rule_has_its_evidence_and_the_calendar_follows(read_page):
    app = read_page("watch_list")
    assert [heading.value for heading in app.subheader][:3] == [
        "InfiniBand wins new clusters again",
        "Switch supply loosens",
        "NVIDIA keeps Ethernet for itself",
    ]
    _, supply, _, *calendar = tables_of(app)
    assert (supply[0]["Condition"], supply[0]["State"]) == ("1.6T switches ship in volume", "Met")
    assert "† unverified" in supply[0]["Source"]
    assert "$11.4B in 2026Q3" in supply[2]["What the record says"]
    assert ("NVIDIA", "FY2027Q4 results") in {(row["Who"], row["What"]) for rows in calendar for row in rows}
    assert "predicted from earlier ones, not announced" in text_of(app)
