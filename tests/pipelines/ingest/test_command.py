import pytest

from tests.pipelines.readers.tables.saving import as_workbook, starter_grid
from tests.spiders.invented import company_facts
from warehouse.records.kinds import TABLE_KINDS
from warehouse.starter import starter_path
from warehouse.stores.archive import Archive
from warehouse.stores.ledger import Ledger

pytestmark = pytest.mark.usefixtures("built_home")
FIRST_FILE = (
    "Vendor;Metric;Measure;Period;Value;Source\nNVDA;Networking revenue;growth qoq;Q4 "
    "FY27;25%;Invented example\n"
)
TWO_ROWS = (
    "vendor,metric,period,value,source\nanet,revenue,1Q20,$5M,Invented\nanet,revenue,2Q20,$6M,Invented\n"
)
NETWORKING = (
    "SELECT quarter, value, status FROM vendor_quarterly WHERE vendor = 'nvidia' AND metric = "
    "'networking_revenue' AND quarter >= '2026Q3' ORDER BY 1"
)


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


def test_a_first_figure_is_bridged_moves_who_gets_paid_and_can_be_undone(cli, saved):
    def state():
        return cli.sql(NETWORKING), cli.sql("FROM who_gets_paid ORDER BY ALL")

    before = state()
    result = cli("ingest", saved("first.csv", FIRST_FILE))
    assert (result.status, result.out) == (0, "")
    assert "1 new, 0 duplicate, 0 superseded" in result.err
    assert "(calendar 2026Q4): unknown → " in result.err
    (third, fourth), paid = state()
    assert fourth == {"quarter": "2026Q4", "value": pytest.approx(third["value"] * 1.25), "status": "bridged"}
    assert any(
        row["vendor"] == "nvidia" and row["quarter"] == "2026Q4" and row not in before[1] for row in paid
    )
    (entry,) = cli("ledger", "list", "--format", "json").rows
    assert cli("ledger", "undo", entry["id"]).status == 0
    assert state() == before


def test_the_ledger_lists_entries_and_rows_and_undoes_either(cli, saved):
    path = saved("two.csv", TWO_ROWS)
    cli("ingest", path)
    assert "0 new, 2 duplicate" in cli("ingest", path).err
    assert cli("ledger", "undo", "1.2").status == 0
    entries = cli("ledger", "list", "--format", "json").rows
    assert [(row["id"], row["action"], row["file"], row["state"]) for row in entries] == [
        ("1", "add", "two.csv", "partly undone"),
        ("2", "undo", None, None),
    ]
    rows = cli("ledger", "list", "1", "--format", "json").rows
    assert [(row["id"], row["state"], row["record"]["value"]) for row in rows] == [
        ("1.1", "in force", 5),
        ("1.2", "undone", 6),
    ]
    assert [cli("ledger", "undo", target).status for target in ("1.2", "2", "9", "x")] == [2] * 4
    assert "1 new, 1 duplicate" in cli("ingest", path).err


def test_the_ledger_lists_an_uploaded_sec_file_and_undoes_it(cli, saved):
    held = "SELECT value FROM vendor_quarterly WHERE vendor = 'acme' AND metric = 'revenue'"
    assert cli("vendor", "add", "acme", "--name", "Acme", "--cik", "1").status == 0
    assert cli("ingest", saved("facts.json", company_facts(1))).status == 0
    cli("ingest", saved("two.csv", TWO_ROWS))
    upload, entry = cli("ledger", "list", "--uploads", "--format", "json").rows
    assert cli("ledger", "list", "--format", "json").rows == [entry]
    assert upload.keys() == entry.keys()
    assert (upload["file"], upload["what"]) == ("facts.json", "SEC company facts of Acme")
    assert [cli("ledger", "undo", upload["id"], other).status for other in ("1", "file-0")] == [2, 2]
    assert cli.sql(held) == [{"value": 100e6}]
    assert "Retracted 1 uploaded file" in cli("ledger", "undo", upload["id"]).err
    assert cli.sql(held) == []
    states = [row["state"] for row in cli("ledger", "list", "--uploads", "--format", "json").rows]
    assert states == ["undone", "in force", None]
    assert "undone already" in cli("ledger", "undo", upload["id"]).err


def test_an_undo_that_would_overdraw_a_base_is_refused(cli, saved):
    grid = starter_grid(TABLE_KINDS["allocation"])
    header, *rows = [",".join(row[: grid[0].index("rationale")]) for row in grid[:3]]
    edits = [rows[0].replace(",62,76,88,", ",62,66,88,"), rows[1].replace(",6,15,26,", ",6,25,26,")]
    assert (
        cli(
            "ingest",
            saved("a.csv", "\n".join([f"{header},rationale", *(f"{row},Invented" for row in edits)])),
        ).status
        == 0
    )
    refused = cli("ledger", "undo", "1.1")
    assert (refused.status, "passes 100%" in refused.err) == (2, True)
    assert cli("ledger", "undo", "1").status == 0


@pytest.mark.parametrize("style", ["json", "csv"])
def test_a_dry_run_prints_every_record_in_a_form_that_can_be_read_again(cli, home, saved, style):
    for kind in ("price", "vendor_figure"):
        path = starter_path(TABLE_KINDS[kind])
        rows = cli("ingest", path, "--dry-run", "--format", "json").rows
        header = [name.replace("kind", "part_kind") for name in starter_grid(TABLE_KINDS[kind])[0]]
        assert (list(rows[0])[: len(header) + 1], rows[0]["kind"]) == (["kind", *header], kind)
        again = saved("again", cli("ingest", path, "--dry-run", "--format", style).out)
        assert cli("ingest", again, "--dry-run", "--format", "json").rows == rows
    assert "new" in cli("ingest", saved("two.csv", TWO_ROWS), "--dry-run").out
    assert Ledger(home).entries() == []


def test_every_problem_of_every_file_is_listed_and_nothing_is_stored(cli, home, saved):
    grid = [["Title"], ["Vendor", "Metric", "Period", "Value", "Source"]]
    grid += [
        ["Arsita", "Revenue", "1Q26", "lots", "Invented"],
        ["anet", "Revenue", "1Q26", "-$5M", "Invented"],
    ]
    prose = saved(
        "call.txt", "Networking revenue was $5 billion, up 10% sequentially, in this invented remark."
    )
    files = [
        saved("good.csv", TWO_ROWS),
        prose,
        saved("bad.xlsx", as_workbook(Q1=grid)),
        home.root / "absent.csv",
    ]
    result = cli("ingest", *files, "--vendor", "NVDA", "--period", "Q3 FY27")
    assert result.status == 2
    for line in (
        'bad.xlsx, sheet "Q1", row 3, column Vendor: "Arsita": did you mean Arista?',
        'bad.xlsx, sheet "Q1", row 3, column Value: "lots": this is not a number',
        'bad.xlsx, sheet "Q1", row 4, column value: "-5": Revenue cannot be negative',
        "absent.csv cannot be read",
    ):
        assert line in result.err
    assert (Ledger(home).entries(), Archive(home).documents()) == ([], [])


@pytest.mark.parametrize(
    "text", ["vendor\tmetric\tvalue\nNVDA\trevenue was $5 billion\t1", "a;b;c\n1;2;3\n4;5;6", '{"a": 1']
)
def test_a_broken_table_is_never_read_as_prose(cli, home, saved, text):
    assert cli("ingest", saved("pasted.txt", text), "--vendor", "nvidia", "--period", "FY2027Q3").status == 2
    assert Archive(home).documents() == []


def test_prose_goes_to_the_archive_once(cli, home, saved):
    path = saved(
        "call.txt",
        "NVIDIA, Q3 FY2027, 17 November 2026\n[Operator] Networking revenue was $5 billion, up 10%, "
        "in this invented remark.\nThanks, all, and goodbye.",
    )
    options = ("--vendor", "NVDA", "--period", "CY2026Q3")
    assert cli("ingest", path, *options).status == 0
    assert "in the archive already" in cli("ingest", path, *options).err
    (document,) = Archive(home).documents()
    assert (document.vendor, document.meta["period"]) == ("nvidia", "FY2027Q3")


def test_options_fill_in_a_table_and_are_checked(cli, saved):
    path = saved("call.csv", "metric,value,source\nrevenue,$5M,Invented")
    (row,) = cli(
        "ingest", path, "--vendor", "NVDA", "--period", "Q3 FY27", "--dry-run", "--format", "json"
    ).rows
    assert (row["vendor"], row["period"]) == ("nvidia", "FY2027Q3")
    assert "did you mean NVIDIA" in cli("ingest", path, "--vendor", "Nvida").err
    assert "ambiguous" in cli("ingest", path, "--vendor", "nvidia", "--period", "3Q26").err


def test_an_untracked_companys_sec_file_names_vendor_add(cli, saved):
    result = cli(
        "ingest", saved("facts.json", '{"cik": 42, "entityName": "Invented Inc", "facts": {"us-gaap": {}}}')
    )
    assert (result.status, "vendor add invented --cik 42" in result.err) == (2, True)
