"""A brief or a results note, written in each of its formats."""

from pathlib import Path

from pipelines.brief.document import Document
from pipelines.brief.render import to_html, to_markdown
from warehouse.errors import DiskError
from warehouse.figures.wording import listed
from warehouse.home.files import write_atomically


def save_document(document: Document, stem: Path) -> list[Path]:
    """The paths of its Markdown, HTML and Word files. A failure names those that were not written."""
    # Imported here, so that a page does not wait for it.
    from pipelines.brief.word import to_docx

    contents = to_markdown(document).encode(), to_html(document).encode(), to_docx(document)
    paths = [stem.with_name(f"{stem.name}.{ending}") for ending in ("md", "html", "docx")]
    for done, (path, content) in enumerate(zip(paths, contents, strict=True)):
        try:
            write_atomically(path, content)
        except OSError as error:
            raise unwritten(paths[done:], error) from error
    return paths


def unwritten(paths: list[Path], error: OSError) -> DiskError:
    return DiskError(
        f"{listed([path.name for path in paths])} could not be written in {paths[0].parent}. "
        f"Is the disk full or read-only? {error.strerror or error}."
    )
