"""Join wrapped lines into paragraphs again, across double spacing and the heads and numbers of pages."""

import re
from collections import Counter
from collections.abc import Sequence

from pipelines.readers.documents.article import BULLET, is_title_case

_SHORTEST_WRAP = 50
_FULL_LINE = 0.7
"""Of the usual width. A shorter line was ended on purpose."""
_SHARE_BROKEN = 0.2
_FEWEST_PAGES = 3
_FRESH_START = re.compile(r"#|[A-Z][\w.'-]*(?: [A-Z][\w.'-]*){0,3}:\s")
_CLOSED = re.compile(r"""[.!?:]["')]*$""")
_RULE = re.compile(r"[=_-]{4,}")
_PAGE_NUMBER = re.compile(r"(?:page |- ?)?\d{1,3}(?: of \d{1,3}| ?-)?", re.IGNORECASE)
_DANGLING = re.compile(
    r"(?:^| )(?:an?|the|our|of|to|in|at|by|for|from|with|and|is|are|was|were|be|than|between|approximately)$"
)


def is_closed(line: str) -> bool:
    return _CLOSED.search(line[-8:]) is not None


def is_dangling(line: str) -> bool:
    """Whether it stops on a word that no sentence, heading or label ends with."""
    return _DANGLING.search(line[-20:]) is not None


def usual_width(lines: Sequence[str]) -> int:
    lengths = sorted(len(line) for line in lines if line)
    return max(lengths[len(lengths) * 9 // 10], _SHORTEST_WRAP) if lengths else 0


def runs_on(before: str, line: str, width: int) -> bool:
    if BULLET.match(line) or before.startswith("#"):
        return False
    # Text that was taken from a page breaks wherever its type changed, as after "Revenue:" in bold.
    is_labelled = before.endswith((":", " --", " –", " —")) and line.startswith("$")
    if BULLET.fullmatch(before) or is_dangling(before) or is_labelled or line.startswith((",", ";")):
        return not line.startswith("#")
    if _RULE.fullmatch(before) or _RULE.fullmatch(line):
        return False
    if _FRESH_START.match(line) or is_closed(before):
        return False
    return line[0].islower() or (len(before) >= _FULL_LINE * width and not is_title_case(before))


def is_broken(before: str, line: str, width: int) -> bool:
    """Whether a sentence plainly goes on, whatever stands between the two lines."""
    is_midway = line[0].islower() or line[0] == "$" or is_dangling(before) or before.endswith(",")
    return is_midway and len(before) >= _FULL_LINE * _SHORTEST_WRAP and runs_on(before, line, width)


def paragraphs(lines: Sequence[str]) -> list[str]:
    width = usual_width(lines)
    filled = _without_page_heads([(at, line) for at, line in enumerate(lines) if line], width)
    pairs = list(zip([(0, ""), *filled], filled, strict=False))
    broken = [at > last + 1 and is_broken(before, line, width) for (last, before), (at, line) in pairs]
    step = 2 if sum(broken) > _SHARE_BROKEN * len(filled) else 1
    joined: list[list[str]] = []
    for ((last, before), (at, line)), goes_on in zip(pairs, broken, strict=True):
        if goes_on or (before and at <= last + step and runs_on(before, line, width)):
            joined[-1].append(line)
        else:
            joined.append([line])
    return [" ".join(paragraph) for paragraph in joined]


def _without_page_heads(filled: list[tuple[int, str]], width: int) -> list[tuple[int, str]]:
    """Only those that interrupt a sentence go, since a speaker's name is repeated too."""
    shapes = [re.sub(r"\d+", "0", line) for _, line in filled]
    counts = Counter(shapes)
    kept: list[tuple[int, str]] = []
    heads: list[tuple[int, str]] = []
    for (at, line), shape in zip(filled, shapes, strict=True):
        is_repeated = counts[shape] >= _FEWEST_PAGES and not re.search(r"[$%]|illion|^[a-z]", line)
        if is_repeated or _PAGE_NUMBER.fullmatch(line):
            heads.append((at, line))
            continue
        kept += [] if heads and kept and is_broken(kept[-1][1], line, width) else heads
        kept.append((at, line))
        heads = []
    return kept + heads
