"""The brief's questions, in order, answered from one warehouse."""

from pathlib import Path

from pipelines.brief.document import BriefDocument
from pipelines.brief.reader import BriefReader
from pipelines.brief.sections.changed import what_changed
from pipelines.brief.sections.deferred import billed_not_counted
from pipelines.brief.sections.fabrics import which_is_winning
from pipelines.brief.sections.nvidia import what_nvidia_earns
from pipelines.brief.sections.others import who_else_is_paid
from pipelines.brief.sections.speed import speed_upgrade
from pipelines.brief.sections.view import what_would_change_it
from warehouse.database.query import connect
from warehouse.monitor.changes import Changes

_QUESTIONS = (
    which_is_winning,
    what_nvidia_earns,
    who_else_is_paid,
    billed_not_counted,
    speed_upgrade,
    what_would_change_it,
)
_HEALTH = """
SELECT
    today,
    (SELECT count(*) FROM checks WHERE NOT passed) AS failed,
    (SELECT count(*) FROM source_health WHERE needs_attention) AS ailing
FROM raw.today
"""


def compose(warehouse: Path, changes: Changes) -> BriefDocument:
    with connect(warehouse) as connection:
        reader = BriefReader(connection)
        sections = [answer(reader) for answer in _QUESTIONS]
        sections.append(what_changed(reader, changes))
        [health] = reader.rows(_HEALTH)
    preface = _preface(health["failed"], health["ailing"])
    return BriefDocument(health["today"], preface, sections, tuple(dict.fromkeys(reader.cited)))


def _preface(failed: int, ailing: int) -> str:
    faults = [
        f"{failed} data {'check fails' if failed == 1 else 'checks fail'}" if failed else "",
        f"{ailing} {'source needs' if ailing == 1 else 'sources need'} attention" if ailing else "",
    ]
    warning = f" {' and '.join(filter(None, faults))}: see Data health." if failed or ailing else ""
    return (
        "Quarters are calendar quarters unless marked FY. Ranges in brackets are bounds, not confidence "
        "intervals. “Not disclosed” means in no source on record. † marks unverified evidence: it was "
        f"relayed, and the source was not opened.{warning}"
    )
