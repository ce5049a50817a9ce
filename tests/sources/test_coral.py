from datetime import UTC, date, datetime, timedelta

import pytest

from socialtl.records import Article, Comment, Notice
from stream.http_client import Client, RequestError, web_address
from stream.sources.coral import CoralSource
from stream.sources.coral_api import CoralApi
from tests.sources.harness import FakeCoral, Log, one_round

NOON = datetime(2024, 3, 13, 12, tzinfo=UTC)
MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)
ARTICLE = Article(id="dam", published=date(2024, 3, 1), title="Dam opens", url="https://post.example/dam")


class Setting:
    """A source, with the Coral, the topics and the clock that it sees."""

    def __init__(self, server, token="secret", articles=(ARTICLE,)):
        self.coral = server.answer = FakeCoral()
        self.now, self.log, self.shown = NOON, Log(), []
        self.log.add(articles)
        self.api = CoralApi(web_address(server.url), token, Client(20, 10**6))
        self.restart()

    def restart(self):
        self.new_items = self.log.reader()
        self.source = CoralSource(self.api, self, window=8 * DAY, sweep_every=10 * MINUTE, clock=lambda: self.now)

    def shown_comments(self):
        return self.shown

    def after(self, minutes, sound=None):
        self.now += minutes * MINUTE
        return one_round(self.source, self.log, sound)


def notice(name, status):
    return Notice(type="comment", id=f"coral:{name}", status=status)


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
        record, *lifts = setting.after(1)
        assert lifts == [notice("a", "approved")] * (fields.get("status") == "APPROVED")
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
    setting.shown = ["coral:shown", "disqus:other"]
    setting.after(0)
    for comment in setting.coral.comments.values():
        comment["status"] = "REJECTED"
    assert [(notice.id, notice.status) for notice in setting.after(1)] == [("coral:shown", "rejected")]
    assert [(notice.id, notice.status) for notice in setting.after(10)] == [("coral:other", "rejected")]


def test_a_comment_waits_for_its_article(server, capsys):
    setting = Setting(server, articles=())
    setting.coral.write("a", NOON)
    assert setting.after(0) == []
    assert "1 wait for their article" in capsys.readouterr().err
    setting.log.add([Article(id="s1", published=NOON, title="Known by the story's id")])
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


def test_a_polled_article_draws_no_comments_from_the_newsrooms(setting):
    setting.log.add([Article(id=ARTICLE.url, published=NOON, title="Mine now", url=ARTICLE.url)], "polled:other")
    setting.coral.write("a", NOON, story=ARTICLE.url)
    assert [comment.article_id for comment in setting.after(0)] == ["dam"]


def test_archived_comments_are_found_and_only_lost_ones_come_down(setting):
    coral = setting.coral
    for name in ("live", "kept", "erased"):
        coral.write(name, NOON - 400 * DAY, deleted=name == "erased")
    coral.archive = {name: coral.comments.pop(name) for name in ("kept", "erased")}
    setting.shown = ["coral:live", "coral:kept", "coral:erased", "coral:lost"]
    assert {record.id: record.status for record in setting.after(0, sound=True)} == {
        "coral:live": "approved",
        "coral:kept": "approved",
        "coral:erased": "deleted",
        "coral:lost": "rejected",
    }


def test_a_comment_of_another_installation_is_not_lost(setting):
    setting.log.add([Comment(id="coral:far", published=NOON, text="Ours is shut.")], "coral:elsewhere")
    setting.shown = ["coral:far"]
    assert setting.after(0) == []


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("fate", ["lost", "REJECTED", "SYSTEM_WITHHELD"])
def test_an_old_comment_that_coral_took_off_a_timeline_comes_back(setting, fate, restart):
    setting.coral.write("a", NOON - 400 * DAY)
    setting.shown = ["coral:a"]
    [copy] = setting.after(0)
    approved = setting.coral.comments.pop("a")
    if fate != "lost":
        setting.coral.comments["a"] = approved | {"status": fate}
    assert [record.status for record in setting.after(1)] == ["pending" if fate == "SYSTEM_WITHHELD" else "rejected"]
    setting.shown = []
    assert setting.after(20) == []
    setting.coral.comments["a"] = approved
    if restart:
        setting.restart()
    assert setting.after(1) == [copy, notice("a", "approved")]
    setting.restart()
    assert setting.after(1) == []


def test_nothing_that_coral_does_lifts_an_editors_takedown(setting):
    setting.coral.write("a", NOON)
    setting.after(0)
    setting.log.add([notice("a", "rejected")])
    setting.restart()
    sent = setting.after(1)
    for change in ({"body": "Shut them."}, {"status": "REJECTED"}, {"status": "APPROVED"}):
        setting.coral.comments["a"].update(change)
        sent += setting.after(1)
    assert [record.status for record in sent] == [None, None, "rejected", None]


def test_a_rejection_with_no_sender_is_corals_if_it_is_older_than_all_names_and_coral_repeats_it(setting):
    setting.log.add([notice("corals", "rejected"), notice("editors", "rejected")])
    setting.coral.write("corals", NOON, status="REJECTED")
    setting.coral.write("editors", NOON)
    sent = setting.after(0)
    setting.coral.comments["corals"]["status"] = "APPROVED"
    assert {record.id for record in sent + setting.after(1) if record.status == "approved"} == {"coral:corals"}


@pytest.mark.parametrize("second", [False, True], ids=["first answer", "answer from the archive"])
@pytest.mark.parametrize("has_path", [False, True])
def test_a_null_beside_an_error_fails_the_round_and_takes_nothing_down(setting, capsys, second, has_path):
    def spoil(reply, variables):
        if variables.get("c0") == "a" and (len(variables) == 1) == second:
            reply["errors"] = [{"extensions": {"code": "INTERNAL_ERROR"}, "path": ["c0"] if has_path else None}]

    setting.coral.spoil = spoil
    setting.coral.write("b", NOON - 400 * DAY, deleted=True)
    setting.shown = ["coral:a", "coral:b"]
    assert setting.after(0, sound=False) == [notice("b", "deleted")]
    assert "INTERNAL_ERROR" in capsys.readouterr().err


def test_a_comment_that_an_error_left_with_no_author_is_not_sent(setting):
    def spoil(reply, _):
        reply["data"]["comments"]["nodes"][0]["author"] = None
        reply["errors"] = [{"message": "timed out", "path": ["comments", "nodes", 0, "author"]}]

    setting.coral.spoil = spoil
    setting.coral.write("spoilt", NOON)
    setting.coral.write("whole", NOON - MINUTE)
    assert [comment.id for comment in setting.after(0, sound=False)] == ["coral:whole"]


@pytest.mark.parametrize(
    ("token", "cause"),
    [("wrong", "401, TOKEN_INVALID.*wrong, expired or revoked"), ("moderator", "400, RAW_QUERY.*administrator")],
)
def test_a_refused_token_is_named_as_the_cause(server, token, cause):
    with pytest.raises(RequestError, match=cause):
        Setting(server, token).after(0)


def test_the_token_follows_no_redirect(setting, server):
    server.answer = lambda _: (307, {"Location": "/elsewhere"}, b"")
    with pytest.raises(RequestError, match="not followed"):
        setting.after(0)
    assert len(server.requests) == 1
