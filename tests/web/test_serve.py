"""`socialtl serve` as a process, on a real broker."""

import os
import re
import subprocess
import sys
import time

from stream.kafka.clients import open_admin
from stream.kafka.documents import to_message
from stream.kafka.publisher import Publisher
from stream.kafka.topics.setup import ensure_outputs
from tests.topics import read_input
from tests.web.serving import TOKEN, Client, Editor, put, withdraw
from tests.web.story import ENTRIES, STORY, without


def publish(config, *changes):
    with open_admin(config) as admin:
        partitions = ensure_outputs(admin, config)
    with Publisher(config) as publisher:
        for change in changes:
            publisher.send_message(**to_message(change, config, partitions)._asdict())


def test_serve_follows_the_topics_and_sends_decisions(kafka_config):
    publish(kafka_config, *map(put, STORY), put(without(ENTRIES[2], "s4")))
    variables = {"BROKER": kafka_config.broker, "PREFIX": kafka_config.prefix, "PORT": "0", "DESK_TOKEN": TOKEN}
    environment = os.environ | {f"SOCIALTL_{name}": value for name, value in variables.items()}
    command = [sys.executable, "-m", "stream.cli", "serve"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            client = Client(re.search(r"http://127\.0\.0\.1:\d+/", process.stderr.readline())[0])

            def page_once(condition):
                for _ in range(2_000):
                    text = client.request("/events/fire").text
                    assert "Quill" not in text  # the topic still holds it, in an old revision
                    if condition(text):
                        return text
                    time.sleep(0.02)
                raise AssertionError("the page did not change")

            assert "We will rebuild" in page_once(lambda text: "Harbour fire" in text)
            editor = Editor(client)
            assert "Gulls" in editor.page().text() and editor.press("veto:sentence:s3").status == 303
            assert [(found.action, found.sentence) for found in read_input(kafka_config)] == [("veto", "s3")]
            publish(kafka_config, withdraw(ENTRIES[1]))
            assert "The piers reopened" in page_once(lambda text: "We will rebuild" not in text)
        finally:
            process.terminate()
        assert "Traceback" not in process.communicate(timeout=30)[1] and process.returncode == 0
