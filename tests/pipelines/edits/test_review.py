"""From prose to the warehouse, through the commands. All prose here is invented."""

import pytest

from tests.pipelines.readers.prose.support import feed

pytestmark = pytest.mark.usefixtures("built_home")
LINK = "https://example.com/call"
REMARKS = "Networking revenue was $20.5 billion. InfiniBand revenue grew high teens sequentially."
NETWORKING = """SELECT value, status, evidence, source_url FROM vendor_quarterly
WHERE vendor = 'nvidia' AND metric = 'networking_revenue' AND fiscal_period = 'FY2027Q2'"""


@pytest.fixture
def hear(cli, tmp_path):
    """Takes in remarks, and gives what then waits."""

    def take_in(text=REMARKS):
        (path := tmp_path / "call.txt").write_text(text)
        result = cli("ingest", path, "--vendor", "NVDA", "--period", "Q2 FY27", "--url", LINK)
        assert result.status == 0, result.err
        return listed(cli)

    return take_in


def listed(cli, state="waiting"):
    return cli("review", "list", "--state", state, "--format", "json").rows


def test_a_proposal_counts_only_once_it_is_accepted_and_until_that_is_undone(cli, hear, home):
    before = cli.sql(NETWORKING)
    (proposal,) = hear()
    assert (proposal["sentence"], proposal["effect"]) == ("Networking revenue was $20.5 billion.", "replaces")
    assert "Replaces $17.5B (" in proposal["effect_detail"]
    assert proposal["sentence"] in cli("review", "list").out
    assert cli.sql(NETWORKING) == before

    assert cli("review", "accept", proposal["id"]).status == 0
    home.warehouse.unlink()
    assert cli.sql(NETWORKING) == [
        {"value": 20.5e9, "status": "reported", "evidence": "primary", "source_url": LINK}
    ]
    assert listed(cli) == []
    assert "accepted already" in cli("review", "accept", proposal["id"]).err

    assert cli("ledger", "undo", "1").status == 0
    assert (cli.sql(NETWORKING), [row["id"] for row in listed(cli)]) == (before, [proposal["id"]])


def test_an_edit_is_stored_with_what_it_replaced(cli, hear):
    (proposal,) = hear()
    assert cli("review", "accept", proposal["id"], "--set", "value=17.5").status == 0
    assert cli.sql(NETWORKING)[0]["value"] == 17.5e9
    assert "20.5" in listed(cli, "accepted")[0]["decision_note"]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ("value=lots", "value"),
        ("colour=red", "no column 'colour'"),
        ("vendor=nvdia", "nvdia"),
        ("value", "="),
    ],
)
def test_a_bad_edit_is_refused_and_stores_nothing(cli, hear, edit, cause):
    (proposal,) = hear()
    result = cli("review", "accept", proposal["id"], "--set", edit)
    assert (result.status, cause in result.err, len(listed(cli))) == (2, True, 1), result.err


def test_a_rejection_stands_until_the_source_changes(cli, hear):
    (proposal,) = hear()
    assert cli("review", "reject", proposal["id"], "--reason", "Misheard").status == 0
    assert hear(f"Good afternoon.\n\n{REMARKS}") == []
    assert listed(cli, "rejected")[0]["decision_note"] == "Misheard"

    (reopened,) = hear(REMARKS.replace("20.5", "17.5"))
    assert (reopened["value"], reopened["is_reopened"]) == (17.5, True)


def test_a_documents_id_accepts_all_that_waits_in_it(cli, hear):
    first, *others = hear("Networking revenue was $17.5 billion, up 18% sequentially and 141% on the year.")
    cli("review", "reject", first["id"])
    assert cli("review", "accept", first["document_id"]).status == 0
    assert [row["id"] for row in listed(cli, "accepted")] == [row["id"] for row in others]
    assert len(others) == 2


def test_one_unknown_id_stops_the_whole_command(cli, hear):
    (proposal,) = hear()
    result = cli("review", "accept", proposal["id"], "feedface")
    assert (result.status, "feedface" in result.err, len(listed(cli))) == (2, True, 1)


def test_what_could_not_be_read_is_listed_with_its_link(cli, hear):
    hear()
    (row,) = cli("review", "unread", "--format", "json").rows
    assert (row["sentence"], row["source_url"]) == ("InfiniBand revenue grew high teens sequentially.", LINK)


def test_a_dismissed_sentence_leaves_the_list_and_the_view_until_that_is_undone(cli, hear):
    hear()
    (row,) = cli("review", "unread", "--format", "json").rows
    assert cli("review", "unread").out.splitlines()[-1].startswith(row["sentence_id"])
    assert cli("review", "dismiss", row["sentence_id"], "unread-feedface").status == 2
    assert "Stored as ledger entry 1." in cli("review", "dismiss", *[row["sentence_id"]] * 2).err
    assert "dismissed already" in cli("review", "dismiss", row["sentence_id"]).err
    assert cli("review", "unread", "--format", "json").rows == cli.sql("FROM unread_sentences") == []
    assert cli.sql("SELECT sentence, ledger_id FROM dismissed_sentences") == [
        {"sentence": row["sentence"], "ledger_id": "1.1"}
    ]
    assert f"Sentence {row['sentence_id']} dismissed" in cli("ledger", "list", "1").out
    cli("ledger", "undo", "1")
    assert cli("review", "unread", "--format", "json").rows == [row]


def test_the_id_that_stored_dismissals_name_never_changes(cli, tmp_path):
    (tmp_path / "call.txt").write_text("InfiniBand revenue grew in the high teens.")
    cli("ingest", tmp_path / "call.txt", "--vendor", "NVDA", "--period", "Q3 FY27")
    assert cli.sql("SELECT sentence_id FROM unread_sentences") == [{"sentence_id": "unread-1cd2b9d7a7"}]


def test_the_same_event_from_two_feeds_is_one_proposal(cli, tmp_path):
    titles = {"own": "Broadcom Now Shipping Tomahawk 9", "wire": "Broadcom Ships Tomahawk9 Switch Chip"}
    for name, title in titles.items():
        (tmp_path / f"{name}.xml").write_text(feed((title, "Invented.", f"https://example.com/{name}")))
    assert cli("ingest", tmp_path / "own.xml", tmp_path / "wire.xml").status == 0
    (proposal,) = listed(cli)
    cli("review", "accept", proposal["id"])
    assert cli.sql("SELECT stage, source_url FROM milestones WHERE product = 'Tomahawk 9'") == [
        {"stage": "shipping", "source_url": "https://example.com/own"}
    ]


def test_a_restated_market_figure_keeps_both_versions(cli, tmp_path):
    for day, share in (("September 3", 71), ("October 9", 68)):
        (path := tmp_path / f"{share}.txt").write_text(
            f"{day}, 2026\n\nEthernet held {share} percent of AI back-end switch sales in 1Q 2021."
        )
        assert cli("ingest", path, "--publisher", "Dell'Oro").status == 0
        cli("review", "accept", listed(cli)[0]["id"])
    assert cli.sql("SELECT value, is_current FROM market_figures WHERE period = '2021Q1' ORDER BY 1") == [
        {"value": 68, "is_current": True},
        {"value": 71, "is_current": False},
    ]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--url", "javascript:x"], "http://"),
        (["--publisher", "IDK"], "IDC"),
        (["--publisher", "IDC", "--vendor", "NVDA"], "either"),
    ],
)
def test_a_wrong_origin_is_refused(cli, tmp_path, flags, cause):
    (tmp_path / "call.txt").write_text(REMARKS)
    result = cli("ingest", tmp_path / "call.txt", *flags)
    assert (result.status, cause in result.err) == (2, True), result.err


@pytest.mark.parametrize(("said", "shown"), [("80,000", "$89.02B"), ("89,020", "89,023")])
def test_the_standing_figure_is_rounded_unless_that_hides_the_difference(hear, said, shown):
    (proposal,) = hear(f"Data Center revenue was ${said} million.")
    assert shown in proposal["effect_detail"]
