from pathlib import Path

import pytest

from tests.pipelines.readers.prose.support import UNREAD, lines, read


def remarks():
    cases, vendor, period = [], None, None
    for line in Path(__file__).with_name("invented_remarks.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("@"):
            _, vendor, period = line.split()
        elif line.startswith(" "):
            cases[-1][-1].add(line.strip())
        elif line and not line.startswith("#"):
            cases.append((line, vendor, period, set()))
    return [pytest.param(*case, id=case[0][:60]) for case in cases]


@pytest.mark.parametrize(("text", "vendor", "period", "expected"), remarks())
def test_a_remark_gives_its_figures_and_no_others(text, vendor, period, expected):
    found = set(lines(read(text, vendor=vendor, period=period)))
    assert expected <= found <= expected | {UNREAD}
