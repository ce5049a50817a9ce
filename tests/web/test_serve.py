"""`socialtl serve` as a process, on a real broker."""

from socialtl.records import Decision
from stream.kafka.clients import open_admin
from stream.kafka.documents import to_message
from stream.kafka.publisher import Publisher
from stream.kafka.topics.setup import ensure_outputs
from tests.topics import read_input
from tests.web.serving import Editor, ServeProcess, put, withdraw
from tests.web.story import ENTRIES, STORY, without
from tests.workers import eventually


def publish(config, *changes):
    with open_admin(config) as admin:
        partitions = ensure_outputs(admin, config)
    with Publisher(config) as publisher:
        for change in changes:
            publisher.send_message(**to_message(change, config, partitions)._asdict())


def test_serve_follows_the_topics_and_sends_decisions(kafka_config, tmp_path):
    publish(kafka_config, *map(put, STORY), put(without(ENTRIES[2], "s4")))
    with ServeProcess(kafka_config, tmp_path) as server:

        def page():
            text = server.request("/events/fire").text
            assert "Quill" not in text  # the topic still holds it, in an old revision
            return text

        assert "We will rebuild" in page()
        editor, veto = Editor(server), Decision(action="veto", event="fire", sentence="s3")
        assert "Gulls" in editor.page().text() and editor.send(veto, accepted="removes").status == 303
        assert [(found.action, found.sentence) for found in read_input(kafka_config)] == [("veto", "s3")]
        publish(kafka_config, withdraw(ENTRIES[1]))
        eventually(lambda: "We will rebuild" not in page())
        assert "The piers reopened" in page()
