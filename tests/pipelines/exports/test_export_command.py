import csv
import io
import zipfile

import openpyxl
import pyarrow.parquet
import pytest

from warehouse.database.query import query
from warehouse.database.views import load_views
from warehouse.records.entered import Price
from warehouse.stores.ledger import Ledger


@pytest.fixture
def export(cli, starter_warehouse, monkeypatch, tmp_path):
    monkeypatch.setattr("pipelines.commands.export.ensure_warehouse", lambda home: starter_warehouse)
    monkeypatch.chdir(tmp_path)
    return lambda flags: cli("export", *flags.split())


def read_csv(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_the_workbook_has_formulas(export):
    assert export("model.XLSX").status == 0
    assert openpyxl.load_workbook("model.XLSX")["Who gets paid"]["G2"].data_type == "f"


@pytest.mark.parametrize(
    ("flags", "column"), [("out.csv", "mid_usd"), ("prices.csv", "part"), ("out.csv --view signals", "topic")]
)
def test_one_view_is_chosen_by_flag_then_by_name(export, tmp_path, flags, column):
    assert export(flags).status == 0
    assert column in read_csv((tmp_path / flags.split()[0]).read_bytes())[0]


def test_a_zip_holds_every_view_with_all_its_rows(export, starter_warehouse):
    assert export("all.zip").status == 0
    with zipfile.ZipFile("all.zip") as archive:
        found = {name: len(read_csv(archive.read(name))) for name in archive.namelist()}
    assert found == {f"{v.name}.csv": len(query(starter_warehouse, f"FROM {v.name}")) for v in load_views()}


def test_a_folder_of_parquet_keeps_values_and_nulls(export, starter_warehouse, tmp_path):
    assert export("views/ --format parquet").status == 0
    assert len(list((tmp_path / "views").glob("*.parquet"))) == len(load_views())
    rows = pyarrow.parquet.read_table("views/prices.parquet").to_pylist()
    assert rows == query(starter_warehouse, "FROM prices ORDER BY part")


def test_text_in_csv_is_never_a_formula(cli, home, tmp_path):
    row = {"part": "=1+1", "kind": "cable", "price_low_usd": 1, "price_high_usd": 1, "source": "@Invented ü"}
    Ledger(home).add([Price.from_cells(row)], file=None)
    assert cli("export", tmp_path / "prices.csv").status == 0
    content = (tmp_path / "prices.csv").read_bytes()
    assert ("'=1+1", "'@Invented ü") in [(row["part"], row["source"]) for row in read_csv(content)]
    assert content.startswith(b"\xef\xbb\xbf")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("out.pdf", ".xlsx, .csv"),
        ("nowhere/out.xlsx", "does not exist"),
        ("out.csv --view nothing", "who_gets_paid"),
        ("out.csv --view prices --view signals", "holds one view"),
        ("out.csv --format parquet", "contradicts"),
        ("out.xlsx --view prices", "takes no --view"),
    ],
)
def test_bad_usage_exits_2_and_writes_nothing(export, tmp_path, flags, cause):
    result = export(flags)
    assert (result.status, cause in result.err) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["home"]
