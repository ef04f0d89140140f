"""The main job on the lowest version of each dependency. `make test-lowest` runs this; it needs an index."""

import json
import os
import socket
import subprocess
import sys

import pytest

from spiders.edgar import company_facts_url
from tests.check_install import ROOT, UV
from tests.dashboard import support
from tests.dashboard.conftest import browser, page, profile  # noqa: F401
from tests.pipelines.flows.conftest import web  # noqa: F401
from tests.pipelines.flows.support import RELEASE, SHARE_SENTENCE, serve_release
from tests.spiders.invented import company_facts
from tests.spiders.web import reply, wait_for

PDF = f"""%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 2000 100] /Contents 4 0 R
  /Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica
  /Encoding /WinAnsiEncoding>> >> >>
>> endobj
4 0 obj <<>> stream
BT /F 12 Tf 10 50 Td ({SHARE_SENTENCE}) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
%%EOF""".encode()


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH")  # The installed product runs on its own data.
    environment = tmp_path / "environment"
    subprocess.run([*UV, "venv", "--python", sys.executable, environment], check=True)
    lowest = ["--python", environment, "--resolution", "lowest-direct"]
    subprocess.run([*UV, "pip", "install", *lowest, "-r", ROOT / "pyproject.toml", ROOT], check=True)
    return [str(environment / "bin" / "fabricscope")]


def test_the_schedule_fires_and_its_results_can_be_read(command, home, web, tmp_path, page, monkeypatch):  # noqa: F811
    serve_release(web)
    web[RELEASE], web["https://hook"], web[company_facts_url(1)] = PDF, reply(204), company_facts(1)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    log, variables = tmp_path / "log", os.environ | {"FABRICSCOPE_WEBHOOK": f"{web.address}/hook"}
    arguments = [*command, "schedule", "--cron", "* * * * * */10", "--port", port]
    with log.open("w") as file, subprocess.Popen(arguments, stderr=file, env=variables) as schedule:
        try:
            wait_for(lambda: web.times("https://hook") or schedule.poll() is not None, "a scheduled run", 400)
        finally:
            schedule.terminate()
    assert json.loads(next(seen.body for seen in web.seen if seen.body))["brief"], log.read_text()

    def rows(*arguments):
        result = subprocess.run([*command, *arguments, "--format", "json"], capture_output=True, text=True)
        assert result.returncode == 0 and "leak" not in result.stderr, result.stderr
        return json.loads(result.stdout)

    assert rows("sql", "SELECT value FROM vendor_quarterly WHERE vendor = 'acme'") == [{"value": 100e6}]
    assert rows("sql", f"FROM proposals WHERE source_url = '{RELEASE}'")
    assert rows("sql", "FROM record_bounds") and rows("paid")

    monkeypatch.setattr(support, "FABRICSCOPE", command)
    with support.serving(home) as address:
        assert "InfiniBand" in support.visit(page, address)
