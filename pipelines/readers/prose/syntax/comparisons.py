"""Movement: its direction, and the period that it is measured from as opposed to the one that it is in."""

from dataclasses import replace

from pipelines.readers.prose.syntax.claims import OTHER_BASIS, Claim
from pipelines.readers.prose.syntax.clauses import Clause, is_comparison
from pipelines.readers.prose.syntax.quantities import THRESHOLD
from pipelines.readers.prose.syntax.tokens import Token, When, at, beside, has, seek

_SAME = (When("same"),)
"""A bare "same period" adds nothing to the one in hand."""
_OBJECT = ("filler", "basis", "time", "line", "noun", "scope", "fabric", "pronoun", "flag")


def own_periods(clause: Clause) -> list[int]:
    """Where the clause names its own period."""
    return [
        index
        for index, token in enumerate(clause.tokens)
        if token.times not in ((), _SAME) and not _is_baseline(clause, index)
    ]


def _is_than(token: Token) -> bool:
    return token.text.lower().endswith("than")


def _is_baseline(clause: Clause, index: int) -> bool:
    tokens, when = clause.tokens, clause.tokens[index].times[0]
    start = seek(tokens, index, -1, ("filler", "pronoun"))
    if at(tokens, start).is_a("prep", "within") and _is_than(beside(tokens, start, -1, ("filler", "noun"))):
        start = seek(tokens, start, -1, ("filler", "noun"))
    before = at(tokens, start)
    looks_back = when.kind == "same" or ((when.offset or 0) < 0 and when.kind != "date")
    if before.text.lower() in ("over", "on"):
        # "Over the first half" is a period; "over last year" and "up 20% over Q1" are baselines.
        follows_growth = beside(tokens, start, -1).kind == "quantity" and has(tokens, "direction")
        is_point = when.kind == "part" and (when.first == when.last or when.year is not None)
        return looks_back or (follows_growth and is_point)
    follows_multiple = before.quantity is not None and before.quantity.unit == "multiple"
    # "4x our fiscal 2025 total".
    is_multiplied = looks_back or (bool(when.year) and at(tokens, index - 1).text == "our")
    return is_comparison(before) or (follows_multiple and is_multiplied)


def direction_of(claim: Claim) -> str | None:
    """up or down, if the quantity is a movement: "rose 5%", "an increase of 5%", "5% higher"."""
    tokens = claim.tokens
    following = seek(tokens, claim.index, 1, ("basis", "quantity", "filler"))
    after = at(tokens, following)
    # In "$8.7 billion up 8%", as a transcript has it with no comma, "up" belongs to what follows.
    has_own_figure = beside(tokens, following, 1).kind == "quantity"
    if after.kind == "direction" and not (
        after.is_past or has_own_figure or after.text.lower().endswith("ing")
    ):
        return after.value
    if _is_called_growth(claim):
        return "up"
    if after.hedge in ("more_than", "less_than") and after.kind == "prep" and _names_past(claim, following):
        return "up" if after.hedge == "more_than" else "down"
    start = seek(tokens, claim.index - (claim.token.choice or (0,))[0], -1, ("filler", "flag"))
    link = at(tokens, start)
    if link.is_a("prep", "to") or (link.text.lower() == "at" and not has(tokens, "basis")):
        return None
    if claim.token.value == THRESHOLD and not link.text.lower().startswith("gr"):
        return None
    start -= link.kind == "prep" or link.is_a("verb", "is")
    while at(tokens, start).kind in _OBJECT or at(tokens, start).is_a("prep", "within"):
        start -= 1
    return at(tokens, start).value if at(tokens, start).kind == "direction" else None


def _is_called_growth(claim: Claim) -> bool:
    """ "35% revenue growth" and "$7 billion in sequential growth", but not "a third of the growth"."""
    noun = seek(claim.tokens, claim.index, 1, ("basis", "filler", "noun", "line", "prep"))
    between = claim.tokens[claim.index : noun]
    is_other = (
        has(between, "noun") or has(between, "line") if claim.quantity.is_money else has(between, "prep")
    )
    is_growth = at(claim.tokens, noun).text.lower() == "growth"
    return is_growth and not is_other and not has(claim.tokens[noun:], "quantity")


def _names_past(claim: Claim, index: int) -> bool:
    """ "11% above last quarter" does; "$450B over 2028–2032" and "70% over the first half" do not."""
    target = beside(claim.tokens, index, 1, ("filler", "prep", "pronoun"))
    is_over = claim.tokens[index].text.lower() == "over"
    return target.kind == "time" and (not is_over or (target.times[0].offset or 0) < 0)


def with_basis(claim: Claim, like: Claim | None, later: list[Clause]) -> Claim:
    """What growth is measured from: the nearest words that say, else what the growth before it was."""
    tokens = claim.tokens
    for index in sorted(range(len(tokens)), key=lambda index: abs(index - claim.index - 1.5)):
        if tokens[index].kind == "basis":
            basis = tokens[index].value
            return replace(claim, basis="yoy" if basis.startswith("annual") else basis)
        if tokens[index].times not in ((), _SAME) and _is_baseline(claim.clause, index):
            return replace(claim, baseline=claim.chosen(list(tokens[index].times))[0])
    if any(token.is_a("prep", "versus", "from") or _is_than(token) for token in claim.after):
        return replace(claim, basis=OTHER_BASIS)
    if baseline := _baseline_of_level(later):
        return replace(claim, baseline=baseline)
    return replace(claim, basis=like.basis, baseline=like.baseline) if like else claim


def _baseline_of_level(later: list[Clause]) -> When | None:
    """In "up 5% from $9B last quarter", the next clause dates the baseline."""
    for clause in later[:1]:
        own = own_periods(clause)
        is_level = any(token.quantity and token.quantity.is_money for token in clause.tokens)
        if clause.joint == "versus" and own and is_level:
            return clause.tokens[own[0]].times[0]
    return None
