"""Results kept on disk under a hash of all that they depend on."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import orjson

from warehouse.home.files import write_atomically


def digest(*parts: object) -> str:
    """A short hash of values whose `repr` is the same in every process."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


@cache
def code_version(*paths: Path) -> str:
    """A hash of these source files and folders, so that a mended reader is run again."""
    files = [file for path in paths for file in (sorted(path.rglob("*.py")) if path.is_dir() else [path])]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


def cached(folder: Path | None, key: str, compute: Callable[[], Any]) -> Any:
    """`compute()`, which must give JSON, from the folder if it is there. With no folder nothing is kept."""
    path = folder / f"{key}.json" if folder else None
    if path and path.exists():
        try:
            return orjson.loads(path.read_bytes())
        except orjson.JSONDecodeError:
            path.unlink(missing_ok=True)
    content = orjson.dumps(compute())
    if path:
        write_atomically(path, content, durable=False)
    return orjson.loads(content)
