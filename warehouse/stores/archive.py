"""Raw bytes, stored once by hash and compressed, with a log of where and when each came from."""

import gzip
import hashlib
import json
import os
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Generic, Literal, TypeVar

from filelock import FileLock
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from warehouse.errors import FabricscopeError
from warehouse.home.files import write_atomically
from warehouse.home.folder import Home

DocumentKind = Literal[
    "company_facts",
    "filing_list",
    "filing",  # inline XBRL or an XBRL instance
    "filing_index",
    "tickers",
    "release",  # an earnings release's exhibit
    "feed",
    "listing",  # a sitemap or a page of links
    "article",  # a page, plain text or a PDF to be read as prose
    "top500",
    "notice",  # a 6-K that holds no results, and is not read
    "rates",
    "monthly_revenue",
]
MANUAL_SOURCE = "manual"
_PACKED = ".gz"
M = TypeVar("M", bound=BaseModel)


class UnreadableDocumentError(FabricscopeError):
    """A stored file is missing, or no longer has its hash."""


class Document(BaseModel):
    model_config = ConfigDict(frozen=True)

    sha256: str = Field(pattern=r"^[0-9a-f]{64}$")
    kind: DocumentKind
    source: str
    """A source in the catalog, or `manual` for a file that the user gave."""
    fetched_at: AwareDatetime
    vendor: str | None = None
    url: str | None = None
    """The real address, never a mirror's."""
    name: str | None = None
    """A saved file's name."""
    meta: dict[str, str] = Field(default_factory=dict)
    """What the bytes do not say: `accession`, `form`, `filed_on`, `period`, `published_on`, `etag`, …"""

    @property
    def title(self) -> str:
        return self.url or self.name or self.sha256[:12]


class Log(Generic[M]):
    """An append-only JSON Lines file, in which a torn or damaged line costs only itself."""

    def __init__(self, path: Path, model: type[M], lock: Path) -> None:
        self.path, self._model, self._lock = path, model, FileLock(lock)
        self.damaged_lines: list[int] = []
        """Line numbers that the last `read` could not use."""

    def append(self, item: M) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._lock, self.path.open("a+b") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - 1))
            if file.read(1) not in (b"", b"\n"):
                file.seek(0)
                last = file.read().rpartition(b"\n")[2]
                if _is_torn(last):  # A write that was cut off never counted, so it goes.
                    file.truncate(file.tell() - len(last))
                else:
                    file.write(b"\n")
            file.write(item.model_dump_json(exclude_defaults=True).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())

    def read(self) -> Iterator[M]:
        self.damaged_lines = []
        lines = (self.path.read_bytes() if self.path.exists() else b"").split(b"\n")
        if _is_torn(lines[-1]):
            lines.pop()
        for number, line in enumerate(lines, start=1):
            try:
                yield self._model.model_validate_json(line.removeprefix(BOM_UTF8))
            except ValidationError:
                self.damaged_lines.append(number)


def _is_torn(last_line: bytes) -> bool:
    """Of what follows the last newline. An editor may drop only that newline, which leaves whole JSON."""
    try:
        json.loads(last_line)
    except ValueError:
        return True
    return False


class Archive:
    def __init__(self, home: Home) -> None:
        self._folder = home.archive
        self.index = Log(home.archive / "documents.jsonl", Document, home.lock("archive"))

    def documents(self) -> list[Document]:
        """Oldest first. An address appears again for each change in its content."""
        return list(self.index.read())

    def store(
        self,
        content: bytes,
        *,
        kind: DocumentKind,
        source: str,
        vendor: str | None = None,
        url: str | None = None,
        name: str | None = None,
        meta: dict[str, str] | None = None,
    ) -> Document:
        """Keep the bytes, mending a damaged copy, and log them. The caller decides whether they are news."""
        document = Document(
            sha256=hashlib.sha256(content).hexdigest(),
            kind=kind,
            source=source,
            fetched_at=datetime.now(UTC),
            vendor=vendor,
            url=url,
            name=name,
            meta=meta or {},
        )
        if not self.is_intact(document):
            packed = self.path(document).with_suffix(_PACKED)
            write_atomically(packed, gzip.compress(content, compresslevel=6, mtime=0))
        self.index.append(document)
        return document

    def path(self, document: Document) -> Path:
        """The compressed copy if there is one. Format 1 stored plain copies, and those stay as they are."""
        plain = self._folder.joinpath("objects", document.sha256[:2], document.sha256)
        packed = plain.with_suffix(_PACKED)
        return packed if packed.exists() else plain

    def read(self, document: Document) -> bytes:
        path = self.path(document)
        try:
            content = gzip.decompress(path.read_bytes()) if path.suffix else path.read_bytes()
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise UnreadableDocumentError(
                f"the stored copy {path.name[:12]} is damaged: it cannot be unpacked"
            ) from error
        except OSError as error:
            raise UnreadableDocumentError(
                f"the stored copy {path.name[:12]} cannot be read: {error.strerror}"
            ) from error
        if hashlib.sha256(content).hexdigest() != document.sha256:
            raise UnreadableDocumentError(
                f"the stored copy {path.name[:12]} is damaged: its hash has changed"
            )
        return content

    def is_intact(self, document: Document) -> bool:
        try:
            self.read(document)
        except UnreadableDocumentError:
            return False
        return True
