import socket
import sys
import time
from http.client import HTTPConnection

from tests.dashboard.support import PATIENCE, serving


def test_a_port_in_use_is_a_clear_error(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("up", "--port", taken.getsockname()[1])
    assert result.status == 1
    assert "is in use" in result.err


def test_an_empty_host_does_not_mean_every_address(cli):
    assert cli("up", "--host", "").status == 2


def test_it_serves_from_any_folder_and_opens_the_browser(built_home, tmp_path):
    for package in ("warehouse", "dashboard"):
        (tmp_path / package).mkdir()
        (tmp_path / package / "__init__.py").write_text("raise SystemExit('the wrong package')")
    opened, browser = tmp_path / "opened", tmp_path / "browser.py"
    browser.write_text(f"import sys, pathlib; pathlib.Path({str(opened)!r}).write_text(sys.argv[1])")
    with serving(
        built_home, "--host", "127.0.0.1", cwd=tmp_path, BROWSER=f"{sys.executable} {browser} %s"
    ) as address:
        connection = HTTPConnection(address.removeprefix("http://"))
        connection.request("GET", "/_stcore/health")
        assert connection.getresponse().read() == b"ok"
        connection.close()
        deadline = time.monotonic() + PATIENCE
        while not (opened.exists() and opened.read_text()) and time.monotonic() < deadline:
            time.sleep(0.1)
    assert opened.read_text() == f"{address}/"
