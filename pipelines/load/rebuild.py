"""Keep the warehouse in step with its inputs. Finding it fresh costs no heavy import."""

import gc
import hashlib
import os
import shutil
import zlib
from collections.abc import Iterator
from datetime import date, datetime
from functools import cache, lru_cache
from pathlib import Path

from pipelines.console import say
from warehouse.errors import DiskError
from warehouse.home.collector import collector_paused
from warehouse.home.files import TEMPORARY_SUFFIX, write_atomically
from warehouse.home.folder import Home

PAST_BUILDS_KEPT = 12
_CODE = [Path(__file__).parents[2] / package for package in ("pipelines", "spiders", "warehouse")]


def ensure_warehouse(home: Home) -> Path:
    """The warehouse's path, after `update_warehouse`, with a warning if it is old."""
    if why_old := update_warehouse(home):
        say(f"Warning: {why_old}")
    return home.warehouse


def update_warehouse(home: Home) -> str | None:
    """Build it if it is missing, altered or behind its inputs. If the disk forbids that, say so."""
    try:
        if not _is_fresh(home, _fingerprint(home)):
            rebuild(home, unless_fresh=True)
    except (DiskError, OSError) as error:
        if not home.warehouse.exists():
            raise
        built = datetime.fromtimestamp(home.warehouse.stat().st_mtime)
        return (
            f"These figures are old: they were built on {built:%Y-%m-%d at %H:%M}, and no new warehouse can "
            f"be written in {home.root}. Is the disk full or read-only? {error.__cause__ or error}."
        )
    return None


def rebuild(home: Home, *, unless_fresh: bool = False) -> None:
    from filelock import FileLock

    from warehouse.starter.editions import keep_edition

    with FileLock(home.lock("build")):
        # Taken first, so that an entry made during the build leaves it stale.
        fingerprint = _fingerprint(home)
        if unless_fresh and _is_fresh(home, fingerprint):
            return
        if home.as_of:
            _make_room(home)
        for leftover in home.warehouse.parent.glob(f".{home.warehouse.name}.*{TEMPORARY_SUFFIX}"):
            shutil.rmtree(leftover, ignore_errors=True)
        keep_edition(home)
        build_file(home, home.warehouse)
        write_atomically(_stamp_path(home), _stamp(home, fingerprint), durable=False)


def _make_room(home: Home) -> None:
    """For one more past day's warehouse, by deleting those that were built longest ago."""
    folder = home.warehouse.parent
    folder.mkdir(parents=True, exist_ok=True)
    others = sorted(set(home.past_builds.iterdir()) - {folder}, key=lambda other: -other.stat().st_mtime_ns)
    for oldest in others[PAST_BUILDS_KEPT - 1 :]:
        shutil.rmtree(oldest, ignore_errors=True)


def build_file(home: Home, path: Path, *, starter: bool = True) -> None:
    with collector_paused():
        from pipelines.load.gather import gather
        from warehouse.assemble import assemble
        from warehouse.database.publish import publish

        # This files the modules among the old objects, which the next collection passes over.
        gc.freeze()
        gc.unfreeze()
        inputs = gather(home, starter=starter)
        is_kept = path == home.warehouse
        publish(assemble(inputs), path, inputs.cache, like=Home(home.root).warehouse if is_kept else None)
        if is_kept and not home.as_of:
            inputs.cache.prune()


def build_id(home: Home) -> str:
    """Changes whenever the warehouse file does. Caches are keyed on it."""
    status = home.warehouse.stat()
    return f"{status.st_ino}-{status.st_size}-{status.st_mtime_ns}"


def _stamp_path(home: Home) -> Path:
    return (home.warehouse.parent if home.as_of else home.cache) / "last-build"


def _stamp(home: Home, fingerprint: str) -> bytes:
    return f"{fingerprint} {_checksum(home.warehouse, build_id(home))}".encode()


@lru_cache(maxsize=PAST_BUILDS_KEPT + 1)
def _checksum(path: Path, _build_id: str) -> int:
    """Shows a corrupt warehouse. The dashboard asks on every page, so it is taken once for each build."""
    return zlib.crc32(path.read_bytes())


def _is_fresh(home: Home, fingerprint: str) -> bool:
    try:
        return _stamp_path(home).read_bytes() == _stamp(home, fingerprint)
    except FileNotFoundError:
        return False


def _fingerprint(home: Home) -> str:
    # The day counts too: what is stale or overdue depends on it.
    return _digest(
        home.as_of or date.today(), _code_state(), folders=[home.archive, home.ledger, home.catalog]
    )


@cache
def _code_state() -> str:
    """Taken once: a process runs the code that it began with, whatever is installed meanwhile."""
    return _digest(folders=_CODE)


def _digest(*parts: object, folders: list[Path]) -> str:
    files = sorted(line for folder in folders for line in _listing(folder))
    return hashlib.sha256(repr((parts, files)).encode()).hexdigest()


def _listing(folder: str | Path) -> Iterator[tuple[str, int, int]]:
    try:
        entries = list(os.scandir(folder))
    except FileNotFoundError:
        return
    for entry in entries:
        if entry.name.startswith(".") or entry.name == "__pycache__":
            continue
        if entry.is_dir():
            yield from _listing(entry.path)
        else:
            status = entry.stat()
            yield entry.path, status.st_size, status.st_mtime_ns
