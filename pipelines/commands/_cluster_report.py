"""What `fabricscope cluster` prints: a report for a reader, or one section's rows for a script."""

from collections.abc import Callable

from pipelines.console import Format, print_rows, printable, say
from warehouse.cluster import notes, report, rows
from warehouse.cluster.compare import Comparison
from warehouse.cluster.fit import Fit

Block = str | list[report.TextRow]


def print_cluster(
    comparison: Comparison, fit: Fit, label: Callable[[str], str], section: str | None, style: Format
) -> None:
    if style is Format.TABLE:
        sections = _sections(comparison, fit, label)
        for name in [section] if section else sections:
            _print_blocks(sections[name])
    else:
        print_rows(_rows(comparison, fit)[section or "networks"], style)
    if section not in ("fit", "deployments"):
        for note in _notes(comparison):
            say(f"Note: {note}")


def _rows(comparison: Comparison, fit: Fit) -> dict[str, list[rows.Row]]:
    return {
        "networks": rows.network_rows(comparison),
        "parts": rows.part_rows(comparison),
        "paid": rows.paid_rows(comparison),
        "break-even": rows.break_even_rows(comparison),
        "fit": rows.fit_rows(fit),
        "deployments": rows.deployment_rows(fit),
    }


def _sections(comparison: Comparison, fit: Fit, label: Callable[[str], str]) -> dict[str, list[Block]]:
    parts: list[Block] = []
    for network, bill in comparison.built:
        parts += [f"Parts for {network.design.name}", report.part_table(bill, label)]
    verdicts = [report.loss_sentence(comparison), *map(report.break_even_sentence, comparison.challengers)]
    reasons = [f"- {reason}" for reason in (*report.fit_reasons(fit), *fit.spread)]
    return {
        "networks": [report.network_table(comparison)],
        "parts": parts,
        "paid": [
            "Who is paid",
            report.paid_by_layer(comparison, label),
            report.paid_by_seller(comparison, label),
        ],
        "break-even": [report.break_even_table(comparison), "\n".join(verdicts)],
        "fit": ["\n".join([report.fit_sentence(fit), *reasons])],
        "deployments": [report.deployments_heading(fit), report.deployment_table(fit, label)],
    }


def _print_blocks(blocks: list[Block]) -> None:
    for block in filter(None, blocks):
        if isinstance(block, str):
            print(printable(block))
        else:
            print_rows(block, Format.TABLE)
        print(flush=True)


def _notes(comparison: Comparison) -> list[str]:
    found = [notes.price_caveat(comparison), *notes.assumptions(comparison), *notes.gaps(comparison)]
    if spare := notes.spare_parts(comparison):
        found.append(f"Also priced, to choose with --part: {notes.names(spare)}.")
    return [*found, notes.HOW_TO_ADD]
