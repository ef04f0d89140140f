"""Whatever is done to a file, reading it gives records or a clear refusal: no crash and no hang."""

import io
import json
import zipfile

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pipelines.readers.tables.findings import RefusedError
from pipelines.readers.tables.number_formats import printed
from pipelines.readers.tables.read import is_table
from tests.pipelines.readers.tables.saving import as_text, as_workbook, findings_of, starter_grid
from warehouse.records.kinds import TABLE_KINDS

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
GRIDS = [starter_grid(model)[:3] for model in TABLE_KINDS.values()]
GRIDS.append(
    [
        ["Arista ($M)", "FY2026", ""],
        ["", "Q1", "Q2"],
        ["Period end", "2026-03-31", ""],
        ["Revenue", "1", "2"],
        ["y/y", "5%", ""],
    ]
)
TEXTS = [as_text(grid, separator).encode() for grid in GRIDS for separator in ",;"]
TEXTS += [json.dumps([dict(zip(grid[0], row, strict=True)) for row in grid[1:]]).encode() for grid in GRIDS]
WORKBOOK = as_workbook(
    Data=[*GRIDS[0], ["anet", "revenue", "", "", "1Q26", (46112, "d/m/yy"), "", (1.5, "0.0"), "", "=1"]]
)
PIECES = [
    *"\"',;\t\n\r\0{}[]()%$-.:/<>~ x0",
    "1e400",
    "FY",
    "Q1",
    "2026",
    "9" * 30,
    "²",
    "٣",
    "\ud800",
    "n/a",
    " to ",
    "Source:",
    "May",
]

cells = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=5).map("".join)
edits = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), cells), min_size=1, max_size=4)


def mangled(content, changes):
    for where, length, text in changes:
        at = int(where * len(content))
        content = content[:at] + text.encode(errors="surrogatepass") + content[at + length :]
    return content


def assert_read_or_refused(content):
    is_table(content, "unnamed")
    findings = findings_of(content)
    assert findings.candidates or RefusedError(findings.problems).lines
    for record, *_ in findings.candidates:
        assert type(record).model_validate(json.loads(record.model_dump_json())) == record


@seeded
@given(st.sampled_from(TEXTS), edits)
def test_mangled_text(content, changes):
    assert_read_or_refused(mangled(content, changes))


@seeded
@given(
    st.sampled_from(GRIDS),
    st.lists(st.tuples(st.integers(0, 99), st.integers(0, 99), cells), max_size=4),
    st.booleans(),
)
def test_mangled_cells(grid, changes, as_json):
    grid = [list(row) for row in grid]
    for row, column, cell in changes:
        grid[row % len(grid)][column % len(grid[0])] = cell
    assert_read_or_refused((json.dumps(grid) if as_json else as_text(grid)).encode(errors="surrogatepass"))


@seeded
@given(edits)
def test_a_mangled_zip(changes):
    assert_read_or_refused(mangled(WORKBOOK, changes))


@seeded
@given(
    st.sampled_from(["xl/worksheets/sheet1.xml", "xl/styles.xml", "xl/workbook.xml", "xl/sharedStrings.xml"]),
    edits,
)
def test_mangled_xml_in_a_sound_zip(part, changes):
    content = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(WORKBOOK)) as old, zipfile.ZipFile(content, "w") as new:
        for name in old.namelist():
            new.writestr(name, mangled(old.read(name), changes) if name == part else old.read(name))
    assert_read_or_refused(content.getvalue())


@seeded
@given(st.floats(-1e15, 1e15), st.text('0#?.,%;"\\[]$E+_*xM ()', max_size=12))
def test_any_number_format_keeps_the_sign(value, look):
    text = printed(value, look)
    assert text.startswith("-") == str(value).startswith("-")
