"""A refresh started from the dashboard. It is a process of its own, so it outlives the reader's visit."""

import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path

from dashboard import access
from pipelines.console import printable
from warehouse.home.folder import Home

COMMAND = [sys.executable, "-P", "-m", "pipelines", "refresh"]


@dataclass(frozen=True)
class RefreshProcess:
    process: "subprocess.Popen[bytes]"
    log: Path

    @property
    def exit_status(self) -> int | None:
        """None while it runs."""
        return self.process.poll()

    def progress(self) -> list[str]:
        if not self.log.exists():
            return []
        lines = self.log.read_text(encoding="utf-8", errors="replace").splitlines()
        return [printable(line) for line in lines if line.strip()]


_jobs: dict[Home, RefreshProcess] = {}
_lock = threading.Lock()


def latest(home: Home) -> RefreshProcess | None:
    return _jobs.get(home)


def start(home: Home) -> None:
    """Start a refresh, unless the last one is still running."""
    access.require_editor()
    with _lock:
        if (job := latest(home)) and job.exit_status is None:
            return
        log = home.cache / "dashboard-refresh.log"
        log.parent.mkdir(exist_ok=True)
        with log.open("wb") as output:
            process = subprocess.Popen(
                COMMAND, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=output
            )
        _jobs[home] = RefreshProcess(process, log)
