"""The files of the checkout that these tests use."""

from pathlib import Path

import orjson
from jsonschema import Draft202012Validator

ROOT = Path(__file__).parents[2]
STORY = ROOT / "stream" / "demo_story"
INPUTS = [STORY / "articles.jsonl", "--comments", STORY / "comments.jsonl", "--events", STORY / "events.toml"]


def validator(topic):
    schema = orjson.loads((ROOT / "schemas" / f"{topic.rpartition('.')[2]}.json").read_bytes())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER)
