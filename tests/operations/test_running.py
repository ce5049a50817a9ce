"""One real worker, as its operator and its consumers see it. The last test stops it."""

import re
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from datetime import datetime
from http.client import HTTPConnection

import orjson
from jsonschema import Draft202012Validator
from prometheus_client.parser import text_string_to_metric_families

from socialtl.records import Decision
from stream.kafka.clients import open_admin, read_topics
from stream.kafka.documents import current
from stream.kafka.publisher import Publisher
from tests.operations.story import ROOT, STORY, validator
from tests.workers import eventually, run


def get(deployment, path):
    with closing(HTTPConnection("127.0.0.1", deployment.port, timeout=60)) as connection:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.read().decode()


def metrics(deployment):
    families = text_string_to_metric_families(get(deployment, "/metrics")[1])
    return {(one.name, *one.labels.values()): one.value for family in families for one in family.samples}


def entries(config):
    return {change.key: change.document for change in current(config, ("entry",))}


def test_it_is_alive_and_ready_and_shows_no_tables(deployment):
    assert get(deployment, "/healthz") == (200, "alive\n")
    assert get(deployment, "/readyz") == (200, "ready\n")
    assert {get(deployment, path)[0] for path in ("/", "/table/", "/router/", "/graph/")} == {404}


def test_the_metrics_count_what_happened(deployment):
    config, found = deployment.config, metrics(deployment)
    for kind in ("article", "comment"):
        assert found["socialtl_records_total", kind] == len((STORY / f"{kind}s.jsonl").read_bytes().splitlines())
    assert found["socialtl_dead_letters_total",] == 1
    assert found["socialtl_failed_days_total",] == 0
    written = list(read_topics(config, [config.output("timeline")]))
    assert found["socialtl_entries_total",] == len(written)
    assert found["socialtl_day_seconds_count",] >= len(entries(config)) > 0
    assert found["socialtl_newest_entry_timestamp_seconds",] >= max(one.timestamp for one in written) / 1000 - 1
    eventually(lambda: metrics(deployment).get(("socialtl_lag_messages", config.input_topic("article"))) == 0)


def test_the_alert_rules_and_the_manual_name_real_metrics(deployment):
    def named_in(path):
        return set(re.findall(r"\bsocialtl_[a-z_]+", (ROOT / path).read_text()))

    real = {name for name, *_ in metrics(deployment) if name.startswith("socialtl_")}
    assert set() < named_in("deploy/alerts.yml") <= real
    families = {re.sub(r"_(bucket|count|sum)$", "", name) for name in real if not name.endswith("_created")}
    assert named_in("docs/guide/running.md") == families


def test_the_settings_file_shapes_the_entries(deployment):
    assert max(len(entry.comments) for entry in entries(deployment.config).values()) == 2


def test_the_example_consumer_follows_revisions_and_tombstones(deployment, tmp_path):
    config, database = deployment.config, tmp_path / "copy.db"

    def copy():
        with suppress(sqlite3.OperationalError), closing(sqlite3.connect(database)) as connection:
            return {key: entry.encode() for key, entry in connection.execute("SELECT * FROM entries")}

    def decide(action, **target):
        with Publisher(config) as publisher:
            publisher.send([Decision(action=action, event=first.event, **target)])
        run(config, "status", "--wait", 180)
        now = entries(config)
        eventually(lambda: copy() == {key: orjson.dumps(entry) for key, entry in now.items()})
        return now

    before = entries(config)
    key, first = next(iter(before.items()))
    command = [sys.executable, ROOT / "examples/mirror_timeline.py", config.broker, config.output("timeline"), database]
    with subprocess.Popen(command) as consumer:
        try:
            assert decide("veto", comment=first.comments[0].id)[key] != first
            assert decide("clear", comment=first.comments[0].id)[key] == first  # its ce_id has come before
            assert key not in decide("veto", day=first.day)
        finally:
            consumer.kill()


def test_every_message_matches_its_schema_and_the_asyncapi_document(deployment):
    config = deployment.config
    channels = orjson.loads((ROOT / "schemas/asyncapi.json").read_bytes())["channels"].values()
    described = {channel["address"].format(prefix=config.prefix): channel["messages"] for channel in channels}
    with open_admin(config) as admin:
        assert described.keys() == {topic for topic in admin.list_topics() if topic.startswith(f"{config.prefix}.")}
    for topic, kinds in described.items():
        schema, messages = validator(topic), list(read_topics(config, [topic]))
        assert messages, topic
        for message in messages:
            (kind,) = (one for one in kinds.values() if ("$ref" in one["payload"]) == (message.value is not None))
            headers = {name: value.decode() for name, value in message.headers}
            Draft202012Validator(kind.get("headers", {"maxProperties": 0})).validate(headers)
            for line in (message.value or b"").splitlines():
                assert schema.is_valid(orjson.loads(line)) == (b"Private words" not in line), line


def test_it_stops_cleanly_and_has_logged_only_json_with_no_record_text(deployment):
    assert deployment.worker.stop() == 0
    log = deployment.worker.log.read_text()
    lines = [orjson.loads(line) for line in log.splitlines()]
    assert all(datetime.fromisoformat(line["time"]).tzinfo and line["logger"] for line in lines)
    assert {line["level"] for line in lines} == {"info"}, log
    assert {"running", "caught up", "stopping"} <= {line["message"] for line in lines}
    assert "Private words" not in log and "Corvane" not in log
