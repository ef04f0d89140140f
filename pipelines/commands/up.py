import errno
import os
import socket
import subprocess
import sys
from typing import Annotated

import typer

from pipelines.console import say
from pipelines.load.rebuild import ensure_warehouse
from warehouse.errors import FabricscopeError, InputError
from warehouse.home.folder import Home

app = typer.Typer()
USUAL_PORTS = range(8501, 8521)


@app.command()
def up(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Default: 8501, or the next one that is free.")
    ] = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Any but loopback makes the dashboard read-only.")
    ] = "127.0.0.1",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
) -> None:
    """Serve the dashboard."""
    host = host.strip().strip("[]")
    port = _free_port(host, range(port, port + 1) if port else USUAL_PORTS)
    home = Home.open()
    try:
        ensure_warehouse(home)
    except FabricscopeError as error:
        if not home.warehouse.exists():
            raise
        say(f"The rebuild failed, so the last warehouse is shown: {error}")
    flags = [] if no_browser else ["--browser"]
    command = [sys.executable, "-P", "-m", "dashboard", host, str(port), *flags]
    if os.name == "nt":
        raise typer.Exit(subprocess.call(command))
    # The server takes this process's place, so a signal reaches it and no child can be left behind.
    os.execv(sys.executable, command)


def _free_port(host: str, ports: range) -> int:
    if not host:
        raise InputError("--host is empty. Give an address, such as 127.0.0.1.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in ports:
        try:
            socket.create_server((host, port), family=family).close()
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}") from error
        else:
            return port
    raise FabricscopeError(
        f"Port {ports[0]} is in use, perhaps by a dashboard that is already up. Choose another with --port."
    )
