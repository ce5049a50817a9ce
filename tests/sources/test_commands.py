"""`poll` and `coral`, from a server on loopback to a real broker."""

import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta

from socialtl.records import Article, Comment, Notice
from stream.kafka.clients import open_admin
from stream.kafka.newsroom import KafkaNewsroom
from stream.kafka.publisher import Publisher
from stream.kafka.topics.setup import ensure_outputs
from tests.formats.reading import item, rss
from tests.sources.harness import FakeCoral
from tests.topics import read_input


def start(config, *arguments, token="secret"):
    settings = {"SOCIALTL_BROKER": config.broker, "SOCIALTL_PREFIX": config.prefix, "SOCIALTL_CORAL_TOKEN": token}
    command = [sys.executable, "-m", "stream.cli", *arguments]
    return subprocess.Popen(command, env=os.environ | settings, stderr=subprocess.PIPE, text=True)


def test_a_polled_article_gets_its_comments_and_their_moderation(server, kafka_config):
    feed = rss(item(more="<link>https://post.example/dam</link>")).encode()
    server.answer = lambda _: (200, {}, feed)
    with start(kafka_config, "poll", server.url, "--event", "dam", "--once") as poll:
        assert poll.wait(60) == 0
    assert [(found.id, found.events) for found in read_input(kafka_config)] == [("post.example:417", ("dam",))]

    coral = server.answer = FakeCoral()
    coral.write("a", datetime.now(UTC) - timedelta(minutes=1))
    with start(kafka_config, "coral", server.url, "--interval", "1") as following:
        try:
            assert "sent 1 " in following.stderr.readline()
            coral.comments["a"]["status"] = "REJECTED"
            assert "sent 1 " in following.stderr.readline()
        finally:
            following.terminate()
        assert following.wait(60) == 0
    comment, removal = read_input(kafka_config, ["comment"])
    assert isinstance(comment, Comment) and comment.article_id == "post.example:417"
    assert removal == Notice(type="comment", id="coral:a", status="rejected")

    coral.comments["a"]["status"] = "APPROVED"  # a new process knows from the topic that the rejection was Coral's
    with start(kafka_config, "coral", server.url, "--once") as again:
        assert again.wait(60) == 0
    assert read_input(kafka_config, ["comment"])[2:] == [
        comment,
        Notice(type="comment", id="coral:a", status="approved"),
    ]


def test_after_a_restart_a_feed_can_change_its_own_articles_and_no_others(server, kafka_config):
    def poll(*items):
        server.answer = lambda _: (200, {}, rss(*items).encode())
        with start(kafka_config, "poll", server.url, "--once") as process:
            assert process.wait(60) == 0

    with Publisher(kafka_config) as publisher:
        publisher.send([Article(id="post.example:1", published=datetime.now(UTC), title="Ours")])
    poll(item("2", "Theirs"))
    poll(item("1", "Forged"), item("2", "Corrected"))
    assert [article.title for article in read_input(kafka_config)] == ["Ours", "Theirs", "Corrected"]


def test_a_failed_round_and_a_missing_token_set_the_exit_status(server, kafka_config):
    server.answer = lambda _: (503, {}, b"")
    with start(kafka_config, "poll", server.url, "--once") as poll:
        assert "HTTP status 503" in poll.stderr.read() and poll.wait() == 1
    with start(kafka_config, "coral", server.url, token="") as coral:
        assert "SOCIALTL_CORAL_TOKEN" in coral.stderr.read() and coral.wait() == 2


def test_shown_comments_follow_the_timeline_topic(kafka_config):
    topics, timeline = KafkaNewsroom(kafka_config), kafka_config.output("timeline")
    assert topics.shown_comments() == []
    with open_admin(kafka_config) as admin:
        ensure_outputs(admin, kafka_config)
    with Publisher(kafka_config) as publisher:

        def shown_after(key, value):
            publisher.send_message(timeline, 0, value, key=key)
            publisher.flush()
            return sorted(topics.shown_comments())

        assert shown_after(b"dam/1", b'{"comments": [{"id": "a"}]}') == ["a"]
        assert shown_after(b"dam/2", b'{"comments": [{"id": "b"}]}') == ["a", "b"]
        assert shown_after(b"dam/1", None) == ["b"]
