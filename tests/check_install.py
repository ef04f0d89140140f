"""The product installed outside the checkout. `make test-install` runs this; it needs a package index."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from spiders.edgar import company_facts_url
from tests.dashboard import support
from tests.dashboard.conftest import browser, page, profile  # noqa: F401
from tests.filings import CIK, company_facts, filing
from tests.spiders.web import serving as serving_web

ROOT = Path(__file__).parents[1]
UV = [sys.executable, "-m", "uv", "--quiet"]


def wheel(folder):
    subprocess.run([*UV, "build", "--wheel", "--out-dir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def git_url(_):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_it_works_beside_a_users_own_warehouse(source, home, tmp_path, page, monkeypatch):  # noqa: F811
    # The installed product must run on its own data, not on the tests'.
    monkeypatch.delenv("PYTHONPATH")
    environment, work = tmp_path / "environment", tmp_path / "work"
    subprocess.run([*UV, "venv", "--python", sys.executable, environment], check=True)
    pinned = ["--python", environment, "--constraints", ROOT / "constraints.txt"]
    subprocess.run([*UV, "pip", "install", *pinned, source(tmp_path)], check=True)
    for package in ("warehouse", "pipelines", "spiders", "dashboard"):
        (work / package).mkdir(parents=True)
        (work / package / "__init__.py").write_text("raise SystemExit('the wrong package was imported')")
    command = [str(environment / "bin" / "fabricscope")]

    with serving_web() as web:
        web[company_facts_url(CIK)] = company_facts(filing("2024-05-01", "10-Q", {"2024Q1": 111}))

        def run(*arguments):
            variables = {**os.environ, **web.environment}
            return subprocess.run(
                [*command, *arguments], cwd=work, env=variables, capture_output=True, text=True
            )

        assert run("vendor", "add", "acme", "--cik", str(CIK)).returncode == 0
        refresh = run("refresh", "--source", "sec", "--vendor", "acme")
    # The invented filer has no filing list, so the run is published as incomplete.
    assert refresh.returncode == 3, refresh.stderr
    assert "111,000,000" in run("sql", "SELECT value FROM vendor_quarterly WHERE vendor = 'acme'").stdout

    monkeypatch.setattr(support, "FABRICSCOPE", command)
    with support.serving(home, cwd=work) as address:
        assert "InfiniBand" in support.visit(page, address)
        assert page.locator(".sankey-link").count() > 3


def test_the_readmes_command_opens_the_dashboard_without_make(home, page, monkeypatch):  # noqa: F811
    monkeypatch.delenv("PYTHONPATH")
    (options,) = re.findall(r"^uvx (.+) up$", (ROOT / "README.md").read_text(), re.MULTILINE)
    monkeypatch.setattr(support, "FABRICSCOPE", [*UV, "tool", "run", *options.split()])
    with support.serving(home, cwd=ROOT) as address:
        assert "InfiniBand" in support.visit(page, address)
