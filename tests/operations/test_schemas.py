"""The files in schemas/ are current, and agree with what is read at the edge."""

import orjson
import pytest

from schemas.generate import FOLDER, documents
from socialtl.errors import BadRecordError
from socialtl.formats.read.messages import decode_message
from stream.kafka.config import KafkaConfig
from stream.storage.interface import KINDS
from tests.operations.story import validator

ARTICLE = {"id": "a", "published": "2024-03-13", "text": "The dam failed."}
COMMENT = ARTICLE | {"article_id": "a"}
SOUND = {
    "article": [
        ARTICLE,
        [ARTICLE, {"id": 7, "status": "canceled"}],
        ARTICLE | {"id": 7, "published": 1710331200, "events": "dam", "genre": None, "type": None, "unknown": {}},
        ARTICLE | {"text": None, "html": "<p>The dam failed.</p>", "events": ["dam", 7], "version": 2},
        ARTICLE | {"text": None, "title": "Dam fails"},
        {"id": "a", "status": "usable"},
        {"id": "a", "embargoed": "2024-03-14T09:00:00Z"},
        {"uri": "urn:a", "versioncreated": "2024-03-13T09:00:00Z", "headline": "Dam fails"},
    ],
    "comment": [COMMENT | {"upvotes": 3, "editors_pick": True}, [COMMENT, {"id": "c", "status": "deleted"}]],
    "control": [
        {"id": "dam", "keywords": "dam", "timezone": None},
        [{"type": "event", "id": "dam", "keywords": ["dam"]}, {"action": "veto", "comment": 7, "phrase": None}],
        {"action": "freeze", "event": "dam"},
        {"action": "freeze", "event": "dam", "day": "2024-03-13", "keeps": {"comments": [["c", None]]}},
    ],
}
FAULTY = {
    "article": [
        ARTICLE | {"text": ""},
        ARTICLE | {"published": None},
        ARTICLE | {"genre": "satire"},
        ARTICLE | {"events": ["a/b"]},
        [ARTICLE, 7],
        {"id": "a"},
        {"id": "a", "status": "deleted"},
        {"status": "canceled"},
    ],
    "comment": [COMMENT | {"published": None}, COMMENT | {"text": ""}, {"id": "c", "status": "canceled"}],
    "control": [
        {"keywords": ["dam"]},
        {"id": "dam", "seeds": ["text"] * 17},
        {"id": "dam", "action": "veto"},
        {"action": "erase", "event": "dam", "comment_id": "c"},
        {"action": "veto", "event": "dam", "comment": None},
        {"action": "veto", "comment": "c", "article": "a"},
        {"action": "freeze", "event": "dam", "day": "2024-03-13"},
        {"action": "freeze", "event": "dam", "comment": "c"},
    ],
}


def test_the_files_are_current():
    stored = {path.stem: orjson.loads(path.read_bytes()) for path in FOLDER.glob("*.json")}
    assert stored == documents(), "run `make schemas`"


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("messages", "sound"), [(SOUND, True), (FAULTY, False)], ids=["sound", "faulty"])
def test_a_schema_and_the_worker_agree(kind, messages, sound):
    schema = validator(KafkaConfig().input_topic(kind))
    for message in messages[kind]:
        taken = not any(isinstance(one, BadRecordError) for one in decode_message(orjson.dumps(message), kind))
        assert (schema.is_valid(message), taken) == (sound, sound), message
