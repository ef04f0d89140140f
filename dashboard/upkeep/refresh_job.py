"""A refresh started from the dashboard. It is a process of its own, so it outlives the reader's visit."""

import subprocess
import sys
import threading
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from dashboard import access
from pipelines.console import printable
from pipelines.flows.attention import last_refresh
from warehouse.home.folder import Home

COMMAND = [sys.executable, "-P", "-m", "pipelines", "refresh"]


@dataclass(frozen=True)
class RefreshProcess:
    process: "subprocess.Popen[bytes]"
    log: Path
    started_at: datetime

    @property
    def exit_status(self) -> int | None:
        """None while it runs."""
        return self.process.poll()

    def failed_unlogged(self, home: Home) -> bool:
        """As when a poll was running, or the disk is full. Then only its own output says why."""
        run = last_refresh(home)
        return bool(self.exit_status) and (run is None or run.started_at < self.started_at)

    def progress(self) -> list[str]:
        if not self.log.exists():
            return []
        lines = self.log.read_text(encoding="utf-8", errors="replace").splitlines()
        return [printable(line) for line in lines if line.strip()]


_jobs: dict[Home, RefreshProcess] = {}
_lock = threading.Lock()


def latest(home: Home) -> RefreshProcess | None:
    return _jobs.get(home)


def is_running(home: Home) -> bool:
    """Whoever started it."""
    job, run = latest(home), last_refresh(home)
    return bool((job and job.exit_status is None) or (run and run.state == "running"))


def start(home: Home) -> None:
    """Start a refresh, unless the last one is still running."""
    access.require_editor()
    with _lock:
        if (job := latest(home)) and job.exit_status is None:
            return
        now = datetime.now(UTC)
        log = home.cache / "dashboard-refresh.log"
        log.parent.mkdir(exist_ok=True)
        with log.open("wb") as output:
            process = subprocess.Popen(
                COMMAND, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=output
            )
        _jobs[home] = RefreshProcess(process, log, now)
