"""Each dashboard page, warm, beside a Streamlit page that holds one fixed chart; 20 readers at once; and
how long a saved entry takes to show.

    python -m benchmarks.dashboard [--runs N] [--readers N] [--no-browser]

"Browser" is from asking for the address to the page drawn in Chromium, with its scripts cached.
"Server" is from a new session's first message to the end of the page's run, over the same socket
that a browser uses. Both are medians, and the fixed chart is measured between the pages.
An entry is timed from the start of its saving to the end of the front page's run on the new figures.
"""

import argparse
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from benchmarks.speed import BARE, run
from dashboard.navigation import FRONT, SCRIPTS
from pipelines.edits.entry import enter
from tests.support import stated
from warehouse.home.folder import Home

TARGET = 3
ENTRY_TARGET = 6
PATIENCE = 180
# Without an ID the figure's page is only a search box.
SELECTIONS = {"figure": "?id=paid.nvidia.infiniband_revenue.2026Q2"}
PAGES = ["", "?as_of=2026-11-04", *(name + SELECTIONS.get(name, "") for name in SCRIPTS if name != FRONT)]
FIXED_CHART = """
import plotly.graph_objects as go
import streamlit as st

st.title("One fixed chart")
st.plotly_chart(go.Figure(go.Bar(x=list("abcdefgh"), y=list(range(8)))))
"""
STREAMLIT_FLAGS = [
    "--server.address=127.0.0.1",
    "--server.headless=true",
    "--server.fileWatcherType=none",
    "--browser.gatherUsageStats=false",
    "--runner.postScriptGC=false",
]
BROWSER_FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
DRAWN = """() => document.querySelector('h1')
    && document.querySelector('[data-test-script-state=notRunning]')
    && !document.querySelector('[data-testid=stSkeleton], [data-testid=stPlotlyChart]:not(:has(.main-svg))')
"""
Visit = Callable[[int, str], float]


@contextmanager
def server(arguments: list[str], port_flag: str, folder: Path) -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", *arguments, f"{port_flag}={port}"],
        env={**os.environ, "FABRICSCOPE_HOME": str(folder / "home")},
        stdout=subprocess.DEVNULL,
    )
    try:
        while not _is_listening(port):
            if process.poll() is not None:
                sys.exit("A server did not start.")
            time.sleep(0.1)
        yield port
    finally:
        process.terminate()
        process.wait()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def over_socket(port: int, page: str) -> float:
    return _run_page(port, page)[0]


def _run_page(port: int, page: str) -> tuple[float, str]:
    """Seconds for one run in a new session, and the HTML that it drew. Raises if the page shows an error."""
    request, drawn = BackMsg(), []
    request.rerun_script.page_name, _, request.rerun_script.query_string = page.partition("?")
    with connect(
        f"ws://127.0.0.1:{port}/_stcore/stream", max_size=None, proxy=None, open_timeout=PATIENCE
    ) as line:
        start = time.perf_counter()
        line.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(line.recv(PATIENCE, decode=False))
            element = message.delta.new_element
            if (
                element.HasField("exception")
                or element.alert.format == Alert.ERROR
                or message.HasField("page_not_found")
            ):
                raise RuntimeError(f"/{page} failed: {message}")
            drawn.append(element.html.body)
            if message.HasField("script_finished"):
                return time.perf_counter() - start, "".join(drawn)


@contextmanager
def in_browser() -> Iterator[Visit]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=BROWSER_FLAGS)
        tab = browser.new_page(viewport={"width": 1440, "height": 1000})

        def visit(port: int, page: str) -> float:
            tab.goto("about:blank")
            start = time.perf_counter()
            tab.goto(f"http://127.0.0.1:{port}/{page}")
            tab.wait_for_function(DRAWN, timeout=PATIENCE * 1000)
            return time.perf_counter() - start

        yield visit
        browser.close()


def compare(title: str, visit: Visit, ours: int, fixed: int, runs: int) -> None:
    print(f"\n{title:<20}{'page':>10}{'fixed chart':>14}{'ratio':>8}")
    for page in PAGES:
        pairs = [(visit(ours, page), visit(fixed, "")) for _ in range(runs + 1)][1:]
        own, base = (median(times) for times in zip(*pairs, strict=True))
        verdict = "" if own <= TARGET * base else f"  over {TARGET}×"
        print(f"/{page[:18]:<19}{own * 1000:>7.0f} ms{base * 1000:>11.0f} ms{own / base:>7.1f}×{verdict}")


def crowd(port: int, pages: list[str], readers: int) -> list[float]:
    """Every reader opens every page, each starting at a different one."""

    def read(reader: int) -> list[float]:
        return [over_socket(port, pages[(reader + step) % len(pages)]) for step in range(len(pages))]

    with ThreadPoolExecutor(readers) as pool:
        return [seconds for times in pool.map(read, range(readers)) for seconds in times]


def saved_entry(port: int, home: Home, runs: int) -> None:
    page, shown, bare = "?quarter=2026Q2", [], []
    _, before = _run_page(port, page)
    for step in range(runs + 1):
        # NVIDIA's bounds are the dearest to solve again.
        row = stated("nvidia", "networking_revenue", "FY2027Q2", 18_000 + 300 * step, note="Invented")
        start = time.perf_counter()
        enter(home, [row], file=None, override=True)
        _, after = _run_page(port, page)
        shown.append(time.perf_counter() - start)
        if after == before:
            sys.exit("The front page did not show the entry.")
        before = after
        bare.append(run(home, *BARE).seconds)
    # The first entry pays for this process's imports, which a running dashboard has behind it.
    own, base = median(shown[1:]), median(bare[1:])
    print(f"\nA saved entry shows in {own:.2f} s: {own / base:.1f} bare starts (target {ENTRY_TARGET})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--readers", type=int, default=20)
    parser.add_argument("--no-browser", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (script := folder / "fixed_chart.py").write_text(FIXED_CHART)
        with (
            server(["pipelines", "up", "--no-browser"], "--port", folder) as ours,
            server(["streamlit", "run", str(script), *STREAMLIT_FLAGS], "--server.port", folder) as fixed,
        ):
            compare("Server", over_socket, ours, fixed, options.runs)
            if not options.no_browser:
                with in_browser() as visit:
                    compare("Browser", visit, ours, fixed, options.runs)
            print(f"\n{options.readers} readers at once")
            for title, port, pages in (("Dashboard", ours, PAGES), ("Fixed chart", fixed, [""] * len(PAGES))):
                times = crowd(port, pages, options.readers)
                print(
                    f"{title:<12}{len(times)} pages, no error; median {median(times) * 1000:.0f} ms, "
                    f"95th percentile {quantiles(times, n=20)[-1] * 1000:.0f} ms"
                )
            saved_entry(ours, Home(folder / "home"), options.runs)


if __name__ == "__main__":
    main()
