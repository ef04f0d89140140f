from pipelines.ingest.inbox import take_inbox
from warehouse.stores.ledger import Ledger

ROW = "vendor,metric,period,value,source\n{},ai_orders,1Q20,$5M,Invented\n"


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_each_file_is_taken_or_refused_by_itself_and_none_is_overwritten(home):
    for name, vendor in (
        ("good.csv", "Arista"),
        ("bad.csv", "Arsita"),
        ("~$good.xlsx", ""),
        ("a.csv.part", ""),
    ):
        (home.inbox / name).write_text(ROW.format(vendor))
    (home.inbox / "folder").mkdir()
    report = take_inbox(home)
    assert report.lines == ["good.csv: 1 new, 0 duplicate, 0 superseded."]
    assert len(report.refused) == 2
    assert names(home.inbox) == ["a.csv.part", "done", "refused", "~$good.xlsx"]
    assert "did you mean Arista?" in (home.inbox / "refused" / "bad.csv.reason.txt").read_text()

    (home.inbox / "good.csv").write_text(ROW.format("Arista"))
    again = take_inbox(home)
    assert (again.lines, again.refused) == (["good.csv: 0 new, 1 duplicate, 0 superseded."], [])
    assert names(home.inbox / "done") == ["good (2).csv", "good.csv"]
    assert len(Ledger(home).entries()) == 1
