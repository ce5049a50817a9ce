"""Entity-centred threads: which one a sentence continues, and what to call it."""

from dataclasses import replace
from hashlib import blake2b
from typing import NamedTuple

from socialtl.lang import Name, Parser, in_full, names_among, terms_of, wording_of
from socialtl.records import Thread
from socialtl.text.vectors import Floats, dot_rows
from socialtl.timeline.day import DaySentences, KnownThread, Memory, Said, SentenceCandidate
from socialtl.timeline.objective.cohesion import Cohesion, Entities

_ROLE_WEIGHTS = {"actor": 1.0, "owner": 0.8, "object": 0.6, "speaker": 0.55, "scene": 0.5, "setting": 0.3}
_KIND_WEIGHTS = {"person": 1.0, "name": 0.9, "place": 0.7}
_BESIDE_THE_STORY = {"person": tuple(_ROLE_WEIGHTS), "name": ("actor", "owner", "object"), "place": ("actor",)}
_KNOWN_BONUS = 1.3
_BACKDROP_SHARE = 0.25  # of the recent sentences
_SAME_STRAND = 0.5  # the cosine with a thread's last sentence that a mere mention of its name needs
_FAMOUS = 3  # sentences under a bare surname, after which a full name with it may well be a relative's
_KEY_LENGTH = 8  # of an id's 12 characters. The rest tell apart those who share a surname or initials


class Marks(NamedTuple):
    """Hashes of the parts of a `Name`. Seals keep these, so that a thread is known again when its text is gone."""

    detail: str
    short: str
    whole: str

    @classmethod
    def of(cls, name: Name) -> "Marks":
        detail, short = (_hash(part)[_KEY_LENGTH:] if part else "" for part in (name.detail, name.short))
        return cls(detail, short, _hash(name.whole))


class Placed(NamedTuple):
    thread: Thread
    marks: tuple[str, ...] = ()


class Threader:
    """The threads as they stand on one day."""

    remembered_days = 3  # of each thread
    cohesion_type = Cohesion

    def __init__(self, day: DaySentences, memory: Memory) -> None:
        self._event, self._day, self._cohesion = day.event, day.day, self.cohesion_type(day, memory)
        self._known = {known.thread.id: known for known in memory.threads}
        self.live = [known for known in memory.threads if known.days]
        self._own_keys = {name.key for one in day.own_names if (name := Name.of(one.title(), "name"))}

    def cohesions(self, entities: Entities) -> list[float]:
        """Return a sentence's cohesion with each live thread. It has none with one whose entity it does not name."""
        ids = {self._id_of(name, self.live) for name in names_among(entities)} if self.live else ()
        return [self._cohesion.of(entities, live) if live.thread.id in ids else 0.0 for live in self.live]

    def attach(self, sentence: SentenceCandidate, entities: Entities, meaning: Floats, parser: Parser) -> Placed:
        """Return the thread of the sentence's most prominent name, or else one of its own with no label."""
        text, names = sentence.shown.text, sorted(names_among(entities), key=lambda name: -self._prominence(name))
        if any(name.kind == "person" and self._is_the_story(name) for name in names):  # it is about that person
            names = [name for name in names if name.role in _BESIDE_THE_STORY[name.kind]]
        for name in names:
            found = None if name.is_full else in_full(name, text, (*sentence.earlier_text, text), parser)
            full, passage = found or (name, "")
            if self._carries(full, meaning) and not self._is_the_story(full):
                return self._placed(full, name if passage in sentence.vetoed_text else full, sentence, meaning)
        return Placed(Thread(id=_hash(self._event, self._day, sentence.shown.article_id), label="", since=self._day))

    def current(self, thread: Thread) -> Thread:
        """Return the thread under the fullest name that the day has given it."""
        return self._known[thread.id].thread if thread.id in self._known else thread

    def _placed(self, name: Name, shown: Name, sentence: SentenceCandidate, meaning: Floats) -> Placed:
        thread_id, marks = self._id_of(name), Marks.of(name)
        known = self._known.get(thread_id) or KnownThread(Thread(id=thread_id, label="", since=self._day), marks)
        thread = known.thread
        if not sentence.forbidden and (shown.is_full or " " not in thread.label):
            thread = replace(thread, label=shown.text, article_id=sentence.shown.article_id)
        said = Said.of(self._day, sentence.claim, meaning)
        self._known[thread_id] = replace(known.continued(marks, said), thread=thread)
        return Placed(thread, tuple(marks))

    def _id_of(self, name: Name, among: list[KnownThread] | None = None) -> str:
        """Return the id that the name's key gives. Only a second person with one surname needs history for theirs."""
        first, own = _hash(self._event, name.key), Marks.of(name)
        known = [(one, Marks(*one.marks)) for one in (self._known.values() if among is None else among)]
        if name.is_full and (same := [one for one, marks in known if marks.whole == own.whole]):
            return same[0].thread.id  # the parser may take one name for a person's and then for a body's
        sharing = [(one, marks) for one, marks in known if one.thread.id.startswith(first[:_KEY_LENGTH])]
        if own.detail:
            is_new = {one.thread.id: one.count < _FAMOUS or not name.has_given_name for one, _ in sharing}
            fitting = [one for one, marks in sharing if own.detail in marks[:2] or own.short == marks.detail != ""]
            fitting += [one for one, marks in sharing if not marks.detail and is_new[one.thread.id]]
            return fitting[0].thread.id if fitting else first[:_KEY_LENGTH] + own.detail if sharing else first
        if not sharing and not name.is_full and (name.kind == "place" or not name.is_doubtful):
            sharing = [(one, marks) for one, marks in known if marks.short == _hash(name.key)[_KEY_LENGTH:]]
        best = max((one for one, _ in sharing), key=lambda one: (one.count, one.thread.id == first), default=None)
        return best.thread.id if best else first

    def _prominence(self, name: Name) -> float:
        bonus = _KNOWN_BONUS if self._id_of(name) in self._known else 1.0
        return _ROLE_WEIGHTS.get(name.role, 0) * _KIND_WEIGHTS[name.kind] * bonus

    def _carries(self, name: Name, meaning: Floats) -> bool:
        """Return whether the sentence is enough about the name to start or continue its thread."""
        known, is_place = self._known.get(self._id_of(name)), name.kind == "place"
        if name.role not in _ROLE_WEIGHTS or (name.is_doubtful and not known):
            return False
        if name.role in (("actor",) if is_place else ("actor", "owner", "object")):
            return True
        if not known or not known.last:
            return name.role not in ("setting", "speaker")
        return name.role == "speaker" or bool(dot_rows(known.last.meaning, meaning) >= _SAME_STRAND)

    def _is_the_story(self, name: Name) -> bool:
        """Return whether the name is the event's own: in its title or keywords, or the backdrop to much of it."""
        wording = wording_of(terms_of(" ".join(word for word in name.text.split() if not word.islower())))
        if name.key in self._own_keys or (wording and wording <= self._cohesion.own_words):
            return True
        return name.kind != "person" and name.role != "actor" and self._cohesion.spread(wording) >= _BACKDROP_SHARE


def _hash(*parts: object) -> str:
    return blake2b("/".join(map(str, parts)).encode(), digest_size=6).hexdigest()
