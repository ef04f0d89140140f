import io
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.readers.top500 import read_top500
from warehouse.errors import InputError


def invented_list(systems=500, first_appearance=67, rmax=1.0):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Rank", "First Appearance", "Rmax [TFlop/s]", "Interconnect Family"])
    for rank in range(1, systems + 1):
        family, result = ("Infiniband", 6.0) if rank <= 200 else ("Gigabit Ethernet", rmax)
        workbook.active.append([rank, first_appearance, result, family])
    workbook.save(content := io.BytesIO())
    return content.getvalue()


WHOLE = invented_list()


@pytest.mark.parametrize(
    ("edition", "infiniband", "ethernet"), [("2026-06", 292, 169), ("2022-06", 195, 228)]
)
def test_a_real_edition_dates_itself_and_is_counted(corpus, cli, tmp_path, edition, infiniband, ethernet):
    (real,) = corpus.glob(f"web/top500.org/**/TOP500_{edition.replace('-', '')}.xlsx")
    (tmp_path / "list.xlsx").write_bytes(real.read_bytes())
    rows = cli("ingest", tmp_path / "list.xlsx", "--dry-run", "--format", "json").rows
    systems = {row["family"]: row["systems"] for row in rows if row["edition"] == edition}
    assert (systems["infiniband"], systems["ethernet"], sum(systems.values())) == (infiniband, ethernet, 500)


def test_a_new_edition_reaches_the_warehouse_with_no_review(cli, tmp_path):
    (tmp_path / "list.xlsx").write_bytes(invented_list(first_appearance=68))
    assert cli("ingest", tmp_path / "list.xlsx").status == 0
    assert cli.sql(
        "SELECT family, systems, performance_share_pct FROM top500_interconnects "
        "WHERE edition = '2026-11' ORDER BY family"
    ) == [
        {"family": "ethernet", "systems": 300, "performance_share_pct": 20},
        {"family": "infiniband", "systems": 200, "performance_share_pct": 80},
    ]


@pytest.mark.parametrize(
    ("changes", "name", "cause"),
    [
        ({"systems": 499}, "list.xlsx", "it lists 499 systems"),
        ({"rmax": "n/a"}, "list.xlsx", "ranked 201 has no Rmax"),
        ({"first_appearance": None}, "list.xlsx", "does not say which edition"),
        ({}, "TOP500_202511.xlsx", "named as the edition of 2025-11, but holds that of 2026-06"),
    ],
)
def test_a_faulty_list_is_refused_with_the_cause(changes, name, cause):
    with pytest.raises(InputError, match=cause):
        read_top500(invented_list(**changes), name)


@settings(derandomize=True, database=None, deadline=None, max_examples=30)
@given(st.integers(0, len(WHOLE)), st.integers(0, 50), st.binary(max_size=8))
def test_a_mangled_list_is_read_whole_or_refused(start, length, filling):
    with suppress(InputError):
        counts = read_top500(WHOLE[:start] + filling + WHOLE[start + length :], "list.xlsx")
        assert sum(count.systems for count in counts) == 500
