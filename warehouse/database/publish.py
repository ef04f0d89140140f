"""Write tables and views to a new DuckDB file, check it, and swap it in whole."""

import shutil
import stat
import time
from collections.abc import Iterable
from pathlib import Path

import duckdb

from warehouse.database.draft import write_draft
from warehouse.database.tables import Table
from warehouse.errors import DiskError, FabricscopeError
from warehouse.home.cache import Cache
from warehouse.home.files import sync_folder, temporary_beside

_SWAP_ATTEMPTS = 50


def publish(
    batches: Iterable[list[Table]], path: Path, cache: Cache | None = None, like: Path | None = None
) -> None:
    """Replace the file at `path`, or raise and leave it as it was. `like` is another build to start from."""
    scratch = temporary_beside(path)
    draft = scratch / "draft.duckdb"
    try:
        scratch.mkdir()
        write_draft(batches, draft, like or path, cache or Cache())
        # DuckDB's own shell opens a file for writing unless it cannot, and would lock readers out.
        draft.chmod(draft.stat().st_mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
        _log_of(path).unlink(missing_ok=True)
        _swap(draft, path)
    except (duckdb.Error, OSError) as error:
        # A checkpoint that cannot be written is fatal to DuckDB.
        on_disk = isinstance(error, OSError | duckdb.IOException | duckdb.FatalException)
        kind = DiskError if on_disk else FabricscopeError
        raise kind(f"The build failed, and the last warehouse stands: {error}") from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.wal")


def _swap(draft: Path, path: Path) -> None:
    for attempts_left in reversed(range(_SWAP_ATTEMPTS)):
        try:
            draft.replace(path)
            break
        except PermissionError:
            # Windows will not replace a file that is read-only, or while a reader has it open.
            if not attempts_left:
                raise
            path.chmod(stat.S_IREAD | stat.S_IWRITE)
            time.sleep(0.1)
    sync_folder(path.parent)
