from datetime import UTC, datetime

import pytest
from selectolax.lexbor import LexborHTMLParser

from socialtl.engine.engine import Engine
from socialtl.errors import SocialtlError, UsageError
from socialtl.records import Article, DayNotes, Event, Kept, RunnerUp, dump_record, parse_record
from socialtl.records.codec import parse_json
from socialtl.settings import Settings
from stream.web.desk import session
from stream.web.desk.session import TOKEN_VARIABLE, Session, read_token
from tests.web.serving import DESK_PAGE, TOKEN, Editor, put, withdraw
from tests.web.story import ENTRIES, HOSTILE, day, without


@pytest.fixture
def editor(serve):
    return Editor(serve(token=TOKEN, public_url="https://news.example"))


def test_the_desk_shows_nothing_without_the_token(editor):
    server, stranger = editor.server, f"socialtl_desk={Session.begin('another token altogether', 'Eve').cookie}"
    for cookie in ("", "socialtl_desk=1", stranger, editor.cookie.replace("Ito", "Eve")):
        for path in ("/desk", "/desk/", DESK_PAGE, "/desk/live"):
            response = server.request(path, Cookie=cookie)
            assert response.status == 403 and "Sign in" in response.text and "Gulls" not in response.text
    for token in ("", "é" * 30, TOKEN[:-1]):
        assert "Set-Cookie" not in server.request("/desk/sign-in", {"name": "Eve", "token": token}).headers
    assert "over the word limit" in editor.page().text()
    assert "HttpOnly" in editor.greeting and "SameSite=Strict" in editor.greeting and TOKEN not in editor.greeting


def test_a_session_expires(monkeypatch):
    assert Session.resume(TOKEN, Session.begin(TOKEN, "Ito").cookie).name == "Ito"
    monkeypatch.setattr(session, "SESSION_SECONDS", -1)
    assert Session.resume(TOKEN, Session.begin(TOKEN, "Ito").cookie) is None


@pytest.mark.parametrize("path", ["/desk", "/desk/", DESK_PAGE, "/desk/events/none", "/desk/none"])
def test_the_desk_cannot_be_framed_stored_or_read_by_another_site(editor, path):
    for cookie in ("", editor.cookie):
        headers = editor.server.request(path, Cookie=cookie, Accept_Encoding="gzip").headers
        assert headers["X-Frame-Options"] == "DENY" and "frame-ancestors 'none'" in headers["Content-Security-Policy"]
        assert headers["Cache-Control"] == "no-store"
        assert "Access-Control-Allow-Origin" not in headers and "Content-Encoding" not in headers


@pytest.mark.parametrize(
    ("fields", "headers", "status"),
    [
        ({"proof": ""}, {}, 403),
        ({"proof": Session.begin(TOKEN, "Someone else").proof}, {}, 403),
        ({}, {"Cookie": ""}, 403),
        ({}, {"Origin": "https://other.example"}, 403),
        ({}, {"Origin": "null"}, 403),
        ({}, {"Sec_Fetch_Site": "same-site"}, 403),
        ({}, {"Host": "rebound.example", "Origin": "http://rebound.example", "Sec_Fetch_Site": "same-origin"}, 421),
        ({"decide": "erase:comment:c3"}, {}, 400),
        ({"decide": "veto:comment:"}, {}, 400),
        ({"day": ""}, {}, 400),
        ({"decide": "pin:sentence:s4", "reason": "x" * 6000}, {}, 400),
    ],
)
def test_a_forged_or_wrong_request_decides_nothing(editor, fields, headers, status):
    assert editor.press("veto:sentence:s4", fields, **headers).status == status
    assert editor.server.decisions.empty()


@pytest.mark.parametrize(
    "button", ["pin:sentence:s9", "veto:comment:c3", "veto:article:a-s4", "unfreeze:day:2024-03-03"]
)
def test_a_decision_is_stamped(editor, button):
    before = datetime.now(UTC)
    assert editor.press(button, {"reason": " Legal "}, Host="news.example", Origin="https://news.example").status == 303
    decision = editor.server.decisions.get_nowait()
    assert (
        ":".join([f"un{decision.ends}" if decision.action == "clear" else decision.action, *decision.target]) == button
    )
    assert (decision.event, decision.by, decision.reason) == ("fire", "Noé; Ito", "Legal")
    assert before <= decision.updated <= datetime.now(UTC)


def test_a_freeze_keeps_what_the_editor_saw_or_is_refused(editor):
    button = editor.page().css_first("#day-2024-03-03 .freeze").attributes["value"]
    assert editor.press(button).status == 303
    decision = editor.server.decisions.get_nowait()
    assert (decision.day, decision.keeps) == (day(2), Kept.of(ENTRIES[2]))
    assert parse_record(parse_json(dump_record(decision))) == decision
    editor.server.apply(put(without(ENTRIES[2], "c4")))
    assert editor.press(button).status == 409 and editor.server.decisions.empty()


def test_a_veto_that_withdraws_the_day_can_be_undone(editor):
    editor.press("veto:sentence:s3", {"day": day(1)})
    editor.server.apply(withdraw(ENTRIES[1]))
    assert "rebuild" not in editor.page().text()
    assert editor.page().css_first("#day-2024-03-02 .sent .clear").attributes["value"] == "unveto:sentence:s3"


def test_a_decision_that_was_not_stored_is_not_called_sent(editor):
    editor.server.refusal = SocialtlError("no broker answers")
    response = editor.press("veto:sentence:s4")
    assert response.status == 502 and "no broker answers" in response.text and not editor.page().css(".sent li")


def test_the_token_comes_from_a_file_or_the_environment(tmp_path, monkeypatch):
    monkeypatch.delenv(TOKEN_VARIABLE, raising=False)
    assert read_token() is None
    monkeypatch.setenv(TOKEN_VARIABLE, "a token from the environment")
    (file := tmp_path / "token").write_text(f"\ufeff{TOKEN}\r\n", "utf-8")
    assert (read_token(), read_token(file)) == ("a token from the environment", TOKEN)
    for content in ("", "short"):
        file.write_text(content)
        with pytest.raises(UsageError, match="16 characters"):
            read_token(file)
    with pytest.raises(UsageError, match="cannot read"):
        read_token(tmp_path / "missing")


def test_the_engine_obeys_each_button(serve):
    engine, now = Engine(Settings(words=30)), datetime(2024, 3, 9, tzinfo=UTC)
    text = (
        "A fire destroyed two warehouses at the Port of Averly, and forty firefighters worked through the night.\n"
        "The Port Authority closed the eastern piers to all cargo ships while engineers inspected the damage.\n"
        "Ferries to the islands were moved to the north quay, where passengers queued for three hours."
    )
    engine.add([Event(id="fire"), Article(id="a", published=day(2), text=text, events=("fire",))])
    editor = Editor(serve([change.document for change in engine.advance(now)], token=TOKEN))

    def press(selector):
        """Gives what readers then see."""
        assert editor.press(editor.page().css(selector)[-1].attributes["value"]).status == 303
        engine.add([editor.server.decisions.get_nowait()])
        editor.server.apply(*engine.advance(now))
        return [node.text() for node in LexborHTMLParser(editor.server.request("/events/fire").text).css(".sentence")]

    first, runner_up = editor.page().css_first(".sentence").text(), editor.page().css(".left-sentence")[-1].text()
    assert press(".runners-up .pin") == [runner_up]
    assert press(".report .clear") == [first]
    assert first not in press(".report .veto[value^='veto:sentence']")
    assert press(".sent .clear") == [first]
    assert press(".freeze") == [first] and "Frozen" in editor.page().text()
    assert press(".state .clear") == [first] and "Frozen" not in editor.page().text()
    assert press(".report .veto[value^='veto:article']") == []
    assert press(".sent .clear") == [first]


def test_held_comments_wait_on_the_desk_as_text_and_published_ones_are_pointed_out(editor):
    def held(id, text):
        return RunnerUp(type="comment", id=id, text=text, score=0, reason="held for an editor: why", held=True)

    shown = ENTRIES[0].comments[0]
    editor.server.apply(
        put(DayNotes(event="fire", day=day(0), runners_up=(held("h", HOSTILE), held("c1", shown.text))))
    )
    waiting = editor.page().css(".held figure")
    assert [[button.text() for button in one.css("button[name]")] for one in waiting] == [
        ["Feature", "Reject"],
        ["Keep", "Take down"],
    ]
    assert not waiting[0].css("script, img") and "window.hit" in waiting[0].text()
    link = LexborHTMLParser(editor.server.request("/desk/", Cookie=editor.cookie).text).css_first(".to-check a")
    assert link.attributes["href"].endswith(f"desk/events/fire?day={day(0)}#day-{day(0)}")
    assert "window.hit" not in editor.server.request("/events/fire").text
