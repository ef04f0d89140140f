"""Files that are too large, or built to be, are refused before they are parsed."""

import io
import zipfile

import pytest

from pipelines.readers.tables.cells import MOST_BYTES, MOST_ROWS, MOST_UNPACKED_BYTES
from tests.pipelines.readers.tables.saving import HEADER, as_workbook, problems_of

SHEET = "xl/worksheets/sheet1.xml"


def with_sheet(chunks):
    content = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(as_workbook(Data=[HEADER.split(",")]))) as old,
        zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in set(old.namelist()) - {SHEET}:
            new.writestr(name, old.read(name))
        with new.open(SHEET, "w") as part:
            part.writelines(chunks)
    return content.getvalue()


def test_a_file_over_the_size_limit(cli, tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    result = cli("ingest", tmp_path / "large.csv")
    assert (result.status, "larger than 50 MB" in result.err) == (2, True)


@pytest.mark.parametrize("form", ["csv", "json lines", "xlsx"])
def test_too_many_rows(form):
    rows = MOST_ROWS + 100
    content = {
        "csv": lambda: HEADER + "\na,b" * rows,
        "json lines": lambda: "{}\n" * rows,
        "xlsx": lambda: with_sheet([b"<row><c/></row>" * rows]),
    }[form]()
    assert "more than 500,000 rows" in problems_of(content)


def test_a_workbook_that_unpacks_too_far():
    assert "unpacks to more than 500 MB" in problems_of(
        with_sheet([bytes(2**20)] * (1 + (MOST_UNPACKED_BYTES >> 20)))
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_xml_entities_are_not_expanded(encoding):
    xml = (
        '<!DOCTYPE worksheet [<!ENTITY word "expanded">]>'
        '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>'
        '<row r="1"><c r="A1" t="inlineStr"><is><t>&word;</t></is></c></row></sheetData></worksheet>'
    )
    assert "declares XML entities" in problems_of(with_sheet([xml.encode(encoding)]))


def test_a_file_that_is_wrong_throughout_is_reported_briefly():
    same = problems_of(HEADER + "\nArsita,revenue,level,1Q26,1,usd,Invented" * 3000)
    assert (len(same.splitlines()), "row 11 and 2,990 more" in same) == (2, True)
    different = HEADER + "".join(
        f"\nanet,revenue,level,1Q26,x{number}y,usd,Invented" for number in range(3000)
    )
    assert "reading stopped at row 1001" in problems_of(different)
