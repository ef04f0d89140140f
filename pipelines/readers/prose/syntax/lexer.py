"""A sentence to the tokens that clauses are made of."""

from dataclasses import replace
from itertools import takewhile

from pipelines.readers.prose.syntax.quantities import SPELT, join_quantities
from pipelines.readers.prose.syntax.ranks import join_ranks
from pipelines.readers.prose.syntax.scanner import scan
from pipelines.readers.prose.syntax.times import join_times
from pipelines.readers.prose.syntax.tokens import UNKNOWN_NAME, Token, Tokens, at, beside, has, seek
from pipelines.readers.prose.syntax.vocabulary import UNTRACKED, Lexicon

_LISTED_KINDS = ("name", "fabric", "speed", "line")
_THINGS = ("name", "fabric", "speed", "line", "margin", "noun", "scope", "outside")
_COMMA = Token("mark", ",", ",")


def tokenise(sentence: str, lexicon: Lexicon) -> list[Token]:
    tokens = join_times(_without_brackets(scan(sentence, lexicon)))
    tokens = [_as_money(tokens, index, lexicon.currency) for index in range(len(tokens))]
    tokens = _join_lists([token for token in join_ranks(join_quantities(tokens)) if token.text != "'s"])
    tokens = [_by_position(tokens, index) for index in range(len(tokens))]
    return _join_choices(tokens) if has(tokens, "flag", "respectively") else tokens


def _as_money(tokens: Tokens, index: int, currency: str | None) -> Token:
    """A transcript often leaves out the dollar sign. "Three million GPUs" counts something else."""
    token, quantity = tokens[index], tokens[index].quantity
    if token.kind != "number" or not (currency and quantity and quantity.unit in ("million", "billion")):
        return token
    after = at(tokens, index + 1)
    counted = beside(tokens, index, 1, ("filler", "speed", "outside", "flag"))
    is_count = counted.kind in ("word", "name", "line") or counted.is_a("noun", "ports")
    if is_count or after.kind == "speed" or has(tokens[:index], "noun", "ports"):
        return token
    return replace(token, kind="quantity", quantity=quantity._replace(unit=f"{currency}_{quantity.unit}"))


def _without_brackets(tokens: Tokens) -> list[Token]:
    """Brackets that hold a figure become a clause; those that only gloss a word are dropped."""
    kept: list[Token] = []
    opened: int | None = None
    for token in tokens:
        if token.is_a("mark", "("):
            opened = len(kept)
        elif not token.is_a("mark", ")"):
            kept.append(token)
        elif opened is not None:
            kept[opened:] = _bracketed(kept[opened:], at(kept, opened - 1))
            opened = None
    return kept


def _bracketed(inside: list[Token], before: Token) -> list[Token]:
    if has(inside, "quantity"):
        return inside if len(inside) == 1 else [_COMMA, *inside, _COMMA]
    is_news = has(inside, "time") and before.kind != "time"
    return inside if is_news or has(inside, "flag", "supposing") else []


def _is_link(token: Token) -> bool:
    return token.is_a("mark", ",") or (token.is_a("joint", "and") and token.text.lower() != "then")


def _join_lists(tokens: Tokens) -> list[Token]:
    joined: list[Token] = []
    index = 0
    while index < len(tokens):
        token, length = (
            _list_at(tokens, index)
            or _pair_at(tokens, index)
            or _wider_line_at(tokens, index)
            or (tokens[index], 1)
        )
        joined.append(token)
        index += length
    return joined


def _member(token: Token, kind: str) -> str | None:
    if token.kind == kind:
        return token.value
    return UNKNOWN_NAME if kind == "name" and token.kind == "word" and token.text[:1].isupper() else None


def _list_at(tokens: Tokens, index: int) -> tuple[Token, int] | None:
    """ "A, B and C" as one token. The list must close with "and": "A, B" is two clauses."""
    kind = "name" if tokens[index].kind == "word" else tokens[index].kind
    first = _member(tokens[index], kind) if kind in _LISTED_KINDS else None
    members, end = [first], index
    while first and _is_link(at(tokens, end + 1)):
        start = end + 2 + _is_link(at(tokens, end + 2))
        members.append(_member(at(tokens, start), kind))
        if members[-1] is None:
            return None
        if has(tokens[end + 1 : start], "joint"):
            if set(members) == {UNKNOWN_NAME} or _starts_new_clause(tokens, index, start):
                return None
            return Token(kind, "+".join(map(str, members))), start - index + 1
        end = start
    return None


def _starts_new_clause(tokens: Tokens, first: int, last: int) -> bool:
    """ "… ahead of Cisco, and Arista ranked third" lists nothing."""
    before = beside(tokens, first, -1)
    is_object = (
        before.kind in ("prep", "direction")
        or before.is_a("verb", "does", "drives")
        or before.is_a("joint", "cause")
    )
    has_verb_already = any(token.kind in ("verb", "direction", "quantity") for token in tokens[:first])
    return (
        is_object
        and has_verb_already
        and beside(tokens, last, 1, ("filler", "noun")).kind in ("verb", "direction")
    )


def _pair_at(tokens: Tokens, index: int) -> tuple[Token, int] | None:
    """Two periods, or ports and revenue, that one figure is said of."""
    token = tokens[index]
    if not at(tokens, index + 1).is_a("joint", "and"):
        return None
    end = seek(tokens, index + 1, 1, ("filler", "prep") if token.kind == "time" else ("filler",))
    other = at(tokens, end)
    if token.kind == other.kind == "noun" and {token.value, other.value} == {"ports", "revenue"}:
        return Token("noun", f"{token.value}+{other.value}"), end - index + 1
    is_fronted = not has(tokens[:index], "quantity")
    is_last = beside(tokens, end, 1).kind in ("edge", "mark", "joint")
    if token.kind == other.kind == "time" and (is_fronted or is_last):
        return replace(token, times=token.times + other.times), end - index + 1
    return None


def _wider_line_at(tokens: Tokens, index: int) -> tuple[Token, int] | None:
    """ "Cloud and AI" is one line, and it is not AI."""
    word, link, line = tokens[index], at(tokens, index + 1), at(tokens, index + 2)
    if word.kind != "word" or link.text.lower() != "and" or line.kind != "line":
        return None
    before = at(tokens, index - 1)
    opens_phrase = before.kind in ("edge", "mark", "prep", "time") or before.text.lower() in ("our", "the")
    return (Token("line", UNTRACKED, word.text), 3) if opens_phrase or word.text[0].isupper() else None


def _by_position(tokens: Tokens, index: int) -> Token:
    token, before = tokens[index], at(tokens, index - 1)
    if token.kind == "word" and before.is_a("filler", "article") and at(tokens, index + 1).kind == "quantity":
        # "An extraordinary 272%". The words that would make it a part are flags.
        return replace(token, kind="filler", value="plain")
    if (
        token.is_a("joint", "cause")
        and token.text.lower().startswith("reflect")
        and _is_bare_rate(tokens, index)
    ):
        return replace(token, kind="verb", value="holds")
    if token.is_a("joint", "with") and beside(tokens, index, 1).kind == "buyer":
        return replace(token, kind="prep", value="from")
    return _verb_by_position(tokens, index)


def _is_bare_rate(tokens: Tokens, index: int) -> bool:
    """ "Reflecting 20% growth" restates a figure, where "reflecting 20% growth in optics" explains it."""
    rest = list(tokens[index + 1 :])
    if [token.kind for token in rest[:3]] == ["quantity", "basis", "joint"]:
        # "Reflecting 13% sequential and 37% year-over-year growth".
        rest = rest[3:]
    kinds = {token.kind for token in takewhile(lambda token: token.kind not in ("mark", "joint"), rest)}
    return {"quantity", "direction"} <= kinds <= {"quantity", "direction", "basis", "filler", "prep", "time"}


def _verb_by_position(tokens: Tokens, index: int) -> Token:
    """An unknown word is a verb if it stands where one would, and looks like one or has an object."""
    token, after = tokens[index], at(tokens, index + 1)
    if token.kind != "word" or after.kind in ("noun", "line", "margin", "scope"):
        return token
    follows_subject = beside(tokens, index, -1, ("filler", "time", "flag")).kind in (*_THINGS, "pronoun")
    is_participle = token.value.endswith("ing") and (
        follows_subject or at(tokens, index - 1).is_a("mark", ",")
    )
    has_object = after.text.lower() in ("a", "an", "the", "its") or (
        after.quantity and not after.quantity.is_money and after.value != SPELT
    )
    is_verb = is_participle or (follows_subject and (token.is_past or has_object))
    return replace(token, kind="verb", value="unknown") if is_verb and after.kind != "word" else token


def _join_choices(tokens: Tokens) -> list[Token]:
    """Number the quantities of "10% and 20%, respectively", and keep them in one clause."""
    joined: list[Token] = []
    index = 0
    while index < len(tokens):
        run, index = [tokens[index]], index + 1
        while run[0].kind == "quantity":
            following = seek(tokens, index - 1, 1, ("mark", "joint", "filler"))
            if at(tokens, following).kind != "quantity" or not any(map(_is_link, tokens[index:following])):
                break
            run.append(tokens[following])
            index = following + 1
        joined += (
            [replace(token, choice=(place, len(run))) for place, token in enumerate(run)] if run[1:] else run
        )
    return joined
