"""Child processes that cannot outlive their parent, even if it is killed.

A child leads a process group of its own, and reads its orders as one line of standard input. The parent
holds that pipe open; when it closes, for whatever reason, the child ends its whole group.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

_GRACE_SECONDS = 20
Child = subprocess.Popen[bytes]


@contextmanager
def child_process(
    module: str,
    orders: str,
    *,
    stdout: int | IO[bytes] | None = None,
    stderr: int | IO[bytes] | None = None,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
) -> Iterator[Child]:
    """Run a module that calls `take_orders`, and stop it on leaving."""
    command = [sys.executable, "-P", "-m", module]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=stdout, stderr=stderr, env=env, cwd=cwd, start_new_session=True
    ) as child:
        try:
            assert child.stdin
            # A child that died at once is judged by its exit status.
            with suppress(BrokenPipeError):
                _write_all(child.stdin.fileno(), orders.encode() + b"\n")
            yield child
        finally:
            _stop(child)


def _write_all(descriptor: int, content: bytes) -> None:
    while content:
        content = content[os.write(descriptor, content) :]


def _stop(child: Child) -> None:
    try:
        child.terminate()
        with suppress(subprocess.TimeoutExpired):
            child.wait(_GRACE_SECONDS)
    finally:
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):  # The group is already empty.
                os.killpg(child.pid, signal.SIGKILL)
        child.kill()


def take_orders() -> str:
    """In the child: read the orders, and from now on end with the parent."""
    orders = sys.stdin.buffer.readline().decode()
    # On Windows, Python freezes at start-up if its standard input is a pipe that another thread is reading
    # (CPython issue 78961). So the pipe moves to a descriptor that no process inherits.
    lifeline = os.dup(sys.stdin.fileno())
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    threading.Thread(target=_end_with_parent, args=[lifeline], daemon=True).start()
    return orders


def _end_with_parent(lifeline: int) -> None:
    while os.read(lifeline, 1):
        continue
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(1)
