"""Results kept on disk under a hash of all that they depend on: their arguments, and the code that made them.

A stage is reused in one line: `inputs.cache.reuse(solve, problem)`.
"""

import hashlib
import os
import pickle
import re
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from operator import attrgetter
from pathlib import Path
from threading import Lock
from types import FunctionType
from typing import NamedTuple, TypeVar, cast

import msgspec
from cachetools import LRUCache, cached
from pydantic import BaseModel

from warehouse.home.files import write_atomically

T = TypeVar("T")
_MOST_BYTES_IN_MEMORY = 40_000_000
_MOST_ROWS_IN_MEMORY = 20_000
_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^ *(?:from (\w[\w.]*) import (\([^)]*\)|.+)|import (\w[\w.]*))", re.MULTILINE)


@dataclass(frozen=True)
class Cache:
    folder: Path | None = None
    """With none, nothing is kept."""
    is_read_only: bool = False
    """For a preview, whose own results no build would ask for."""
    _used: list[str] = field(default_factory=list)

    def reuse(
        self, function: Callable[..., T], *arguments: object, key: object = None, packed: bool = False
    ) -> T:
        """`function(*arguments)`, from disk if it is there. The function must read nothing else, and nobody
        may alter the result, which later calls in this process may share.

        Give a `key` to stand for the arguments, where only a part of them can change the result. The function
        may reuse others, whose results are then kept as long as its own. Those that are seldom read are best
        `packed`, which makes them smaller and slower.
        """
        if self.folder is None:
            return function(*arguments)
        entry = _entry(function, *(arguments if key is None else [key]))
        self._used.append(entry)
        if stored := self._find(entry, packed):
            self._used.extend(stored.inner)
            return cast(T, stored.result)
        start = len(self._used)
        result = function(*arguments)
        self._keep(entry, result, self._used[start:], packed)
        return result

    def put(self, owner: Callable[..., object], key: object, note: object) -> None:
        """Keep a note for `owner`'s next run, while its code stays the same."""
        self._used.append(entry := _entry(owner, key))
        self._keep(entry, note, [], packed=False)

    def get(self, owner: Callable[..., object], key: object) -> object:
        """The note that was put there, or None. Pruning takes it unless it is put again."""
        stored = self._find(_entry(owner, key), packed=False)
        return stored and stored.result

    def _find(self, entry: str, packed: bool) -> "_Stored | None":
        if self.folder:
            with suppress(OSError, _DamagedError):
                status = (path := self.folder / entry).stat()
                return _read(path, packed, (status.st_ino, status.st_size, status.st_mtime_ns))
        return None

    def _keep(self, entry: str, result: object, inner: list[str], packed: bool) -> None:
        if self.folder and not self.is_read_only:
            path, content = self.folder / entry, pickle.dumps((result, inner), pickle.HIGHEST_PROTOCOL)
            content = zlib.compress(content) if packed else content
            with suppress(OSError):
                write_atomically(path, _seal(path.stem, content) + content, durable=False)

    def prune(self) -> None:
        """Delete each result that this object was not asked for. Call it after a whole build."""
        used = set(self._used)
        for stage in filter(Path.is_dir, self.folder.glob("*")) if self.folder else ():
            for name in os.listdir(stage):  # noqa: PTH208 - There are thousands, and a Path for each is slow.
                if f"{stage.name}/{name}" not in used:
                    with suppress(OSError):
                        (stage / name).unlink()


def _entry(function: Callable[..., object], *key: object) -> str:
    return f"{function.__name__.strip('_')}/{fingerprint(function, *key)}.pickle"


class _DamagedError(Exception):
    pass


class _Stored(NamedTuple):
    result: object
    inner: list[str]
    """The entries that it reused."""
    size: int


@cached(LRUCache(_MOST_BYTES_IN_MEMORY, getsizeof=attrgetter("size")), lock=Lock())
def _read(path: Path, packed: bool, _version: object) -> _Stored:
    """Remembered, for a process that builds again and again, as the dashboard does."""
    stored = path.read_bytes()
    if stored[:4] != _seal(path.stem, content := stored[4:]):
        raise _DamagedError
    content = zlib.decompress(content) if packed else content
    result, inner = pickle.loads(content)
    return _Stored(result, inner, len(content))


def _seal(name: str, content: bytes) -> bytes:
    return zlib.crc32(content, zlib.crc32(name.encode())).to_bytes(4)


def digest(*parts: object) -> str:
    """A short hash of values whose `repr` is the same in every process. Stored IDs are made with it."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def fingerprint(*parts: object) -> str:
    """A hash of data, functions and files. A large part may carry its own, as `fingerprint`."""
    known = [getattr(part, "fingerprint", None) or part for part in parts]
    # The day on which a row was recorded depends on the time zone.
    content = msgspec.json.encode([time.timezone, time.tzname, known], enc_hook=_as_plain)
    return hashlib.sha256(content).hexdigest()[:32]


def rows_fingerprint(rows: Sequence[object]) -> str:
    """Of frozen rows that were reused, and so are the very same objects in this process's next build."""
    return _held_with_fingerprint(tuple(rows))[1]


@cached(
    LRUCache(_MOST_ROWS_IN_MEMORY, getsizeof=lambda held: len(held[0])),
    key=lambda rows: tuple(map(id, rows)),
    lock=Lock(),
)
def _held_with_fingerprint(rows: tuple[object, ...]) -> tuple[tuple[object, ...], str]:
    """While the rows are held, no other object can have their IDs."""
    return rows, fingerprint(rows)


def _as_plain(part: object) -> object:
    if known := getattr(part, "fingerprint", None):
        return known
    match part:
        case BaseModel():
            return msgspec.Raw(part.__pydantic_serializer__.to_json(part))
        case FunctionType():
            return part.__qualname__, code_version(part.__module__)
        case Path():
            # A result never outlives the file that it was read from.
            try:
                status = part.stat()
            except FileNotFoundError:
                return False
            return part.name, status.st_size, status.st_mtime_ns
    raise TypeError


@cache
def code_version(module: str) -> str:
    return digest(sorted(code_of(module).items()))


def code_of(module: str) -> dict[str, str | None]:
    """The version of a module and of all that it imports, however indirectly, inside functions too."""
    versions, pending = {}, [module, __name__]
    for name in pending:
        if name not in versions:
            versions[name], imported = _source(name)
            pending += imported
    return versions


@cache
def _source(module: str) -> tuple[str | None, list[str]]:
    """A module's own version and its imports. A library's version is the state of its installed file."""
    package = module.partition(".")[0]
    if package not in ("pipelines", "spiders", "warehouse"):
        spec = find_spec(package)
        return fingerprint(Path(spec.origin)) if spec and spec.origin else None, []
    stem = _ROOT.joinpath(*module.split("."))
    with suppress(FileNotFoundError):
        text = (stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")).read_text("utf-8")
        return digest(text), [module.rpartition(".")[0] or module, *_imports(text)]
    return None, []


def _imports(source: str) -> Iterator[str]:
    # Not `ast`, which takes longer than most results do. A test holds this to the real import graph.
    for parent, names, whole in _IMPORT.findall(source):
        yield parent or whole
        if _is_package(parent):
            yield from (f"{parent}.{name}" for name in re.findall(r"\w+", names))


@cache
def _is_package(module: str) -> bool:
    return _ROOT.joinpath(*module.split("."), "__init__.py").exists()
