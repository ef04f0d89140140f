"""The SQL models: one view a file in `models/`, with its comments in the same file.

A file opens with comment lines that describe the view, and may have a line `-- key: a, b` that names its
grain. In its last top-level SELECT each column has a line of its own, which ends with the column's name
and then its comment. A column with no comment takes the one in `models/columns.toml`.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from itertools import takewhile
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "models"
_KEY = "-- key:"
_COMMENTED_COLUMN = re.compile(r'\b(\w+)"?,?\s+-- (.+)$', re.MULTILINE)
_READS = re.compile(r"(?:FROM|JOIN)\s+(\w+)\b(?!\.)")
_READS_RAW = re.compile(r"raw\.(\w+)")


@dataclass(frozen=True)
class View:
    name: str
    comment: str
    key: tuple[str, ...]
    sql: str
    column_comments: dict[str, str]


@cache
def load_views() -> list[View]:
    """Each view after those that it reads."""
    glossary = tomllib.loads((FOLDER / "columns.toml").read_text(encoding="utf-8"))
    views = {path.stem: _read(path, glossary) for path in sorted(FOLDER.glob("*.sql"))}
    needs = {
        name: sorted(set(_READS.findall(view.sql)) & set(views) - {name}) for name, view in views.items()
    }
    return [views[name] for name in TopologicalSorter(needs).static_order()]


def tables_behind(views: list[View]) -> list[set[str]]:
    """The tables that each view reads, through other views too."""
    tables: dict[str, set[str]] = {}
    for view in views:
        inherited = (tables.get(name, ()) for name in _READS.findall(view.sql))
        tables[view.name] = set(_READS_RAW.findall(view.sql)).union(*inherited)
    return list(tables.values())


def _read(path: Path, glossary: dict[str, str]) -> View:
    lines = path.read_text(encoding="utf-8").splitlines()
    header = list(takewhile(lambda line: line.startswith("--"), lines))
    sql = "\n".join(lines[len(header) :])
    key = [name.strip() for line in header if line.startswith(_KEY) for name in line[len(_KEY) :].split(",")]
    comment = " ".join(line[2:].strip() for line in header if not line.startswith(_KEY))
    own = dict(_COMMENTED_COLUMN.findall(f"\n{sql}".rpartition("\nSELECT")[2]))
    return View(path.stem, comment, tuple(key), sql, glossary | own)
