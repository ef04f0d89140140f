"""The Prefect API that a flow reports to: the user's own, or a server of ours on loopback."""

import os
import re
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import NamedTuple

import orjson
from filelock import FileLock

from pipelines.console import say
from spiders.children import Child, child_process
from warehouse.errors import FabricscopeError
from warehouse.home.folder import Home

LOOPBACK = "127.0.0.1"
_START_SECONDS = 600
_DATABASE = "prefect.db"
_DAMAGE = re.compile(
    "not a database|malformed|already exists|duplicate column|no such (table|column|index)|locate revision"
)


class Api(NamedTuple):
    url: str
    server: Child | None
    """None where the server is the user's."""


def users_api() -> str | None:
    return os.environ.get("PREFECT_API_URL") or None


@contextmanager
def prefect_settings(home: Home) -> Iterator[None]:
    """The environment in which Prefect is to be imported, here and in child processes."""
    before = dict(os.environ)
    folder = home.root / "prefect"
    folder.mkdir(exist_ok=True)
    os.environ.update(
        FABRICSCOPE_HOME=str(home.root),
        PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL="CRITICAL",
        # Prefect starts children of its own, in which a folder called `warehouse` must not shadow ours.
        PYTHONSAFEPATH="1",
    )
    if users_api():
        os.environ.setdefault("PREFECT_HOME", str(folder))
    else:
        # The user's settings for other Prefect work must not lead our server to their database.
        for name in before:
            if re.match("PREFECT_.*(DATABASE|PROFILE|API_KEY)", name):
                del os.environ[name]
        no_proxy = ",".join(filter(None, [before.get("no_proxy") or before.get("NO_PROXY"), LOOPBACK]))
        os.environ.update(PREFECT_HOME=str(folder), NO_PROXY=no_proxy, no_proxy=no_proxy)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


@contextmanager
def prefect_api(home: Home, ui_port: int | None = None) -> Iterator[Api]:
    """Inside `prefect_settings`. With `ui_port` our server also schedules runs, and shows them there."""
    if url := users_api():
        yield Api(url, None)
        return
    port = _free_port(ui_port or 0)
    os.environ["PREFECT_API_URL"] = url = f"http://{LOOPBACK}:{port}/api"
    folder = home.root / "prefect"
    first_time = not (folder / _DATABASE).exists()
    say("Starting Prefect" + (" (the first start takes half a minute)" if first_time else ""))
    with ExitStack() as stack:
        # One at a time, since starting may migrate the database.
        with FileLock(home.lock("prefect")):
            server = _start(stack, folder, port, ui=ui_port is not None)
        from pipelines.flows.hosting.history import forget_old_runs

        forget_old_runs(url)
        yield Api(url, server)


def _start(stack: ExitStack, folder: Path, port: int, *, ui: bool, may_reset: bool = True) -> Child:
    log = folder / ("schedule-server.log" if ui else "refresh-server.log")
    orders = orjson.dumps({"port": port, "ui": ui}).decode()
    with log.open("wb") as file:
        server = stack.enter_context(
            child_process("pipelines.flows.hosting.server", orders, stdout=file, stderr=file, cwd=folder)
        )
    if _comes_up(server, port):
        return server
    words = log.read_text(encoding="utf-8", errors="replace")
    if may_reset and server.poll() is not None and _DAMAGE.search(words):
        say("Prefect's list of past runs is damaged, so a new one is started. None of your data is in it.")
        for path in folder.glob(f"{_DATABASE}*"):
            path.replace(folder / f"damaged-{path.name}")
        return _start(stack, folder, port, ui=ui, may_reset=False)
    last_error = next((line for line in reversed(words.splitlines()) if "Error" in line), "it gave no reason")
    raise FabricscopeError(f"Prefect's server did not start: {last_error.strip()}. Its log is {log}.")


def _comes_up(server: Child, port: int) -> bool:
    deadline = time.monotonic() + _START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError, HTTPException), closing(HTTPConnection(LOOPBACK, port, timeout=5)) as api:
            api.request("GET", "/api/health")
            if api.getresponse().status == 200:
                return True
        time.sleep(0.2)
    return False


def _free_port(wanted: int) -> int:
    try:
        with socket.create_server((LOOPBACK, wanted)) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        raise FabricscopeError(
            f"Port {wanted} is in use. Choose another with --port, or set PREFECT_API_URL if your own "
            "Prefect server is there."
        ) from error
