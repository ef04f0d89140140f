"""Turn the words for a place in a ranking into quantities."""

from dataclasses import replace
from decimal import Decimal

from pipelines.readers.prose.syntax.tokens import Quantity, Token, Tokens, When, at, beside, seek
from pipelines.readers.words import NUMBER_WORDS

NEXT = "next"
"""The value of a rank token that means "one below the last"."""
_DESCRIBING = ("filler", "scope", "fabric")
_RANKED = ("ranked", "placed")
_AFTERTHOUGHTS = (
    "overall",
    "again",
    "once again",
    "worldwide",
    "globally",
    "narrowly",
    "just",
    "for the first time",
)
_AFTER_A_PLACE = ("edge", "mark", "joint", "prep", "time", "flag")


def join_ranks(tokens: Tokens) -> list[Token]:
    joined: list[Token] = []
    index = 0
    while index < len(tokens):
        rank, length = _rank_at(tokens, index)
        if rank and rank.value == NEXT:
            joined.append(Token("joint", "and"))
        joined.append(rank or _demoted(tokens[index]))
        index += length
    return joined


def _rank(token: Token, place: int, last: int | None = None) -> Token:
    quantity = Quantity(Decimal(place), "rank", "range" if last else "exact", Decimal(last) if last else None)
    return replace(token, kind="quantity", quantity=quantity)


def _demoted(token: Token) -> Token:
    """A word of ranking that names no place here."""
    if token.is_a("ranking", "leads") and token.text.lower() in ("lead", "leads", "led"):
        return replace(token, kind="verb", value="does")
    if token.is_a("ranking", "place", "seller") or token.kind == "ordinal":
        return replace(token, kind="filler", value="plain")
    return replace(token, kind="word") if token.kind == "ranking" else token


def _count(token: Token) -> int | None:
    number = int(token.text) if token.text.isdecimal() else NUMBER_WORDS.get(token.text.lower())
    return number if number and 1 < number <= 10 else None


def _rank_at(tokens: Tokens, index: int) -> tuple[Token | None, int]:
    """The rank or period that starts here, if any, and the number of tokens that it takes."""
    token, after = tokens[index], at(tokens, index + 1)
    if token.kind not in ("ordinal", "ranking") and after.kind != "ranking":
        return None, 1
    if token.kind == "ordinal" and _is_elided_quarter(tokens, index):
        return Token("time", text=token.text, times=(When("part", int(token.value), int(token.value)),)), 1
    if token.is_a("ranking", NEXT):
        return _rank(token, 1), 1
    if token.kind == "ordinal" and after.is_a("ranking", "largest"):
        return (_rank(token, int(token.value)), 2) if _ranks_sellers(tokens, index + 1) else (None, 1)
    if token.kind == "ordinal":
        is_hyphenated = after.text.lower() in _RANKED
        return (_rank(token, int(token.value)), 1 + is_hyphenated) if _is_place(tokens, index) else (None, 1)
    count = _count(token) or (
        _count(Token("word", text=token.text.split()[-1])) if token.kind == "pronoun" else None
    )
    if count and (after.is_a("ranking", "leads") or _is_largest(tokens, index + 1)):
        return _rank(token, 1, count), 2
    if token.is_a("ranking", "largest") and (count := _count(after)):
        is_of_sellers = beside(tokens, index + 1, 1, _DESCRIBING).kind not in ("word", "outside")
        return (_rank(token, 1, count), 2) if is_of_sellers else (None, 1)
    if _is_largest(tokens, index) or (token.is_a("ranking", "leads") and _leads_market(tokens, index)):
        return _rank(token, 1), 1
    return None, 1


def _is_elided_quarter(tokens: Tokens, index: int) -> bool:
    """ "Up 5% from the third" has left out "quarter"."""
    link = at(tokens, index - 2)
    is_compared = link.is_a("prep", "from", "versus") or link.hedge is not None
    is_last = at(tokens, index + 1).kind in ("edge", "mark", "joint")
    return is_compared and is_last and at(tokens, index - 1).text == "the" and int(tokens[index].value) <= 4


def _is_place(tokens: Tokens, index: int) -> bool:
    before, after = beside(tokens, index, -1), at(tokens, index + 1)
    if (
        after.is_a("ranking", "place")
        or after.text.lower() in _RANKED
        or tokens[index].text.lower() == "runner up"
    ):
        return True
    is_listed = before.kind in ("joint", "mark") and at(tokens, seek(tokens, index, -1) - 1).kind == "ordinal"
    is_led_in = (
        is_listed or before.kind in ("verb", "name") or before.text.lower() in ("to", "in", "into", "at")
    )
    return is_led_in and (after.kind in _AFTER_A_PLACE or after.text.lower() in _AFTERTHOUGHTS)


def _is_largest(tokens: Tokens, index: int) -> bool:
    return at(tokens, index).is_a("ranking", "largest") and _ranks_sellers(tokens, index)


def _ranks_sellers(tokens: Tokens, index: int) -> bool:
    """The largest vendor, position or share, and not the largest gain or buyer."""
    head = seek(tokens, index, 1, _DESCRIBING)
    if at(tokens, head).is_a("noun", "revenue", "market"):
        head = seek(tokens, head, 1)
    noun, after = at(tokens, head), at(tokens, head + 1)
    if noun.is_a("noun", "share"):
        return after.kind not in ("direction", "word") and beside(tokens, head + 1, 1).kind != "direction"
    is_bare = head == index + 1 and at(tokens, index - 1).kind == "ordinal" and noun.kind in _AFTER_A_PLACE
    return is_bare or noun.is_a("ranking", "place", "seller")


def _leads_market(tokens: Tokens, index: int) -> bool:
    """It "led the market", but not "led to" something or "led the growth"."""
    after = seek(tokens, index, 1, (*_DESCRIBING, "noun"))
    following = at(tokens, after)
    if following.kind == "name" and not tokens[index].text.lower().startswith("leader"):
        return False
    if following.is_a("prep", "within"):
        following = beside(tokens, after, 1, (*_DESCRIBING, "noun"))
    return not (following.kind in ("direction", "word") or following.is_a("prep", "to"))
