"""Review and edits with files alone."""

import orjson
from typer.testing import CliRunner

from socialtl.records import dump_record
from stream.cli.main import make_app
from tests.engine.desk import RECORDS, RESIGNED

DEFINITIONS = """
[[event]]
id = "fire"
review = true

[[edit]]
event = "fire"
part = "note"
day = 2024-03-12
text = "Her deputy takes over."
"""


def test_a_draft_from_build_is_approved_by_adding_its_record(tmp_path):
    path, definitions = tmp_path / "records.jsonl", tmp_path / "events.toml"
    headline = {"type": "edit", "event": "fire", "part": "headline", "day": "2024-03-12", "text": "Mayor quits"}
    path.write_bytes(b"\n".join([*map(dump_record, RECORDS), orjson.dumps(headline)]))
    definitions.write_text(DEFINITIONS)

    def build(*options):
        arguments = ["build", str(path), "--events", str(definitions), *options]
        result = CliRunner().invoke(make_app(), arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.stderr
        return result

    assert not build().stdout and "2 of the days have a draft" in build().stderr
    assert "draft, not approved" in build("--drafts", "--format", "text").stdout
    draft = orjson.loads(build("--drafts").stdout.splitlines()[1])
    path.write_bytes(path.read_bytes() + b"\n" + orjson.dumps(draft["approval"]))
    entry = orjson.loads(build().stdout)
    assert (entry["headline"], entry["note"]) == ("Mayor quits", "Her deputy takes over.")
    assert entry["sentences"][0]["text"] == RESIGNED and entry["digest"] == draft["digest"]
