"""Cut a sentence into clauses, each with at most one subject."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from pipelines.readers.prose.syntax.tokens import Token, Tokens, at, beside, has, seek

PREDICATES = ("verb", "direction", "quantity", "forward")
_ASIDES = ("which", "cause")
_NEVER_JOINTS = ("word", "line", "noun", "quantity", "time", "number", "basis")
_MARKS = {",": "comma", "dash": "comma", ":": "colon"}
_BEFORE_OUTLOOK = ("filler", "time", "noun", "word", "line", "flag", "pronoun")


@dataclass(frozen=True, eq=False)
class Clause:
    joint: str
    """What ties it to the clause before: start, comma, colon, versus, to, or a `joint` of the vocabulary."""
    tokens: tuple[Token, ...]

    @cached_property
    def subject(self) -> tuple[Token, ...]:
        """The tokens before the verb. An opening "expects", or the rank in "No. 2 Cisco", is passed over."""
        tokens = self.tokens
        opener = seek(tokens, -1, 1)
        start = opener + 1 if self.joint == "says" and at(tokens, opener).kind == "forward" else 0
        ends = (
            index
            for index in range(start, len(tokens))
            if _is_predicate(tokens[index])
            and not (tokens[index].is_rank and beside(tokens, index, 1).kind == "name")
        )
        return tokens[start : next(ends, len(tokens))]

    @property
    def has_predicate(self) -> bool:
        return any(map(_is_predicate, self.tokens))

    @property
    def is_frame(self) -> bool:
        """Whether it sets the scene for what follows, as "In the Ethernet segment," does."""
        start = seek(self.tokens, -1, 1)
        opener = at(self.tokens, start)
        # "Q2 net revenue" is a subject.
        is_time = opener.kind == "time" and not beside(self.tokens, start, 1).is_a("noun", "revenue")
        return not self.has_predicate and (
            is_time or opener.kind == "prep" or opener.is_a("flag", "supposing")
        )

    @property
    def is_aside(self) -> bool:
        return self.joint in _ASIDES

    @property
    def is_past(self) -> bool:
        return any(token.is_past and token.kind in ("verb", "direction", "quantity") for token in self.tokens)


def _is_predicate(token: Token) -> bool:
    return token.kind in PREDICATES and not token.is_a("forward", "outlook")


def is_comparison(token: Token) -> bool:
    is_bound = token.hedge in ("more_than", "less_than")
    return is_bound or token.is_a("prep", "from", "versus") or token.text.lower() == "ahead of"


def split_clauses(tokens: Tokens) -> list[Clause]:
    clauses: list[Clause] = []
    joint, current = "start", list[Token]()
    for index, token in enumerate(tokens):
        opened = _joint_at(tokens, index, joint)
        if opened and _runs_on(current, joint, opened, tokens[index + 1 :]):
            continue
        if opened and any(item.kind != "filler" for item in current):
            clauses.append(Clause(joint, tuple(current)))
            joint, current = opened, []
        elif opened and opened != "comma":
            joint = opened
        if not opened or token.kind in ("forward", "filler"):
            current.append(token)
    return _subject_first([*clauses, Clause(joint, tuple(current))] if current else clauses)


def _runs_on(current: Tokens, joint: str, opened: str, rest: Tokens) -> bool:
    """Whether what looks like a joint is inside a clause."""
    kinds = {token.kind for token in current} - {"filler"}
    if opened == "comma":
        # "Sequentially, sales rose" and "the two leaders, Arista and Cisco".
        is_rank = kinds <= {"quantity", "fabric", "scope"} and any(token.is_rank for token in current)
        is_cut_short = bool(kinds) and beside(current, len(current), -1).is_a("verb", "is")
        is_cut_short = is_cut_short and beside(rest, -1, 1, ("filler", "mark")).kind == "quantity"
        return kinds == {"basis"} or is_cut_short or (is_rank and at(rest, 0).kind == "name")
    following = takewhile(lambda token: token.kind not in ("mark", "joint"), rest)
    return opened in ("and", "or") and joint in _ASIDES and not any(map(_is_predicate, following))


def _subject_first(clauses: list[Clause]) -> list[Clause]:
    """ "With 30% of sales, Cisco led" is read as "Cisco led, with 30% of sales"."""
    if len(clauses) < 2 or not has(clauses[0].tokens, "quantity") or has(clauses[0].tokens, "verb"):
        return clauses
    first, second, *rest = clauses
    is_fronted = first.joint == "with" or first.tokens[0].text.lower() == "at"
    has_subject = any(token.kind not in ("filler", "prep") for token in first.subject)
    return (
        [replace(second, joint="start"), replace(first, joint="with"), *rest]
        if is_fronted and not has_subject
        else clauses
    )


def _joint_at(tokens: Tokens, index: int, current_joint: str) -> str | None:
    token = tokens[index]
    if token.kind in _NEVER_JOINTS:
        return None
    after = beside(tokens, index, 1)
    if token.kind == "mark":
        opens_mix = after.kind == "quantity" and beside(tokens, index, 1, ("filler", "quantity")).is_a(
            "flag", "own_mix"
        )
        return "which" if opens_mix else _MARKS.get(token.value)
    if token.is_a("flag", "own_mix"):
        return None if at(tokens, index - 1).kind == "quantity" else "cause"
    if token.kind == "joint":
        return None if token.text.lower() == "as" and after.is_rank else token.value
    if _opens_comparison(tokens, index):
        return "versus"
    if token.text == "our" and at(tokens, index - 1).is_a("verb", "is") and after.kind == "line":
        # "The way to see it is our networking business grew 40%."
        return "says" if beside(tokens, index, 1, ("filler", "line", "noun")).is_past else None
    if token.text == "for" and at(tokens, index - 1).kind == "quantity":
        # "$800 million, for growth of 85%", as a transcript has it with no comma.
        return "comma" if beside(tokens, index, 1, ("filler", "basis")).kind == "direction" else None
    if token.is_a("filler", "article") and at(tokens, index - 1).kind == "quantity":
        # "$2 billion an increase of $485 million", likewise.
        noun = seek(tokens, index, 1, ("filler", "basis"))
        return "comma" if at(tokens, noun).kind == "direction" and at(tokens, noun + 1).text == "of" else None
    if token.is_a("prep", "to") and current_joint == "versus" and after.kind == "quantity":
        return "to"
    if token.is_a("forward", "expects") and after.kind not in ("edge", "prep", "quantity", "mark"):
        has_subject = beside(tokens, index, -1, ("filler", "verb")).kind in ("line", "margin", "noun")
        return None if has_subject or current_joint == "versus" else "says"
    if token.text.lower() == "that" and at(tokens, index - 1).kind in ("word", "noun", "filler"):
        return "which" if after.kind in PREDICATES and current_joint != "says" else "says"
    return None


def _opens_comparison(tokens: Tokens, index: int) -> bool:
    """With another figure ("from $4B"), another subject, or the guidance that was given."""
    if not is_comparison(token := tokens[index]):
        return False
    after = beside(tokens, index, 1)
    if token.is_a("prep", "from") and after.kind == "quantity":
        return True
    if token.is_a("prep", "versus") and after.kind != "time" and not after.is_a("prep", "within"):
        return True
    # "Well above our $2 billion target" has the figure ahead of the word.
    is_owned = token.kind == "prep" and at(tokens, index + 1).text == "our"
    target = beside(tokens, index, 1, (*_BEFORE_OUTLOOK, "quantity") if is_owned else _BEFORE_OUTLOOK)
    is_outlook = target.is_a("forward", "outlook") or target.text.lower() in ("forecast", "guide")
    # With no figure before it, "we exceeded our goal of $2B" is the statement itself.
    is_main = token.kind == "verb" and not has(tokens[:index], "quantity")
    return is_outlook and not is_main and at(tokens, index - 1).kind != "quantity"


def is_narrowed(tokens: Tokens) -> bool:
    """Whether a phrase such as "in Brazil" or "sales to resellers" limits the clause to something unknown."""
    for index, token in enumerate(tokens):
        follows_noun = at(tokens, index - 1).kind in ("noun", "line")
        if token.is_a("prep", "within", "from", "turning") or (token.kind == "prep" and follows_noun):
            head = seek(tokens, index, 1, ("filler", "pronoun"))
            if at(tokens, head).kind == "word" and not at(tokens, index + 1).is_a("filler", "article"):
                return True
    return False
