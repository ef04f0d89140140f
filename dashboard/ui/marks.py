"""Status, evidence and fabric as marks that differ in shape and words, not in colour alone."""

from typing import Literal

from markupsafe import Markup, escape

from dashboard.ui.charts import UNVERIFIED_SIGN, fabric_colour
from dashboard.ui.states import note
from dashboard.ui.text import joined, name, small
from warehouse.figures.figure import Figure
from warehouse.figures.wording import footing

STATUSES = {
    "reported": ("●", "printed or said as a level"),
    "derived": ("◆", "a sum, difference or ratio of reported levels"),
    "bridged": ("▲", "a level carried by a stated rate or share"),
    "estimated": ("○", "rests on an assumption"),
    "projected": ("⇢", "carried forward from guidance and the drivers"),
    "unknown": ("?", "we do not hold it, though it may be public; never zero"),
}
EVIDENCE = {
    "filed": "read from SEC XBRL",
    "primary": "the issuer's own words were read",
    "secondary": "a press report was read",
    "unverified": "relayed; the source was not opened",
}
_MARK = Markup('<span class="fs-mark fs-{}" title="{}">{}</span>')


def status_mark(status: str | None, *, words: bool = True) -> Markup:
    """`○ estimated`. None is unknown."""
    status = status or "unknown"
    sign, meaning = STATUSES[status]
    return _MARK.format(status, f"{status.capitalize()}: {meaning}", f"{sign} {status}" if words else sign)


def evidence_mark(evidence: str | None, *, words: bool = True) -> Markup:
    """`† unverified`, or the grade. Without words, only unverified evidence leaves a mark."""
    if evidence == "unverified":
        text = f"{UNVERIFIED_SIGN} unverified" if words else UNVERIFIED_SIGN
    elif evidence and words:
        text = evidence
    else:
        return Markup()
    return _MARK.format(evidence, f"{evidence.capitalize()}: {EVIDENCE[evidence]}", text)


def footing_mark(figure: Figure, *, sign: bool = True) -> Markup:
    """`○ assumed; base primary`. A figure with no assumption has only its grade."""
    if figure.status != "estimated":
        return evidence_mark(figure.evidence)
    grade = figure.evidence and joined("; base ", evidence_mark(figure.evidence), by="")
    rests_on = joined(footing(figure.status, None, figure.is_edited), grade, by="")
    words = Markup('<span class="fs-footing">{}</span>').format(rests_on)
    return joined(sign and status_mark(figure.status, words=False), words)


def fabric_mark(fabric: str | None) -> Markup:
    """A fabric's name, after a swatch of its colour."""
    if not fabric:
        return Markup()
    swatch = f'<i style="background:{fabric_colour(fabric)}"></i>'
    return Markup(f'<span class="fs-fabric">{swatch}{escape(name(fabric))}</span>')


def tag(text: str, tone: Literal["good", "warn", "bad", "plain"] = "plain") -> Markup:
    """A short state, such as "Failed" or "Provisional". The words must carry the meaning."""
    return Markup('<span class="fs-tag fs-{}">{}</span>').format(tone, text)


def legend() -> None:
    """The key to the marks. Put it once under a page's figures."""
    entries = [Markup("{}: {}").format(status_mark(status), item[1]) for status, item in STATUSES.items()]
    grades = [Markup("{}: {}").format(evidence_mark(grade), meaning) for grade, meaning in EVIDENCE.items()]
    note(
        joined(*entries, by=" · ") + ".",
        small(joined("Evidence, the strongest first.", joined(*grades, by=" · ") + ".")),
        "A likely range holds eight draws in ten; any other range is bounds.",
        "Click a figure for its derivation and sources.",
    )
