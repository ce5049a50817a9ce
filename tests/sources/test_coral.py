from datetime import UTC, date, datetime, timedelta

import pytest

from socialtl.records import Article, Notice
from stream.sources.coral import CoralSource
from stream.sources.coral_api import CoralApi
from stream.sources.http import Client, SourceError, web_address
from tests.sources.harness import FakeCoral, one_round

NOON = datetime(2024, 3, 13, 12, tzinfo=UTC)
MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)
ARTICLE = Article(id="dam", published=date(2024, 3, 1), title="Dam opens", url="https://post.example/dam")


class Setting:
    """A source, with the Coral, the topics and the clock that it sees."""

    def __init__(self, server, token="secret"):
        self.coral = server.answer = FakeCoral()
        self.now, self.articles, self.shown = NOON, [ARTICLE], []
        api = CoralApi(web_address(server.url), token, Client(20, 10**6))
        self.source = CoralSource(api, self, window=8 * DAY, sweep_every=10 * MINUTE, clock=lambda: self.now)

    def new_articles(self):
        return self.articles

    def shown_comments(self):
        return self.shown

    def after(self, minutes):
        self.now += minutes * MINUTE
        return one_round(self.source)


@pytest.fixture
def setting(server):
    return Setting(server)


def test_the_first_round_pages_through_the_window_and_no_further(setting, server):
    for number in range(120):
        setting.coral.write(f"new{number}", NOON - number * 60 * MINUTE)
        setting.coral.write(f"old{number}", NOON - 9 * DAY - number * MINUTE)
    sent = setting.after(0)
    assert [comment.id for comment in sent] == [f"coral:new{number}" for number in range(120)]
    assert {(comment.article_id, comment.text, comment.status) for comment in sent} == {
        ("dam", "Open the gates.", "approved")
    }
    assert len(server.requests) == 3
    assert setting.after(1) == setting.after(10) == []


def test_each_step_of_moderation_arrives_and_hidden_text_never_does(setting):
    def change(**fields):
        setting.coral.comments["a"].update(fields)
        [record] = setting.after(1)
        return record

    setting.coral.write("a", NOON)
    assert change(status="PREMOD") == Notice(type="comment", id="coral:a", status="pending")
    assert change(status="APPROVED").status == "approved"
    assert change(tags=[{"code": "FEATURED"}]).editors_pick
    assert change(actionCounts={"reaction": {"total": 4}}).upvotes == 4
    assert change(status="REJECTED") == Notice(type="comment", id="coral:a", status="rejected")
    assert change(status="APPROVED", body="Shut them.").text == "Shut them."
    assert change(deleted=True, body=None, author=None) == Notice(type="comment", id="coral:a", status="deleted")


def test_a_shown_comment_is_checked_every_round_at_any_age_and_others_by_the_sweep(setting):
    for name, age in {"shown": 400 * DAY, "other": 3 * DAY}.items():
        setting.coral.write(name, NOON - age)
    setting.shown = ["coral:shown", "coral:unknown", "disqus:other"]
    setting.after(0)
    for comment in setting.coral.comments.values():
        comment["status"] = "REJECTED"
    assert [(notice.id, notice.status) for notice in setting.after(1)] == [("coral:shown", "rejected")]
    assert [(notice.id, notice.status) for notice in setting.after(10)] == [("coral:other", "rejected")]


def test_a_comment_waits_for_its_article(setting, capsys):
    setting.articles = []
    setting.coral.write("a", NOON)
    assert setting.after(0) == []
    assert "1 wait for their article" in capsys.readouterr().err
    setting.articles = [Article(id="s1", published=NOON, title="Known by the story's id")]
    assert [comment.article_id for comment in setting.after(1)] == ["s1"]


def test_an_outage_leaves_no_gap(setting):
    setting.after(0)
    setting.coral.write("a", NOON + MINUTE)
    assert len(setting.after(20 * 24 * 60)) == 1


def test_a_bad_comment_loses_no_other(setting, capsys):
    setting.coral.write("bad", NOON, body="x" * 60_000)
    setting.coral.write("good", NOON - MINUTE)
    assert [comment.id for comment in setting.after(0)] == ["coral:good"]
    assert "text:" in capsys.readouterr().err


def test_a_wrong_token_is_named_as_the_cause(server):
    with pytest.raises(SourceError, match=r"USER_NOT_ENTITLED.*administrator"):
        Setting(server, token="wrong").after(0)


def test_the_token_follows_no_redirect(setting, server):
    server.answer = lambda _: (307, {"Location": "/elsewhere"}, b"")
    with pytest.raises(SourceError, match="not followed"):
        setting.after(0)
    assert len(server.requests) == 1
