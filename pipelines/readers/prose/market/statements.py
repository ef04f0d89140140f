"""A research firm's release to statements of share, rank, revenue and growth."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from pipelines.readers.documents.article import Article
from pipelines.readers.documents.sentences import LONGEST, statements
from pipelines.readers.prose.findings import NO_NUMBER, Doubt, FoundFigure, as_found_in
from pipelines.readers.prose.market.setting import MarketSetting, read_setting
from pipelines.readers.prose.market.topics import (
    OUTSIDE,
    UNKNOWN,
    Scopes,
    Topic,
    TopicTrail,
    nouns_of,
    scopes_of,
)
from pipelines.readers.prose.syntax.attachment import find_claims
from pipelines.readers.prose.syntax.claims import Claim
from pipelines.readers.prose.syntax.clauses import Clause, is_narrowed, split_clauses
from pipelines.readers.prose.syntax.lexer import tokenise
from pipelines.readers.prose.syntax.ranks import NEXT
from pipelines.readers.prose.syntax.tokens import (
    UNKNOWN_NAME,
    Quantity,
    Tokens,
    UnclearError,
    When,
    at,
    has,
    values_of,
)
from pipelines.readers.prose.syntax.vocabulary import ProseWords, market_lexicon
from warehouse.catalog import Catalog
from warehouse.records.periods import Span

_RELEVANT = ("name", "fabric", "speed", "scope")
_BACK_REFERENCE = re.compile(r"\b(?:had|ago|earlier)\b")
_SHARES = {"revenue": "share", "ports": "port_share"}


def read_market(
    article: Article, publisher: str, catalog: Catalog, vocabulary: ProseWords, period: Span | None
) -> Iterator[FoundFigure | Doubt]:
    lexicon = market_lexicon(catalog, vocabulary)
    own = [slug for slug, market in catalog.markets.items() if market.publisher == publisher]
    rules = {slug: rule for slug, rule in vocabulary.markets.items() if slug in own}
    reader = _MarketReader(setting := read_setting(article, rules, lexicon, period))
    for block in article.passages if setting.rules else ():
        reader.start_block(tokenise(block.text[:LONGEST], lexicon) if block.kind == "heading" else None)
        for sentence in statements(block.text):
            yield from (
                as_found_in(block, item) for item in reader.read(sentence, tokenise(sentence, lexicon))
            )


class _MarketReader:
    def __init__(self, setting: MarketSetting) -> None:
        self._setting = setting
        self._section: Topic | None = None
        self._segment: Scopes = frozenset()
        self.start_block(None)

    def start_block(self, heading: Tokens | None) -> None:
        if heading is not None:
            # Under a heading that is just a vendor's name, "revenue" is that vendor's.
            is_name = [token.kind for token in heading if token.kind != "filler"] == ["name"]
            self._section = Topic("name", tuple(values_of(heading, "name"))) if is_name else None
        self._thread = TopicTrail(self._section or UNKNOWN, self._section)
        self._previous: Claim | None = None
        self._carried: tuple[When, ...] = ()
        self._last_rank = 0

    def read(self, sentence: str, tokens: Tokens) -> Iterator[FoundFigure | Doubt]:
        clauses = split_clauses(tokens)
        opening = clauses[0].subject if clauses else ()
        claims = [self._in_context(claim, opening) for claim in find_claims(clauses, self._previous)]
        self._thread.start_sentence()
        for clause in clauses:
            topic = self._thread.follow(clause)
            if has(clause.tokens, "scope"):
                self._segment = scopes_of(clause.tokens)
            if has(clause.tokens, "flag", "band") and topic not in (UNKNOWN, OUTSIDE):
                yield Doubt(sentence, NO_NUMBER)
            for claim in (claim for claim in claims if claim.clause is clause):
                try:
                    for told, about in _with_later_speeds(claim, _ranked(claim) or topic, clauses):
                        yield from self._findings(told, about, sentence, clauses)
                except UnclearError as error:
                    if topic != UNKNOWN or claim.whole or any(token.kind in _RELEVANT for token in tokens):
                        yield Doubt(sentence, str(error))
        own = [claim for claim in claims if not claim.compared_to and claim.role != "ignored"]
        self._previous = own[-1] if own else self._previous
        if times := next((token.times for token in opening if token.times), None):
            self._carried = () if _BACK_REFERENCE.search(sentence) else times

    def _in_context(self, claim: Claim, opening: Tokens) -> Claim:
        """A claim with no period of its own takes that of the sentence which it continues."""
        if claim.compared_to:
            return replace(claim, compared_to=self._in_context(claim.compared_to, opening))
        previous = self._previous
        if claim.times or not previous:
            return replace(claim, times=claim.times or self._carried)
        # "Today it holds …" has come back to the present.
        if previous.is_past and not claim.is_past and has(claim.tokens, "verb"):
            return claim
        is_aside = any(token.text == "had" for token in previous.tokens)
        both_rank = claim.role == previous.role == "rank" and not is_aside
        goes_on = (
            has(opening, "pronoun") or both_rank or claim.forward
        ) and claim.forward == previous.forward
        return replace(claim, times=(previous.times if goes_on else ()) or self._carried)

    def _findings(
        self, claim: Claim, topic: Topic, sentence: str, clauses: list[Clause]
    ) -> list[FoundFigure]:
        setting, tokens = self._setting, [token for clause in clauses for token in clause.tokens]
        is_outside = (
            topic == OUTSIDE or has(claim.tokens, "outside") or has(claim.tokens, "flag", "supposing")
        )
        if is_outside or not setting.covers(topic.scopes | scopes_of(claim.whole)):
            return []
        measures = _measures(claim, topic)
        if not measures:
            return []
        if topic == UNKNOWN or is_narrowed(claim.after):
            raise UnclearError("what it is about is not a known vendor, fabric, speed or market")
        if _spans_fabrics(claim, clauses):
            topic = replace(topic, scopes=topic.scopes | {"infiniband"})
        market, topic = setting.locate(claim, topic, self._thread, self._segment, scopes_of(tokens))
        if topic.kind == "total" and claim.role in ("share", "rank"):
            raise UnclearError("it does not say whose share it is")
        if claim.compared_to and not claim.times:
            raise UnclearError("it does not say which period the earlier figure is for")
        subjects = self._ranks(claim, topic, tokens) if claim.role == "rank" else _subjects(claim, topic)
        return [
            FoundFigure(
                {"market": market, "subject": subject, **self._when(measure, claim, period)},
                quantity,
                sentence,
            )
            for subject, quantity in subjects
            if subject != UNKNOWN_NAME
            for period in claim.periods(setting.clock, None if claim.forward else setting.period)
            for measure in measures
        ]

    def _when(self, measure: str, claim: Claim, period: Span) -> dict[str, str | bool]:
        if measure == "growth":
            # Research firms measure growth on the year unless they say otherwise.
            measure = f"growth_{claim.growth_basis(self._setting.clock, period) or 'yoy'}"
        elif measure == "revenue" and period.length > 4 and not has(claim.tokens, "basis"):
            measure = "cumulative_revenue"
        elif measure == "revenue" and (period.length > 4 or has(claim.tokens, "flag", "cumulative")):
            raise UnclearError("it may be one year's revenue or that of several years")
        return {
            "measure": measure,
            "period": period.label(),
            "is_forecast": self._setting.is_forecast(claim, period),
        }

    def _ranks(self, claim: Claim, topic: Topic, sentence: Tokens) -> list[tuple[str, Quantity]]:
        names, rank = claim.chosen(list(topic.subjects)), claim.quantity
        is_ordered = has(sentence, "flag", "ordered") and rank.value == 1 and rank.high in (None, len(names))
        if claim.token.value == NEXT and not self._last_rank:
            raise UnclearError("it does not say whom they follow")
        if claim.token.value == NEXT or is_ordered:
            first = 1 if is_ordered else self._last_rank + 1
            places = [Quantity(Decimal(first + step), "rank") for step in range(len(names))]
        elif len(names) > 1 and rank.high is None:
            if rank.value != 1:
                raise UnclearError("it gives several vendors one place")
            places = [Quantity(rank.value, "rank", "range", Decimal(len(names)))] * len(names)
        else:
            places = [rank] * len(names)
        self._last_rank = int(places[-1].high or places[-1].value)
        return list(zip(names, places, strict=True))


def _with_later_speeds(claim: Claim, topic: Topic, clauses: list[Clause]) -> Iterator[tuple[Claim, Topic]]:
    """ "… will be 1.6T by 2028 and 3.2T by 2031" makes its claim again for each speed."""
    yield claim, topic
    for clause in clauses[clauses.index(claim.clause) + 1 :] if topic.kind == "speed" else ():
        words = [token for token in clause.tokens if token.kind != "filler"]
        if [token.kind for token in words] != ["speed", "prep", "time"]:
            return
        yield replace(claim, times=words[2].times), replace(topic, subjects=tuple(words[0].values))


def _spans_fabrics(claim: Claim, clauses: list[Clause]) -> bool:
    """Whether "including InfiniBand" stands in the claim's clause, or alone beside it."""
    place = clauses.index(claim.clause)
    return any(
        has(clause.tokens, "flag", "all_fabrics") and (clause is claim.clause or not clause.has_predicate)
        for clause in clauses[max(place - 1, 0) : place + 2]
    )


def _subjects(claim: Claim, topic: Topic) -> list[tuple[str, Quantity]]:
    subjects, is_together = claim.chosen(list(topic.subjects)), has(claim.tokens, "flag", "together")
    if len(subjects) == 1 and topic.kind == "name" and is_together:
        raise UnclearError("it does not say whose combined figure it is")
    if (
        len(subjects) == 1
        or (has(claim.before, "flag", "each") and not is_together)
        or has(claim.after[:3], "flag", "each")
    ):
        return [(subject, claim.signed) for subject in subjects]
    is_combined = is_together or claim.role == "share"
    if UNKNOWN_NAME in subjects or topic.kind != "name" or not is_combined or claim.token.choice:
        raise UnclearError("it is one figure for several subjects, and cannot be placed")
    return [("+".join(sorted(set(subjects))), claim.signed)]


def _ranked(claim: Claim) -> Topic | None:
    """The vendor may follow its rank: "third-ranked Celestica", "the top spot went to Cisco"."""
    later = [token for token in claim.after if token.kind != "filler"]
    names = next((token.values for token in later if token.kind == "name"), None)
    opens_clause = not has(claim.clause.subject, "name") and claim.index == len(claim.clause.subject)
    is_named_later = at(later, 0).kind == "name" or (opens_clause and has(later, "verb"))
    return Topic("name", tuple(names)) if claim.role == "rank" and names and is_named_later else None


def _measures(claim: Claim, topic: Topic) -> list[str]:
    """Empty for a claim that is understood, but is of no kind that is kept."""
    nouns = nouns_of(claim.whole) or nouns_of(claim.tokens) or topic.nouns
    match claim.role:
        case "ignored" | "change":
            return []
        case "rank":
            is_held = not (claim.forward or has(claim.tokens, "flag", "lost") or nouns == {"ports"})
            return ["rank"] if topic.kind == "name" and is_held else []
        case "share":
            return (
                [_SHARES[noun] for noun in sorted(nouns or {"revenue"})]
                if _is_of_market(claim, topic)
                else []
            )
        case "growth":
            return [] if "ports" in nouns else ["growth"]
        case "ports":
            return ["ports"]
        case "level" if "_" in claim.quantity.unit and at(claim.after, 0).kind != "word":
            return ["revenue"]
    raise UnclearError("it does not say what the number measures")


def _is_of_market(claim: Claim, topic: Topic) -> bool:
    """Not a share of the growth, nor of a vendor's own sales."""
    whole = claim.whole
    is_own_mix = has(whole, "name") or (topic.kind == "name" and has(whole, "pronoun", "it", "company"))
    if is_own_mix or has(whole, "direction"):
        return False
    ends = (index for index, token in enumerate(whole) if index and token.kind in ("prep", "time"))
    if has(whole[: next(ends, None)], "word"):
        raise UnclearError("it is a share of something that is not a known market")
    return True
