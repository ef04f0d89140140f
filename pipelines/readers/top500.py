"""A TOP500 workbook to counts of systems, and shares of performance, by interconnect family."""

import io
import math
import re
import warnings
from collections import defaultdict
from itertools import islice

from warehouse.errors import InputError
from warehouse.records.extracted import Top500Count
from warehouse.records.fields import name_key

SYSTEMS = 500
_FIRST_YEAR = 1993
_LAST_NUMBER = 200
_MOST_ROWS, _MOST_COLUMNS = 2000, 100
_ADDRESS = "https://top500.org/lists/top500/{year}/{month}/"
_NAMED_EDITION = re.compile(r"(?<!\d)((?:19|20)\d\d)[-_/]?(06|11)(?!\d)")
_FAMILIES = {
    "gigabitethernet": "ethernet",
    "10g": "ethernet",
    "custominterconnect": "custom",
    "proprietarynetwork": "proprietary",
}

System = dict[str, object]


def read_top500(content: bytes, name: str, url: str | None = None) -> list[Top500Count]:
    """`name` is the file's name, address or edition. It dates a list that does not date itself."""
    sheet_title, systems = _read_systems(content)
    if len(systems) != SYSTEMS:
        raise InputError(f"it lists {len(systems)} systems, and a TOP500 edition has {SYSTEMS}")
    edition = _edition(systems, sheet_title, name)
    by_family: dict[str, list[float]] = defaultdict(list)
    for system in systems:
        by_family[_family(system)].append(_performance(system))
    total = sum(map(sum, by_family.values()))
    year, month = edition.split("-")
    return [
        Top500Count(
            edition=edition,
            family=family,
            systems=len(results),
            performance_share_pct=round(100 * sum(results) / total, 2),
            published_on=edition,
            source=f"TOP500.org, {'June' if month == '06' else 'November'} {year} list",
            source_url=url or _ADDRESS.format(year=year, month=month),
        )
        for family, results in sorted(by_family.items())
    ]


def _read_systems(content: bytes) -> tuple[str, list[System]]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):
            sheet = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets[0]
            rows = list(islice(sheet.iter_rows(max_col=_MOST_COLUMNS, values_only=True), _MOST_ROWS))
    except Exception as error:
        # openpyxl lets every error of the zip and XML libraries through.
        raise InputError(f"it is a damaged workbook ({error})") from error
    for position, row in enumerate(rows):
        names = [name_key(str(cell or "").partition("[")[0]) for cell in row]
        if "interconnectfamily" in names:
            filled = [cells for cells in rows[position + 1 :] if any(cell is not None for cell in cells)]
            return sheet.title, [dict(zip(names, cells, strict=False)) for cells in filled]
    raise InputError("its first sheet has no column called Interconnect Family")


def _edition(systems: list[System], sheet_title: str, name: str) -> str:
    # Lists are numbered from June 1993, two a year, and every one has newcomers.
    numbers = [str(system.get("firstappearance")) for system in systems] + [sheet_title]
    number = max((int(text) for text in numbers if re.fullmatch(r"[0-9]{1,3}", text)), default=0)
    own = f"{_FIRST_YEAR + (number - 1) // 2}-{'06' if number % 2 else '11'}"
    named = "-".join(match.groups()) if (match := _NAMED_EDITION.search(name)) else None
    if not 0 < number <= _LAST_NUMBER:
        if named is None:
            raise InputError("it does not say which edition it is; name the file as TOP500_202606.xlsx")
        return named
    if named not in (None, own):
        raise InputError(f"it is named as the edition of {named}, but holds that of {own}")
    return own


def _family(system: System) -> str:
    key = name_key(str(system.get("interconnectfamily") or "unknown"))
    return _FAMILIES.get(key, key)


def _performance(system: System) -> float:
    rmax = system.get("rmax")
    if not isinstance(rmax, int | float) or not 0 < rmax < math.inf:
        raise InputError(f"the system ranked {system.get('rank')} has no Rmax")
    return rmax
