"""Walk a sentence's clauses, and give each quantity its role, its period and its tense."""

from dataclasses import replace

from pipelines.readers.prose.syntax.claims import SEVERAL_YEARS, Claim
from pipelines.readers.prose.syntax.clauses import Clause
from pipelines.readers.prose.syntax.comparisons import own_periods
from pipelines.readers.prose.syntax.roles import with_role
from pipelines.readers.prose.syntax.tokens import Tokens, When, beside, has

_IN_PASSING = (When("quarter", offset=0),)


def find_claims(clauses: list[Clause], previous: Claim | None) -> list[Claim]:
    """`previous` is the last claim of the sentence before, which a pronoun may continue."""
    claims: list[Claim] = []
    times: tuple[When, ...] = ()
    forward = past = False
    for position, clause in enumerate(clauses):
        looks_ahead = _looks_ahead(clause) or (forward and not clause.is_past)
        is_past = clause.is_past or (past and not looks_ahead and not _has_tense(clause))
        later = clauses[position + 1 :]
        for index, token in enumerate(clause.tokens):
            if token.kind == "quantity" and token.quantity:
                claim = Claim(clause, index, token.quantity, forward=looks_ahead, is_past=is_past)
                claims.append(_dated(with_role(claim, claims, previous, later), times, later))
        if position == 0 or not (clause.is_aside or clause.joint == "versus"):
            own = own_periods(clause)
            times, forward, past = clause.tokens[own[-1]].times if own else times, looks_ahead, is_past
    return claims


def _has_tense(clause: Clause) -> bool:
    """ "Representing growth of 28%" takes that of the clause before it."""
    return any(token.kind == "verb" and not token.text.endswith("ing") for token in clause.tokens)


def _looks_ahead(clause: Clause) -> bool:
    """Not where a result is only set against guidance: "revenue of $2B was within our outlook"."""
    words = [index for index, token in enumerate(clause.tokens) if token.kind == "forward"]
    return any(not (clause.is_past and _is_yardstick(clause.tokens, index)) for index in words)


def _is_yardstick(tokens: Tokens, index: int) -> bool:
    """ "Our outlook", after the figure. In "our $2B target" the figure is the guidance itself."""
    owners = [place for place in range(index) if tokens[place].text.lower() in ("our", "the")]
    is_owned = bool(owners) and not has(tokens[owners[-1] : index], "quantity")
    follows_figure = has(tokens[:index], "quantity")
    if tokens[index].value == "outlook":
        return is_owned and (follows_figure or has(tokens[:index], "verb", "is"))
    return follows_figure and tokens[index].is_past and tokens[index - 1].text == "we"


def _dated(claim: Claim, carried: tuple[When, ...], later: list[Clause]) -> Claim:
    tokens, own = claim.tokens, own_periods(claim.clause)
    if not own:
        return claim if claim.compared_to else replace(claim, times=carried or _times_ahead(claim, later))
    # A period that is named outright beats "the quarter" in passing; then the nearest wins.
    place = min(own, key=lambda index: (tokens[index].times == _IN_PASSING, abs(index - claim.index - 0.5)))
    spans_years = claim.role == "growth" and beside(tokens, place, -1).is_a("prep", "by")
    return replace(claim, times=tokens[place].times, basis=SEVERAL_YEARS if spans_years else claim.basis)


def _times_ahead(claim: Claim, later: list[Clause]) -> tuple[When, ...]:
    """In "sales tripled and were two-thirds of the market in 2027", one period closes both clauses."""
    for clause in [clause for clause in later if clause.joint != "versus"][:2]:
        own = own_periods(clause)
        times = clause.tokens[own[-1]].times if own else ()
        if times and (clause.joint == "to" or (claim.forward and not clause.is_past and not clause.is_aside)):
            return times
        shares_subject = all(token.kind == "filler" for token in clause.subject)
        others = [token.quantity for token in clause.tokens if token.quantity]
        is_alike = any(
            one.unit == claim.quantity.unit or (one.is_money and claim.quantity.is_money) for one in others
        )
        is_parallel = is_alike or has(clause.tokens, "forward")
        if is_parallel or clause.is_aside or not (shares_subject or clause.is_frame):
            break
        if times and (has(clause.tokens, "quantity") or clause is later[-1]):
            return times
    return ()
