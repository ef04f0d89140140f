"""What went wrong while nobody was watching, for `status` and the dashboard. None of it needs a build."""

from collections.abc import Iterator
from typing import NamedTuple

from warehouse.home.folder import REFUSAL_SUFFIX, Home
from warehouse.home.settings import webhook_settings
from warehouse.stores.run_log import Run, runs

_SUBJECTS = {"refresh": "The last refresh", "poll": "The last poll of the feeds", "schedule": "The schedule"}


class Fault(NamedTuple):
    subject: str
    state: str
    detail: str

    @property
    def words(self) -> str:
        return f"{self.subject}: {self.state}. {self.detail}"


def last_refresh(home: Home) -> Run | None:
    """It may still be running."""
    return next((run for run in reversed(runs(home)) if run.kind == "refresh"), None)


def faults(home: Home) -> list[Fault]:
    ended = [run for run in reversed(runs(home)) if run.state != "running"]
    return [*_run_faults(ended), *_webhook_faults(home, ended), *_refused_files(home)]


def _run_faults(newest_first: list[Run]) -> Iterator[Fault]:
    """A refresh makes good any run before it, and any later run shows that the schedule's fault is past."""
    seen: set[str] = set()
    for run in newest_first:
        if run.kind not in seen and run.state in ("failed", "killed"):
            yield Fault(_SUBJECTS[run.kind], run.state, run.detail)
        if run.brief_fault:
            yield Fault("The brief", "not written", run.brief_fault)
        if run.kind == "refresh":
            return
        seen |= {run.kind, "schedule"}


def _webhook_faults(home: Home, newest_first: list[Run]) -> Iterator[Fault]:
    last = next((run for run in newest_first if run.webhook_tried), None)
    if last and last.webhook_fault and webhook_settings(home).webhook:
        detail = f"The message about the run of {last.started_at:%Y-%m-%d} was lost: {last.webhook_fault}."
        yield Fault("The webhook", "dead", detail)


def _refused_files(home: Home) -> Iterator[Fault]:
    for reason in sorted((home.inbox / "refused").glob(f"*{REFUSAL_SUFFIX}")):
        if (file := reason.with_name(reason.name.removesuffix(REFUSAL_SUFFIX))).exists():
            why = " ".join(reason.read_text("utf-8", errors="replace").strip().splitlines()[:2])
            advice = f"Mend it and move it back to the inbox, or delete it: {file}"
            yield Fault(f"The inbox file {file.name}", "refused", f"{' '.join(why.split())} {advice}")
