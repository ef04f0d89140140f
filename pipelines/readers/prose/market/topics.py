"""Whom a research firm's clause is about, followed from clause to clause of a paragraph."""

from dataclasses import dataclass, field, replace

from pipelines.readers.prose.syntax.clauses import Clause, is_narrowed
from pipelines.readers.prose.syntax.tokens import Tokens, at, beside, has, values_of

Scopes = frozenset[str]
WHOLE, SEGMENT, MARKET = "whole", "segment", "market"
_SUBJECT_KINDS = ("name", "speed", "fabric")
_NAMING = (*_SUBJECT_KINDS, "noun", "scope", "outside")
_RIVALS = ("ahead of", "behind")
_GROUPS = {"they": 0, "two": 2, "pair": 2, "duo": 2, "three": 3, "trio": 3}


@dataclass(frozen=True)
class Topic:
    kind: str
    """name, speed, fabric or total; `outside` for what is not tracked, and `unknown`."""
    subjects: tuple[str, ...] = ("total",)
    scopes: Scopes = frozenset()
    nouns: frozenset[str] = frozenset()
    """Whether it is counted in revenue or in ports."""


UNKNOWN, OUTSIDE = Topic("unknown"), Topic("outside")


def scopes_of(tokens: Tokens) -> Scopes:
    scopes = {*values_of(tokens, "scope"), *values_of(tokens, "fabric")}
    if "scale_out" in scopes:
        scopes.add("backend")
    if has(tokens, "noun", SEGMENT):
        scopes.add(SEGMENT)
    elif has(tokens, "filler", WHOLE):
        scopes.add(WHOLE)
    return frozenset(scopes)


def nouns_of(tokens: Tokens) -> frozenset[str]:
    nouns = frozenset(values_of(tokens, "noun")) & {"revenue", "ports"}
    # Unless they are joined by "and", the two words are one thing: "port revenue".
    is_pair = any(len(token.values) > 1 for token in tokens if token.kind == "noun")
    return nouns if is_pair or len(nouns) < 2 else frozenset({"revenue"})


@dataclass
class _SentenceTopics:
    scopes: list[Scopes] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    frame: Topic | None = None
    """Set where an opening such as "In China," puts the whole sentence out of reach."""
    has_subject: bool = False
    awaits_verb: bool = False
    last: Clause | None = None


@dataclass
class TopicTrail:
    topic: Topic = UNKNOWN
    owner: Topic | None = None
    """The vendor that the paragraph opened with, whose bare "revenue" later sentences go on about."""
    now: _SentenceTopics = field(default_factory=_SentenceTopics)
    earlier: list[_SentenceTopics] = field(default_factory=list)
    _spoken_of: Topic | None = None

    def start_sentence(self) -> None:
        # A subject whose verb never came was only an aside.
        self.topic = self._spoken_of if self.now.awaits_verb and self._spoken_of else self.topic
        self.earlier.append(self.now)
        self.now = _SentenceTopics()

    def follow(self, clause: Clause) -> Topic:
        """The topic of this clause."""
        now, topic = self.now, UNKNOWN
        if clause.joint == "says" and now.frame == UNKNOWN:
            now.frame = None
        if not clause.has_predicate:
            self._note(clause)
        elif now.awaits_verb and self.topic.kind == "name" and _is_epithet(clause):
            topic = self.topic
        else:
            topic = self._topic_of(clause)
            now.scopes += [] if clause.is_aside else [scopes_of(clause.tokens)]
            if not clause.is_aside or (has(clause.tokens, "quantity") and not now.awaits_verb):
                self._take(topic, awaits_verb=False)
        now.last = clause
        now.names += topic.subjects if topic.kind == "name" else ()
        return now.frame or topic

    def _take(self, topic: Topic, *, awaits_verb: bool) -> None:
        if self._spoken_of is None and topic.kind == "name":
            self.owner = topic
        self.topic, self.now.has_subject, self.now.awaits_verb = topic, True, awaits_verb
        self._spoken_of = self._spoken_of if awaits_verb else topic

    def _note(self, clause: Clause) -> None:
        """A clause with no verb is a frame, a subject whose verb is still to come, or an aside."""
        now = self.now
        if clause.is_aside:
            return
        if clause.is_frame:
            now.scopes.append(scopes_of(clause.tokens))
            if has(clause.tokens, "outside") or has(clause.tokens, "flag", "supposing"):
                now.frame = OUTSIDE
            elif is_narrowed(clause.tokens):
                now.frame = UNKNOWN
            return
        is_joined = clause.joint in ("and", "but", "says")
        is_subject = not now.has_subject or (self.topic == UNKNOWN if now.awaits_verb else is_joined)
        if is_subject and (own := self._own_topic(clause, clause.tokens)):
            self._take(own, awaits_verb=True)

    def _topic_of(self, clause: Clause) -> Topic:
        now = self.now
        own = (
            _object(clause)
            or self._own_topic(clause, clause.subject)
            or self._relative(clause)
            or self._group(clause)
        )
        if own:
            return own
        is_reported = clause.joint == "says" and not (now.awaits_verb and self.topic != UNKNOWN)
        if (is_reported or not now.has_subject) and not has(clause.subject, "pronoun"):
            return self._own_topic(clause, _after_verb(clause)) or UNKNOWN
        return self.topic

    def _relative(self, clause: Clause) -> Topic | None:
        """ "… passed Cisco, which held 20%" and "… led by Cisco, up 20%" have left the subject behind."""
        last = self.now.last
        if last is None or self.now.awaits_verb or has(clause.tokens, "flag", "own_mix"):
            return None
        noun = beside(last.tokens, len(last.tokens), -1)
        if clause.joint == "which" and noun.kind in _SUBJECT_KINDS:
            return Topic(noun.kind, tuple(noun.values))
        is_relative = clause.joint == "which" and noun.kind in (*_NAMING, "word")
        follows_cause = last.joint == "cause" and clause.joint == "comma" and not has(last.tokens, "quantity")
        return UNKNOWN if is_relative or follows_cause else None

    def _group(self, clause: Clause) -> Topic | None:
        """ "They" and "the three" are the vendors that were last spoken of, if the count fits."""
        words = " ".join(token.text.lower() for token in clause.subject if token.kind == "pronoun").split()
        count = next((_GROUPS[word] for word in words if word in _GROUPS), None)
        if count is None or self.topic.kind != "name":
            return None
        names = self.topic.subjects
        if len(names) < max(count, 2):
            lists = (sentence.names for sentence in (self.now, *reversed(self.earlier)))
            names = tuple(dict.fromkeys(next(filter(None, lists), ())))
        return Topic("name", names) if len(names) > 1 and count in (0, len(names)) else UNKNOWN

    def _own_topic(self, clause: Clause, tokens: Tokens) -> Topic | None:
        kind = next((kind for kind in _SUBJECT_KINDS if has(tokens, kind)), "total")
        # Unknown words may praise a vendor before its name; anywhere else they may narrow the subject.
        start = [token.kind for token in tokens].index(kind) if kind == "name" else 0
        if has(tokens, "outside"):
            return OUTSIDE
        if has(tokens[start:], "word") or (kind == "name" and has(tokens, "speed")):
            return UNKNOWN
        if not any(token.kind in _NAMING for token in tokens):
            return None
        scopes, nouns = scopes_of(tokens), nouns_of(tokens)
        if kind in ("name", "speed"):
            return Topic(
                kind, tuple(next(token.values for token in tokens if token.kind == kind)), scopes, nouns
            )
        if possessor := self._possessor(clause, tokens):
            own = replace(possessor, scopes=scopes if scopes - {SEGMENT} else possessor.scopes, nouns=nouns)
            return possessor if possessor in (UNKNOWN, OUTSIDE) else own
        if kind == "fabric":
            return Topic(kind, tuple(dict.fromkeys(values_of(tokens, kind))), scopes, nouns)
        return Topic(kind, scopes=scopes | ({MARKET} if has(tokens, "noun", MARKET) else set()), nouns=nouns)

    def _possessor(self, clause: Clause, tokens: Tokens) -> Topic | None:
        """Whose "sales" are meant, where the clause does not say."""
        topic, now, is_bare = self.topic, self.now, not scopes_of(tokens) - {SEGMENT}
        if has(tokens, "pronoun", "it", "company"):
            # "Its router sales fell. Its data center sales rose."
            return self.owner or UNKNOWN if topic == OUTSIDE and not is_bare else topic
        if has(tokens, "noun", MARKET) or (
            has(tokens, "noun", SEGMENT) and not has(tokens, "noun", "revenue")
        ):
            return None
        if is_bare and (topic != UNKNOWN or (now.has_subject and clause.joint != "says")):
            return topic
        is_attached = now.has_subject and (clause.joint in ("with", "colon") or now.awaits_verb)
        return topic if is_attached and topic.kind == "name" else self.owner


def _is_epithet(clause: Clause) -> bool:
    """ "Cisco, the market leader, …"."""
    is_verbless = not has(clause.tokens, "verb") and not has(clause.tokens, "name")
    return clause.joint == "comma" and is_verbless and any(token.is_rank for token in clause.tokens)


def _object(clause: Clause) -> Topic | None:
    """Whose figure it is in "pushing Cisco to third", "against 20% for Cisco", "behind Cisco's 20%"."""
    tokens = clause.tokens
    is_elliptic = beside(tokens, -1, 1).kind == "quantity" and not has(tokens, "verb")
    for index, token in enumerate(tokens):
        noun = beside(tokens, index, 1)
        is_owner = (
            is_elliptic and token.text.lower() == "for" and beside(tokens, index, -1).kind == "quantity"
        )
        is_rival = index == 0 and token.text.lower() in _RIVALS and at(tokens, 2).kind == "quantity"
        if noun.kind in _SUBJECT_KINDS and (is_owner or is_rival or token.is_a("verb", "displaces")):
            return Topic(noun.kind, tuple(noun.values))
    return None


def _after_verb(clause: Clause) -> Tokens:
    """Where a clause opens with its figure or with "the report puts …", the topic comes later."""
    tokens = clause.tokens
    verbs = [index for index, token in enumerate(tokens) if token.kind == "verb"]
    if beside(tokens, -1, 1).kind == "quantity" and verbs:
        return tokens[verbs[-1] :]
    ends = (
        index
        for index, token in enumerate(tokens)
        if token.kind == "quantity" and index > len(clause.subject)
    )
    ahead = tokens[: next(ends, len(tokens))]
    return ahead if any(token.kind in _NAMING for token in ahead) else tokens
