"""Whether a quantity is a level, a movement, a share or a rank."""

from dataclasses import replace

from pipelines.readers.prose.syntax.claims import Claim, Role
from pipelines.readers.prose.syntax.clauses import PREDICATES, Clause, is_comparison
from pipelines.readers.prose.syntax.comparisons import direction_of, with_basis
from pipelines.readers.prose.syntax.quantities import BEFORE_NOUN, SPELT
from pipelines.readers.prose.syntax.tokens import Quantity, Token, at, beside, has, seek

_GAINS = ("gain", "add", "shed")


def with_role(claim: Claim, earlier: list[Claim], previous: Claim | None, later: list[Clause]) -> Claim:
    """`earlier` are the claims so far in the sentence, and `previous` is the last of the sentence before."""
    unit, last = claim.quantity.unit, earlier[-1] if earlier else None
    like = next((other for other in reversed(earlier) if _is_alike(other.quantity, claim.quantity)), None)
    if _is_no_statement(claim):
        return replace(claim, role="ignored")
    if claim.clause.joint == "versus":
        return _compared(claim, like)
    if unit == "rank" or unit.endswith("_ports"):
        return replace(claim, role="rank" if unit == "rank" else "ports")
    if last and _restates(claim, last):
        # After "up 20%, or", an amount may be the rise or the level that was reached.
        growth = replace(claim, role="growth", is_decline=last.is_decline)
        return claim if claim.quantity.is_money else with_basis(growth, last, later)
    if like is None and has(claim.clause.subject, "pronoun") and previous and previous.role == "share":
        like = previous
    if claim.quantity.is_money:
        claim = _amount(claim)
    else:
        claim = _percentage(claim, like, last, later) if unit == "percent" else _multiple(claim)
    is_movement = claim.role in ("growth", "change")
    return (
        with_basis(claim, like if like and like.role == claim.role else None, later) if is_movement else claim
    )


def _is_alike(one: Quantity, other: Quantity) -> bool:
    rates = {"percent", "multiple"}
    return one.unit == other.unit or (one.is_money and other.is_money) or {one.unit, other.unit} == rates


def _is_no_statement(claim: Claim) -> bool:
    """Share points, a denial, a vendor's own mix, the guidance that a result beat, or the margin of that."""
    following = at(claim.tokens, claim.index + 1)
    is_old_outlook = claim.clause.joint == "versus" and has(claim.tokens, "forward")
    is_margin = following.kind == "prep" and is_comparison(following) and has(claim.after, "forward")
    is_flagged = has(claim.tokens, "flag", "not") or following.is_a("flag", "own_mix")
    return claim.quantity.unit == "points" or is_old_outlook or is_margin or is_flagged


def _restates(claim: Claim, last: Claim) -> bool:
    """ "Rose $2B, or 20%" and "rose $2B (20%)" give one movement twice."""
    is_next = last.clause is claim.clause and last.index == claim.index - 1
    is_alternative = claim.clause.joint == "or" and claim.index == len(claim.clause.subject)
    is_other_form = claim.quantity.is_money if last.role == "growth" else claim.quantity.unit == "percent"
    return (
        (is_next or is_alternative)
        and last.role in ("growth", "change")
        and is_other_form
        and not _whole(claim)
    )


def _compared(claim: Claim, like: Claim | None) -> Claim:
    """The figure after "from" or "compared with" measures what the one before it did."""
    if like is None:
        role: Role = "level" if claim.quantity.is_money else "share" if _whole(claim) else "unclear"
        return replace(claim, role=role, whole=_whole(claim), compared_to=replace(claim, role=role))
    has_own_subject = any(token.kind in ("name", "fabric", "speed") for token in claim.tokens)
    return replace(
        claim,
        role="level" if like.role == "change" else like.role,
        is_decline=direction_of(claim) == "down",
        whole=_whole(claim) or like.whole,
        basis=like.basis,
        baseline=like.baseline if has_own_subject else None,
        compared_to=None if has_own_subject and not _whole(claim) else like.compared_to or like,
    )


def _phrase(claim: Claim, start: int) -> tuple[Token, ...]:
    tokens = claim.clause.tokens
    ends = (
        index for index in range(start, len(tokens)) if tokens[index].kind in ("verb", "quantity", "forward")
    )
    return tokens[start : next(ends, len(tokens))]


def _whole(claim: Claim) -> tuple[Token, ...]:
    """The words after a share that say of what: "of AI revenue", "share of the segment"."""
    start = seek(claim.tokens, claim.index, 1, ("quantity", "flag"))
    is_share = at(claim.tokens, start).is_a("prep", "of") or has(
        claim.tokens[start : start + 3], "noun", "share"
    )
    return _phrase(claim, start) if is_share or claim.token.value == BEFORE_NOUN else ()


def _amount(claim: Claim) -> Claim:
    if direction := direction_of(claim):
        return replace(claim, role="change", is_decline=direction == "down")
    following = at(claim.tokens, claim.index + 1)
    is_gap = following.hedge in ("more_than", "less_than") and following.text.lower() != "over"
    if is_gap or beside(claim.tokens, claim.index, -1).is_a("prep", "by"):
        return claim
    return replace(claim, role="run_rate" if has(claim.tokens, "basis", "annualized") else "level")


def _percentage(claim: Claim, like: Claim | None, last: Claim | None, later: list[Clause]) -> Claim:
    before, link, direction = claim.before, beside(claim.tokens, claim.index, -1), direction_of(claim)
    if has(before, "margin"):
        return claim if direction else replace(claim, role="share")
    if whole := _whole(claim):
        return claim if link.text.lower().startswith(_GAINS) else replace(claim, role="share", whole=whole)
    shares = [index for index, token in enumerate(before) if token.is_a("noun", "share")]
    if direction:
        # "Its share rose 5%" may mean points, or a twentieth.
        goes_on_about_share = (
            like and like.role == "share" and [t.text.lower() for t in claim.clause.subject] == ["it"]
        )
        is_of_share = has(claim.clause.subject, "noun", "share") or goes_on_about_share
        return claim if is_of_share else replace(claim, role="growth", is_decline=direction == "down")
    if shares:
        named = tuple(token for token in _phrase(claim, shares[-1]) if token.kind != "direction")
        return replace(claim, role="share", whole=named)
    if growth := _elliptic_growth(claim, like, later):
        return growth
    if like and like.role == "share":
        return replace(claim, role="share", whole=like.whole)
    is_held = link.is_a("verb", "holds") or (last is not None and last.role == "rank")
    return replace(claim, role="share") if is_held else claim


def _elliptic_growth(claim: Claim, like: Claim | None, later: list[Clause]) -> Claim | None:
    """Growth whose verb is in another clause, or left out: "and 24% on the year", "+5%"."""
    if like and like.role == "growth" and not any(token.kind in PREDICATES for token in claim.before):
        return replace(claim, role="growth", is_decline=like.is_decline)
    is_signed = claim.token.value in ("+", "-", "−")
    is_named = any(token.text.lower().startswith("growth") for token in claim.before)
    if not (is_signed or is_named or beside(claim.tokens, claim.index, 1).is_a("basis", "yoy", "qoq")):
        return None
    if has(claim.before, "direction", "down") and not (is_named or is_signed):
        # In "the decline narrowed to 4%", the rate has no sign of its own.
        return None
    # In "a 2% sequential and 5% annual fall", the direction comes last.
    following = [token for clause in later[:1] for token in clause.tokens if token.kind != "filler"][:3]
    is_shared = [token.kind for token in following] == ["quantity", "basis", "direction"]
    return replace(claim, role="growth", is_decline=is_shared and following[2].value == "down")


def _multiple(claim: Claim) -> Claim:
    following = beside(claim.tokens, claim.index, 1)
    if following.is_a("pronoun", "that"):
        following = beside(claim.tokens, claim.index, 1, ("filler", "pronoun"))
    # "Twice the size of InfiniBand" and "doubled its share" are no growth in revenue.
    is_ratio = following.kind in ("word", "fabric", "name") or following.is_a("prep", "of")
    is_dated = has(claim.tokens, "basis") or has(claim.after, "time")
    is_growth = claim.token.value == SPELT or direction_of(claim) or is_dated
    is_kept = is_growth and not is_ratio and not has(claim.tokens, "noun", "share")
    return replace(claim, role="growth" if is_kept else "ignored")
