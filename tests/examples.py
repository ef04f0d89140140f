"""Run a page's `console` blocks, and give the page with what each command really prints.

Under a command, a line `...` stands for lines left out: the lines above it are the output's first, and those
below it its last. A command with nothing under it gets its first few lines.
"""

import io
import re
import shlex
import textwrap
from contextlib import redirect_stderr, redirect_stdout

import pytest

from pipelines.cli import main

LEFT_OUT = "..."
FIRST_LINES = 5
WIDTH = 160
_BLOCK = re.compile(r"(?<=^```console\n).*?(?=^```)", re.MULTILINE | re.DOTALL)
_EXAMPLE = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def with_output(text, run):
    def example(match):
        command, shown = match.groups()
        return "".join(f"{line}\n" for line in [f"$ {command}", *_excerpt(run(command), shown.splitlines())])

    return _BLOCK.sub(lambda block: _EXAMPLE.sub(example, block[0]), text)


def _excerpt(lines, shown):
    if shown and LEFT_OUT not in shown:
        return lines
    first = shown.index(LEFT_OUT) if shown else FIRST_LINES
    last = len(shown) - first - 1 if shown else 0
    return (
        lines if len(lines) <= first + last + 1 else [*lines[:first], LEFT_OUT, *lines[len(lines) - last :]]
    )


def printed(command, home):
    """Standard output and error together, as a terminal shows them."""
    program, *arguments = shlex.split(command.replace("\\\n", " "), comments=True)
    assert program == "fabricscope", command
    screen = io.StringIO()
    with redirect_stdout(screen), redirect_stderr(screen), pytest.raises(SystemExit) as stop:
        main(arguments)
    assert stop.value.code in (None, 0, 3), (command, screen.getvalue())
    text = screen.getvalue().replace(str(home.root), "$FABRICSCOPE_HOME")
    return [part for line in text.strip("\n").splitlines() for part in _fitted(line.rstrip())]


def _fitted(line):
    """A long row of a table is cut, and any other long line is wrapped."""
    if len(line) <= WIDTH:
        return [line]
    if "   " in line or "──" in line:
        return [f"{line[: WIDTH - 1]}…"]
    return textwrap.wrap(line, 110, subsequent_indent="  ")
