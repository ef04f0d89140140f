"""Plain text as Markdown that reads the same, escaped no more than it must be: people read the source too."""

import re
from urllib.parse import quote

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_ACTIVE = re.compile(
    r"""[\\`*\[\]|~{}^]      # always
    | (?<![^\W_])_ | _(?![^\W_])  # an underscore, unless it is inside a word
    | \$(?!\d)               # a dollar before a digit cannot close a formula
    | !$                     # it would make an image of the footnote mark after it
    | (?<=\w):(?=//) | (?<=www)\.  # bare addresses become links
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?=#?\w+;)")
_MAIL = re.compile(r"(?<=\w)(?=@\w)")
_BLOCK_START = re.compile(r"^(\s*\d*)([-+#=:]|(?<=\d)[.)](?=\s|$))")


def one_line(text: str) -> str:
    return _CONTROL.sub("\ufffd", re.sub(r"\s+", " ", text))


def escaped(text: str) -> str:
    text = _ACTIVE.sub(r"\\\g<0>", _ENTITY.sub("&amp;", one_line(text)))
    # No backslash keeps an e-mail address from becoming a link, but an invisible joiner does.
    return _MAIL.sub("\u2060", text).replace("<", "&lt;").replace(">", "&gt;")


def at_line_start(markdown: str) -> str:
    """So that it opens no heading or list."""
    return _BLOCK_START.sub(r"\1\\\2", markdown.lstrip())


def address(url: str) -> str:
    return quote(url, safe="%/:?#@!&+,;=~")
