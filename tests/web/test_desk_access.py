"""Who may use the desk, and what a forged request can do."""

from datetime import UTC, datetime

import pytest

from socialtl.errors import UsageError
from socialtl.records import Decision
from stream.web.desk import session
from stream.web.desk.replies import pack
from stream.web.desk.session import MOST_ATTEMPTS, TOKEN_VARIABLE, Session, SignOn, read_token
from tests.web.serving import DESK_PAGE, TOKEN, Editor

VETO = Decision(action="veto", event="fire", sentence="s4")
PAGES = ["/desk", "/desk/", "/desk/decisions", "/desk/new", "/desk/discover", "/desk/vetoed?key=a", DESK_PAGE]
PAGES += [f"{DESK_PAGE}/{name}" for name in ("search?q=a", "why?comment=c", "threads", "decisions", "settings")]


@pytest.fixture
def editor(serve):
    return Editor(serve(token=TOKEN, public_url="https://news.example"))


def test_the_desk_shows_nothing_without_the_token(editor):
    server, stranger = editor.server, f"socialtl_desk={Session.begin('another token altogether', 'Eve').cookie}"
    for cookie in ("", "socialtl_desk=1", stranger, editor.cookie.replace("Ito", "Eve")):
        for path in (*PAGES, "/desk/live"):
            response = server.request(path, Cookie=cookie)
            assert response.status == 403 and "Sign in" in response.text and "Gulls" not in response.text
    for token in ("", "é" * 30, TOKEN[:-1]):
        assert "Set-Cookie" not in server.request("/desk/sign-in", {"name": "Eve", "token": token}).headers
    assert "Over the word limit" in editor.page().text()
    assert "HttpOnly" in editor.greeting and "SameSite=Strict" in editor.greeting and TOKEN not in editor.greeting


def test_a_session_expires(monkeypatch):
    assert Session.resume(TOKEN, Session.begin(TOKEN, "Ito").cookie).name == "Ito"
    monkeypatch.setattr(session, "SESSION_SECONDS", -1)
    assert Session.resume(TOKEN, Session.begin(TOKEN, "Ito").cookie) is None


@pytest.mark.parametrize("path", ["/desk", DESK_PAGE, "/desk/events/none", "/desk/none"])
def test_the_desk_cannot_be_framed_stored_or_read_by_another_site(editor, path):
    for cookie in ("", editor.cookie):
        headers = editor.server.request(path, Cookie=cookie, Accept_Encoding="gzip").headers
        assert headers["X-Frame-Options"] == "DENY" and "frame-ancestors 'none'" in headers["Content-Security-Policy"]
        assert headers["Cache-Control"] == "no-store"
        assert "Access-Control-Allow-Origin" not in headers and "Content-Encoding" not in headers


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
        ({"records": pack(Decision(action="erase", comment="c3"))}, {}, 400),
        ({"records": '[{"type":"article","id":"a","status":"canceled"}]'}, {}, 400),
        ({"records": pack(Decision(action="veto", event="none", comment="c3"))}, {}, 404),
        ({"records": pack(Decision(action="veto", event="fire", phrase="x")), "phrase": " "}, {}, 400),
        *(({"records": wrong}, {}, 400) for wrong in ("", "[]", "[1]", "{", "[{}]")),
        ({"reason": "x" * 6000, "records": pack(Decision(action="pin", event="fire", sentence="s9"))}, {}, 400),
    ],
)
def test_a_forged_or_wrong_request_decides_nothing(editor, fields, headers, status):
    assert editor.post({"records": pack(VETO)} | fields, **headers).status == status
    assert editor.server.backend.sent.empty()


def test_the_server_signs_a_decision_whatever_the_form_says(editor):
    before, forged = datetime.now(UTC), Decision(action="veto", event="fire", sentence="s4", by="Eve")
    assert editor.send(forged, reason=" Legal ").status == 303
    decision = editor.server.backend.sent.get_nowait()
    assert (decision.by, decision.reason) == ("Noé; Ito", "Legal") and before <= decision.updated <= datetime.now(UTC)


def test_a_copy_of_the_cookie_ends_with_the_sign_out_on_every_server(serve, editor):
    colleague = Editor(editor.server)
    assert editor.post({}, "/desk/sign-out").status == 303
    for server in (editor.server, serve(token=TOKEN, backend=editor.server.backend)):
        Editor(server)
        editor.server = colleague.server = server
        assert editor.send(VETO).status == 403 and "Gulls" in colleague.page().text()
    assert editor.server.backend.sent.empty()


def test_an_expired_session_keeps_the_veto_and_its_reason_for_one_more_press(editor):
    editor.cookie = ""
    reply = editor.send(VETO, reason="Legal <advice>")
    assert "nothing was sent" in reply.text and editor.server.backend.sent.empty()
    reply = editor.press(reply, "Sign in and send", name="Ito", token="wrong")
    assert "Set-Cookie" in editor.press(reply, "Sign in and send", name="Ito", token=TOKEN).headers
    sent = editor.server.backend.sent.get_nowait()
    assert (sent.sentence, sent.by, sent.reason) == ("s4", "Ito", "Legal <advice>")


def test_sign_in_attempts_are_limited_for_a_while(editor, monkeypatch):
    def status(token):
        return editor.server.request("/desk/sign-in", {"name": "Eve", "token": token}).status

    assert [status("wrong") for _ in range(MOST_ATTEMPTS)] == [403] * MOST_ATTEMPTS
    assert status("wrong") == status(TOKEN) == 429 and editor.send(VETO).status == 303
    monkeypatch.setattr(session, "ATTEMPT_SECONDS", 0)
    assert status(TOKEN) == 303


@pytest.mark.parametrize(("proxy", "status"), [(None, 403), ("192.0.2.0/24", 403), ("127.0.0.1", 200)])
def test_a_name_in_a_header_counts_only_from_a_trusted_proxy(serve, proxy, status):
    server = Editor(serve(token=TOKEN, sign_on=proxy and SignOn.of("X-User", [proxy]))).server
    assert server.request(DESK_PAGE, X_User="ada@news.example").status == status
    assert server.request(DESK_PAGE, X_User=" ").status == 403
    assert server.request("/desk/act", {"records": pack(VETO)}, X_User="ada@news.example").status == 403


@pytest.mark.parametrize(("header", "proxies"), [("X-User", []), (None, ["127.0.0.1"]), ("X-User", ["proxy.example"])])
def test_a_sign_on_header_needs_the_proxys_address(header, proxies):
    with pytest.raises(UsageError, match="--trusted-proxy"):
        SignOn.of(header, proxies)
