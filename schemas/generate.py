"""Writes the JSON files of this folder. Run it with `make schemas`."""

import json
from pathlib import Path

from schemas.asyncapi import asyncapi_document
from schemas.json_schemas import topic_schemas

FOLDER = Path(__file__).parent


def documents():
    return topic_schemas() | {"asyncapi": asyncapi_document()}


if __name__ == "__main__":
    for name, document in documents().items():
        (FOLDER / f"{name}.json").write_text(json.dumps(document, indent=2) + "\n")
