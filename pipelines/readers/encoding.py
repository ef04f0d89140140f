"""A user's bytes to text."""

from charset_normalizer import from_bytes

from pipelines.readers.errors import UnreadableError

# With more code pages, the € and curly quotes of a short Windows file are taken for another script.
WESTERN = ("cp1252", "latin_1")
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", *WESTERN]


def decode(content: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    # Every byte must fit, but only the opening is judged by its looks: figures and signs look like noise.
    match = from_bytes(
        content, steps=1, chunk_size=64, threshold=1, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        raise UnreadableError("it is neither text nor an xlsx workbook. If it is text, save it as UTF-8")
    return str(match), match.encoding
