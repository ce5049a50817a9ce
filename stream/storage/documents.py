"""Reads a stored document."""

from pydantic import TypeAdapter, ValidationError

from socialtl.errors import SocialtlError
from socialtl.records import DayNotes, Entry, Overview, Seal
from socialtl.records.changes import Document, DocumentKind
from socialtl.records.outputs import ENTRY_SCHEMA

_READERS: dict[DocumentKind, TypeAdapter[Document]] = {
    "entry": TypeAdapter(Entry),
    "notes": TypeAdapter(DayNotes),
    "overview": TypeAdapter(Overview),
    "seal": TypeAdapter(Seal),
}


def read_document(kind: DocumentKind, value: bytes, place: str) -> Document:
    """Return the document. `place` says where it lies, for an error."""
    try:
        document = _READERS[kind].validate_json(value)
    except ValidationError:
        raise SocialtlError(f"the document at {place} was not written by this version of socialtl") from None
    if isinstance(document, Entry) and document.schema > ENTRY_SCHEMA:
        raise SocialtlError(f"the entry at {place} has schema {document.schema}: upgrade socialtl to read it")
    return document
