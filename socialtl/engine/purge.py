"""The records without the text of what is gone for good. They give the same timelines."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from socialtl.editorial.fingerprints import FingerprintIndex
from socialtl.editorial.rules import pieces_of
from socialtl.engine.seals.store import without_erased
from socialtl.engine.store.control import ControlState, fingerprint, split_control
from socialtl.engine.store.decisions import without_name
from socialtl.engine.store.items import ItemStore
from socialtl.engine.store.journal import Journal
from socialtl.engine.store.takedowns import notice_of
from socialtl.records import Article, Comment, Decision, Event, Fingerprint, Record, Seal
from socialtl.records.items import FINAL
from socialtl.records.versions import Version


def purged(versions: Iterable[Version[Record]]) -> Iterator[Record]:
    """In order of arrival. An erasure in one event alone removes no item, as other events may show it.

    An article that is gone leaves its fingerprints, and a seed that repeats one of its sentences goes with it.
    """
    ordered = sorted(versions, key=lambda version: version.arrival)
    journal = Journal(kept=False)
    control = ControlState(journal)
    item_store = ItemStore("", control, journal)  # only of the comments that seals show
    sealed = {item for seal, _ in ordered if isinstance(seal, Seal) and seal.entry for item in seal.entry.sources()}
    for version in split_control(ordered)[0]:
        control.add(version)
    for record, arrival in ordered:
        if isinstance(record, Article) and control.is_erased(None, "article", record.id):
            control.fingerprints.update(found for found, _ in fingerprint(record))
        elif isinstance(record, Comment) and (record.type, record.id) in sealed:
            item_store.put(Version(record, arrival))
    erased = FingerprintIndex(one for one in control.fingerprints if control.is_erased(None, "article", one.article))
    yield from sorted(control.fingerprints, key=lambda one: (one.article, one.sentences))
    for record, _ in ordered:
        match record:
            case Article() | Comment() if record.status in FINAL:
                yield notice_of(record)
            case Article() | Comment():
                yield from filter(None, [control.what_remains(None, record)])
            case Decision() if control.decisions.erases_author(None, record.author):
                yield without_name(record)
            case Event():
                yield replace(
                    record, seeds=tuple(one for one in record.seeds if not any(map(erased.matches, pieces_of(one))))
                )
            case Seal():
                yield without_erased(record, item_store)
            case _ if not isinstance(record, Fingerprint):
                yield record
