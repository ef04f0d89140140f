import pytest
from openpyxl import load_workbook

from warehouse.records.kinds import TABLE_KINDS


@pytest.mark.parametrize("kind", TABLE_KINDS)
def test_a_template_left_as_it_is_reads_cleanly_and_adds_nothing(cli, tmp_path, monkeypatch, kind):
    monkeypatch.chdir(tmp_path)
    assert cli("template", kind).status == 0
    result = cli("ingest", f"{kind}.xlsx")
    assert (result.status, result.err) == (0, f"{kind}.xlsx: 0 new, 1 duplicate, 0 superseded.\n")


def test_a_template_has_drop_downs_and_never_replaces_a_file_unasked(cli, tmp_path):
    path = tmp_path / "mine.xlsx"
    cli("template", "vendor-figures", "--output", path)
    workbook = load_workbook(path)
    lists = {
        str(rule.sqref)[0]: rule.formula1
        for rule in workbook.active.data_validations.dataValidation
        if rule.type == "list"
    }
    assert "nvidia" in [cell.value for (cell,) in workbook["_choices"][lists["A"].partition("!")[2]]]
    assert cli("template", "price", "--output", path).status == 2
    assert "did you mean milestone?" in cli("template", "milstone").err
