"""Start the server: `python -P -m dashboard HOST PORT [--browser]`. `fabricscope up` runs this."""

import os
import sys
import threading
import time
import webbrowser
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from streamlit import net_util
from streamlit.web import cli

from dashboard.access import is_loopback
from pipelines.console import say
from warehouse.home.folder import Home

_FIXED = {
    "server.headless": "true",
    "server.fileWatcherType": "none",
    "server.enableAgentApi": "false",
    "browser.gatherUsageStats": "false",
    "global.developmentMode": "false",
    "logger.hideWelcomeMessage": "true",
    "runner.magicEnabled": "false",
    # A full collection after every run costs more than a warm page does.
    "runner.postScriptGC": "false",
    "client.toolbarMode": "viewer",
    "client.showErrorDetails": "none",
    "client.showErrorLinks": "false",
    # The grid's own CSV export would hand a spreadsheet unescaped formulas.
    "client.disableDataExport": "true",
    "theme.light.primaryColor": "#5B4BC4",
    "theme.dark.primaryColor": "#8272E8",
    "theme.baseFontSize": "15",
}


def server_flags(home: Home, host: str, port: int) -> list[str]:
    options = [*_FIXED.items(), ("server.address", host), ("server.port", str(port))]
    if is_loopback(host) and "STREAMLIT_SERVER_ALLOWED_HOSTS" not in os.environ:
        # Else a web page could reach this server by pointing a name of its own at loopback.
        options += [("server.allowedHosts", name) for name in sorted({"localhost", "127.0.0.1", "::1", host})]
    if (secrets := home.root / "secrets.toml").exists():
        options.append(("secrets.files", str(secrets)))
    return [f"--{name}={value}" for name, value in options]


def _announce(host: str, port: int, browser: bool) -> None:
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    while not _answers(reachable, port):
        time.sleep(0.1)
    path = os.environ.get("STREAMLIT_SERVER_BASE_URL_PATH", "").strip("/")
    address = f"http://{f'[{reachable}]' if ':' in reachable else reachable}:{port}/{path}"
    say(f"Fabricscope is at {address} (Ctrl+C stops it)")
    if not is_loopback(host):
        say(f"It listens on {host}, so it is read-only for everyone but signed-in editors.")
    if browser:
        webbrowser.open(address)


def _answers(host: str, port: int) -> bool:
    connection = HTTPConnection(host, port, timeout=5)
    try:
        connection.request("GET", "/")
        connection.getresponse()
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()
    return True


def keep_offline() -> None:
    """Streamlit asks outside hosts for this machine's addresses when it does not know an Origin."""
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)


def main(host: str, port: str, *flags: str) -> None:
    keep_offline()
    threading.Thread(target=_announce, args=(host, int(port), "--browser" in flags), daemon=True).start()
    script = Path(__file__).with_name("app.py")
    cli.main(["run", str(script), *server_flags(Home.open(), host, int(port))], prog_name="streamlit")


if __name__ == "__main__":
    main(*sys.argv[1:])
