"""What a research firm's release takes for granted: its period and its market."""

import re
from dataclasses import dataclass, replace
from datetime import date

from pipelines.readers.documents.article import Article
from pipelines.readers.documents.dates import without_dateline
from pipelines.readers.documents.sentences import LONGEST
from pipelines.readers.prose.market.topics import MARKET, SEGMENT, WHOLE, Scopes, Topic, TopicTrail, scopes_of
from pipelines.readers.prose.syntax.claims import Claim
from pipelines.readers.prose.syntax.lexer import tokenise
from pipelines.readers.prose.syntax.times import Clock
from pipelines.readers.prose.syntax.tokens import Tokens, UnclearError, When, has
from pipelines.readers.prose.syntax.vocabulary import Lexicon, MarketRule, finder
from warehouse.records.fiscal import FiscalCalendar
from warehouse.records.periods import Span, quarter_of

_REPORT_NAME = re.compile(
    r"\b(?:highlights|findings|takeaways)\b.{0,12}\b(?:from|of)\b.{0,140}\breport\b", re.IGNORECASE
)
_LATEST_REPORT_QUARTERS = 2
_HEAD_PARTS = 3
"""The report's name, the title and the first paragraph."""


@dataclass(frozen=True)
class MarketSetting:
    clock: Clock
    period: Span | None
    """That of a statement which names none."""
    rules: dict[str, MarketRule]
    scopes: Scopes
    """Those of a statement which names none."""
    known_scopes: Scopes

    def locate(
        self, claim: Claim, topic: Topic, thread: TopicTrail, segment: Scopes, sentence: Scopes
    ) -> tuple[str, Topic]:
        """The claim's market, and its topic as that market sees it. `segment` is the last one named."""
        # The words after a share come first: a vendor's data center sales have a share of the whole market.
        after = claim.after if claim.role in ("share", "rank") else ()
        own = [scopes_of(after), scopes_of(claim.whole), scopes_of(claim.tokens) | topic.scopes]
        near = [segment if layer == {SEGMENT} else layer for layer in (*own, *reversed(thread.now.scopes))]
        named = frozenset().union(*own, *thread.now.scopes)
        unqualified = [frozenset({WHOLE})] if named & {"ethernet", MARKET} and SEGMENT not in named else []
        earlier = [layer for past in reversed(thread.earlier) for layer in reversed(past.scopes)]
        slug = self._market([*near, *unqualified, *earlier], sentence)
        rule = self.rules[slug]
        if "scale_up" in own[-1] and "scale_up" not in rule.scopes:
            raise UnclearError("it is about scale-up networks alone")
        if topic.kind == "fabric" and not rule.fabrics:
            if topic.subjects != ("ethernet",):
                raise UnclearError("its market is unclear")
            return slug, replace(topic, kind="total", subjects=("total",))
        if (
            rule.ethernet
            and topic.kind in ("name", "speed")
            and _is_within_ethernet(topic, own, [*near, *earlier])
        ):
            return rule.ethernet, topic
        return slug, topic

    def _market(self, layers: list[Scopes], sentence: Scopes) -> str:
        """The market named by the first set of scopes that names one; failing all, by the release."""
        for layer in (*layers, self.scopes):
            if slug := self._matching(layer):
                # "Data center switches", in a sentence on AI back-end networks, are those networks' switches.
                is_backend = "backend" in layer | (sentence & self.scopes)
                return (self._matching(layer | sentence) if is_backend else None) or slug
        raise UnclearError("its market is unclear")

    def _matching(self, scopes: Scopes) -> str | None:
        return next((slug for slug, rule in self.rules.items() if rule.scopes <= scopes), None)

    def covers(self, scopes: Scopes) -> bool:
        """False where they name something, such as optics, for which the firm has no market here."""
        named = scopes & self.known_scopes
        return not named or any(named & rule.scopes for rule in self.rules.values())

    def is_forecast(self, claim: Claim, period: Span) -> bool:
        published = self.clock.published
        known_until = quarter_of(published) - 1 if published else self.clock.now
        if known_until is None or period.last <= known_until:
            return claim.forward
        if claim.is_past and not claim.forward:
            raise UnclearError("it speaks in the past tense of a period that had not ended")
        return True


def _is_within_ethernet(topic: Topic, own: list[Scopes], layers: list[Scopes]) -> bool:
    """Vendors are counted in the Ethernet part, unless their own clause takes in InfiniBand too."""
    for layer in layers:
        if "infiniband" in layer:
            return topic.kind == "name" and layer not in own
        if "ethernet" in layer:
            return True
        if WHOLE in layer and (layer in own or "backend" in layer):
            return False
    return topic.kind == "name"


def read_setting(
    article: Article, rules: dict[str, MarketRule], lexicon: Lexicon, period: Span | None
) -> MarketSetting:
    report = next((match[0] for block in article.body if (match := _REPORT_NAME.search(block.text))), "")
    texts = [report, article.title, *(without_dateline(block.text) for block in article.body)]
    parts: list[Tokens] = [tokenise(text[:LONGEST], lexicon) for text in texts]
    head = f"{report} {article.title}" if report else " ".join(article.opening[:5])
    period = period or _reported_period(parts, article.published)
    now = period.last if period else None
    year = article.published.year if article.published else now and (now + 1) // 4
    spans = (when for tokens in parts for token in tokens for when in token.times if when.kind == "years")
    horizon = next((Span(when.first * 4, when.last * 4 + 3) for when in spans), None)
    return MarketSetting(
        Clock(now, year, FiscalCalendar(), article.published, horizon),
        period,
        {slug: rule for slug, rule in rules.items() if finder(rule.about).search(head)},
        _default_scopes(parts, rules),
        frozenset(value for kind, value in lexicon.meanings.values() if kind == "scope"),
    )


def _default_scopes(parts: list[Tokens], rules: dict[str, MarketRule]) -> Scopes:
    for position, tokens in enumerate(parts):
        scopes = scopes_of(tokens) - {WHOLE}
        if any(rule.scopes <= scopes for rule in rules.values()):
            # A firm that has a whole market means that one, unless a sentence says otherwise.
            has_whole = any(rule.scopes == {WHOLE} for rule in rules.values())
            is_wider = position >= _HEAD_PARTS or any(WHOLE in scopes_of(part) for part in parts)
            return frozenset({WHOLE}) if has_whole and is_wider else scopes
        if has(tokens, "outside", "product") and (tokens is parts[0] or not has(tokens, "fabric")):
            return frozenset()
    return frozenset({WHOLE})


def _reported_period(parts: list[Tokens], published: date | None) -> Span | None:
    """The first quarter that is named, among those that had just ended; else the year that had."""
    times = [when for tokens in parts for token in tokens for when in token.times if when.kind == "part"]
    for length in (1, 4):
        for when in times:
            span = _recent(when, published)
            if span and span.length == length and (length == 1 or published or not _has_forecast(parts)):
                return span
    return None


def _has_forecast(parts: list[Tokens]) -> bool:
    return any(has(tokens, "forward") for tokens in parts[:4])


def _recent(when: When, published: date | None) -> Span | None:
    if published is None:
        return Span(when.year * 4 + when.first - 1, when.year * 4 + when.last - 1) if when.year else None
    is_quarter = when.first == when.last and when.offset is None
    for year in [when.year] if when.year else [published.year, published.year - 1] * is_quarter:
        span = Span(year * 4 + when.first - 1, year * 4 + when.last - 1)
        if 0 < quarter_of(published) - span.last <= (_LATEST_REPORT_QUARTERS if is_quarter else 1):
            return span
    return None
