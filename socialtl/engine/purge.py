"""The records without the text of what is gone for good. They give the same timelines."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from socialtl.editorial import FingerprintIndex, pieces_of
from socialtl.engine.seals.store import without_erased
from socialtl.engine.store import ItemStore, notice_of, split_control, without_name
from socialtl.records import Article, Comment, Decision, Edit, Event, Fingerprint, Item, Record, Seal, Version
from socialtl.records.items import FINAL


def purged(versions: Iterable[Version[Record]]) -> Iterator[Record]:
    return (record for record, _ in purged_versions(versions))


def purged_versions(versions: Iterable[Version[Record]]) -> Iterator[Version[Record]]:
    """Yield the records in order of arrival. An erasure in one event alone removes no item, as others may show it.

    An article that is gone leaves its fingerprints, and a seed that repeats one of its sentences goes with it.
    """
    ordered = sorted(versions, key=lambda version: version.arrival)
    store = ItemStore.temporary()  # only of the items that seals show
    control = store.control
    sealed = {item for seal, _ in ordered if isinstance(seal, Seal) and seal.entry for item in seal.entry.sources()}
    for version in split_control(ordered)[0]:
        control.add(version)
    for record, arrival in ordered:
        if isinstance(record, Article) and control.what_remains(None, record) is not record:
            control.add_fingerprints_of(record)
        if isinstance(record, Item) and (record.type, record.id) in sealed:
            store.put(Version(record, arrival))
    erased = FingerprintIndex(one for one in control.fingerprints if control.is_erased(None, "article", one.article))
    yield from (Version(one, 0) for one in sorted(control.fingerprints, key=lambda one: (one.article, one.sentences)))
    for event in control.edits.events():
        control.scrub_edits(event)
        yield from control.edits.versions(event)
    for record, arrival in ordered:
        if remains := _what_remains(record, store, erased):
            yield Version(remains, arrival)


def _what_remains(record: Record, store: ItemStore, erased: FingerprintIndex) -> Record | None:
    match record:
        case Article() | Comment():
            return notice_of(record) if record.status in FINAL else store.control.what_remains(None, record)
        case Decision() if store.control.decisions.erases_author(None, record.author):
            return without_name(record)
        case Event():
            seeds = tuple(seed for seed in record.seeds if not any(map(erased.matches, pieces_of(seed))))
            return replace(record, seeds=seeds)
        case Seal():
            return without_erased(record, store)
    return None if isinstance(record, Fingerprint | Edit) else record
