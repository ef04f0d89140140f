"""Ways to open the dashboard in a test: in this process, or as a real server with a browser."""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import lxml.html
from playwright.sync_api import TimeoutError as BrowserTimeoutError
from playwright.sync_api import expect

import dashboard
from dashboard.navigation import SECTIONS
from tests.support import FABRICSCOPE

APP = Path(dashboard.__file__).with_name("app.py")
PAGES = [name for entries in SECTIONS.values() for name, *_ in entries]
PATIENCE = 180
"""Seconds. Generous, because the machine may be busy."""
expect.set_options(timeout=PATIENCE * 1000)
HOSTILE = "<b>x</b> **$1 and $2** [a](javascript:b)"


def _documents(app):
    return [lxml.html.fromstring(element.proto.body) for element in app.get("html")]


def _words(node):
    for block in node.xpath(".//td | .//th | .//div | .//*[@class='fs-small']"):
        block.text = f" {block.text or ''}"
    return " ".join(node.text_content().split())


def text_of(app):
    """Everything that an AppTest's page says: the kit's HTML as text, and Markdown unescaped."""
    kinds = ("title", "header", "subheader", "markdown", "caption", "info", "success", "warning", "error")
    written = [
        element.value.replace("\\", "").replace("\u2060", "") for kind in kinds for element in app.get(kind)
    ]
    return "\n".join([*written, *(_words(node) for node in _documents(app) if node.tag != "style")])


def tables_of(app):
    """Each `ui.table` on an AppTest's page, as a list of dicts from heading to text."""
    return [
        [
            dict(zip(map(_words, table.iter("th")), map(_words, row), strict=True))
            for row in table.find("tbody")
        ]
        for node in _documents(app)
        for table in node.iter("table")
    ]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving(home, *flags, cwd=None, **environment):
    """Run `fabricscope up` on a home folder, and give its address."""
    port, log = free_port(), home.root / "server.log"
    command = [*FABRICSCOPE, "up", "--port", str(port), *(flags or ["--no-browser"])]
    environment = {**os.environ, "FABRICSCOPE_HOME": str(home.root), **environment}
    with log.open("w") as output:
        server = subprocess.Popen(command, env=environment, cwd=cwd, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + PATIENCE
        while "Fabricscope is at" not in log.read_text():
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.send_signal(signal.SIGTERM)
        try:
            server.wait(30)
        finally:
            server.kill()


def settle(page):
    """Wait until the page has run to its end and is drawn."""
    page.wait_for_selector("h1, [data-testid=stAlert], [data-testid=stException]")
    page.wait_for_selector('[data-testid=stApp][data-test-script-state="notRunning"]')
    page.wait_for_function(
        """() => !document.querySelector('[data-testid=stSkeleton], [data-stale=true]') &&
        !document.querySelector('[data-testid=stPlotlyChart]:not(:has(.main-svg))')"""
    )
    assert not page.locator("[data-testid=stException]").all_inner_texts()


def visit(page, address):
    """Open an address in the browser, and give the text of the page's main part."""
    page.goto(address)
    settle(page)
    return page.get_by_test_id("stMain").inner_text()


def menu_link(page, title):
    return page.get_by_test_id("stSidebar").get_by_role("link", name=title)


def go_to(page, title):
    menu_link(page, title).click()
    expect(page.locator("h1")).to_have_text(title)
    settle(page)


def pick(page, label, option, typed=None, exact=False):
    """Choose from a list. A page that is still moving can close the list, which is then opened again."""
    box = page.get_by_role("combobox", name=label).first
    for _ in range(PATIENCE // 10):
        if typed:
            box.fill(typed)
        else:
            box.click()
        with suppress(BrowserTimeoutError):
            page.get_by_role("option", name=option, exact=exact).first.click(timeout=10_000)
            return
        box.blur()
    raise AssertionError(f"{label} did not offer {option}")
