"""A JSON Schema for the messages of each topic, from the record types."""

from typing import get_args

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from socialtl.records import limits
from socialtl.records.control import TARGETS, Decision, Edit, Event, Fingerprint, Seal
from socialtl.records.fields import LISTED
from socialtl.records.items import Article, ArticleStatus, Comment, CommentStatus, Notice
from socialtl.records.outputs import CommentScore, DayNotes, DeadLetter, Entry, Overview, SentenceScore
from stream.kafka.topics.layout import Layout
from stream.storage.build_info import BuildInfo

_NULL = {"type": "null"}
_NINJS = {
    "description": "An IPTC ninjs item, which has a schema of its own.",
    "type": "object",
    "required": ["uri"],
    "not": {"required": ["published"]},
}


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema):
        return False


class _Written(_Untitled):
    """socialtl writes every field, with null for one that is absent."""

    def field_is_required(self, field, total):
        return True

    def default_schema(self, schema):
        return self.generate_inner(schema["schema"])


class _Read(_Untitled):
    """socialtl reads null as absent, a number as its string, and one value as a list of one."""

    def default_schema(self, schema):
        found = super().default_schema(schema)
        if _NULL in found.get("anyOf", ()):
            return found
        return {"default": found.pop("default"), "anyOf": [found, _NULL]}

    def str_schema(self, schema):
        return super().str_schema(schema) | {"type": ["string", "number"]}

    def function_before_schema(self, schema):
        found = super().function_before_schema(schema)
        return {"anyOf": [found, found["items"]]} if schema["function"]["function"] is LISTED.func else found


def topic_schemas():
    """By the topic's name, without its prefix."""
    schemas = {
        "articles": _articles(),
        "comments": _comments(),
        "control": _control(),
        "timeline": _written(Entry),
        "desk": _written(DayNotes | Overview | BuildInfo | Layout),
        "seals": _written(Seal | BuildInfo),
        "scores": _written(list[SentenceScore | CommentScore]),
        "dead-letters": _written(DeadLetter),
    }
    dialect = {"$schema": GenerateJsonSchema.schema_dialect}
    return {name: dialect | schema | {"title": f"A message of the {name} topic"} for name, schema in schemas.items()}


def _written(shape):
    return TypeAdapter(shape).json_schema(schema_generator=_Written)


def _read(shape):
    return TypeAdapter(shape).json_schema(schema_generator=_Read)


def _given(*names):
    """The fields are there, and neither null nor empty."""
    return {"required": list(names), "properties": {name: {"not": {"enum": [None, ""]}} for name in names}}


def _absent(name):
    return {"not": _given(name)}


def _articles():
    article, notice = _read(Article), _notice("article", ArticleStatus)
    html = {"type": ["string", "null"], "maxLength": limits.MESSAGE_BYTES, "description": "Reduced to `text`."}
    article["properties"]["html"] = html
    article["anyOf"] = [_given(name) for name in ("text", "html", "title")]
    notice["anyOf"] = [_given("status"), _given("embargoed"), _given("stands_for")]
    return _one_or_several({"Article": article, "Notice": notice, "Ninjs": _NINJS})


def _comments():
    notice = _notice("comment", CommentStatus) | {"anyOf": [_given("status"), _given("stands_for")]}
    del notice["properties"]["embargoed"]
    return _one_or_several({"Comment": _read(Comment) | {"allOf": [_given("text")]}, "Notice": notice})


def _notice(kind, statuses):
    notice = _read(Notice) | {"required": ["id"]}
    notice["properties"] |= {"type": {"enum": [kind, None]}, "status": {"enum": [*get_args(statuses), None]}}
    return notice


def _control():
    event, decision = _read(Event) | _absent("action"), _read(Decision)
    decision["dependentSchemas"] = {
        "action": {"if": {"properties": {"action": {"const": "approve"}}}, "then": _given("event", "day", "draft")}
    }
    whole_event = {"allOf": [_given("event"), *map(_absent, TARGETS)]}
    whole_event["propertyNames"] = {"enum": list(decision["properties"])}  # another field may be a mistyped target
    whole_event["additionalProperties"] = {"not": _NULL}
    decision["oneOf"] = [*map(_given, TARGETS), whole_event]
    decision["if"] = {"properties": {"action": {"const": "freeze"}}}
    decision["then"] = {"anyOf": [whole_event, _given("event", "day", "keeps")]}
    exported = {shape.__name__: _read(shape) for shape in (Seal, Fingerprint)}
    for schema in exported.values():
        schema["required"].append("type")
    parts = decision.pop("$defs") | exported["Seal"].pop("$defs")
    return _one_or_several({"Event": event, "Decision": decision, "Edit": _read(Edit), **exported}, parts)


def _one_or_several(records, parts=None):
    one = {"$ref": "#/$defs/Record"}
    return {
        "description": "One record or an array of them. A message may also hold one record a line.",
        "anyOf": [one, {"type": "array", "items": one}],
        "$defs": {"Record": {"anyOf": [{"$ref": f"#/$defs/{name}"} for name in records]}, **records, **(parts or {})},
    }
