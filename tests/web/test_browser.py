import json
import random
import re

import pytest
from playwright.sync_api import expect

from socialtl.formats.write import event_path
from socialtl.formats.write.display import one_line
from socialtl.formats.write.html import to_html
from socialtl.formats.write.timeline import gather
from socialtl.records import Event
from tests.web.serving import TOKEN, MemoryBackend, put, withdraw
from tests.web.story import (
    ENTRIES,
    HOSTILE,
    HOSTILE_ENTRIES,
    HOSTILE_EVENT,
    HOSTILE_OVERVIEW,
    HOSTILE_STORY,
    OVERVIEW,
    entry,
    long_story,
    sentence,
    without,
)

PHONE = {"width": 320, "height": 640}
KILLED = [*ENTRIES[:2], without(ENTRIES[2], "s4"), ENTRIES[3], OVERVIEW]


def dates(page):
    return page.locator(".day:visible h2 b")


def from_the_top(parts):
    return [one.text_content() for one in sorted(parts.all(), key=lambda one: one.bounding_box()["y"])]


def live(page):
    """Waits for the stream, and leaves a mark that a reload would wipe."""
    expect(page.get_by_role("status")).to_have_text("Updates live")
    page.evaluate("window.stayed = true")
    return page


def sign_in(page, event):
    page.get_by_label("Your name").fill("Ito")
    page.get_by_label("token").fill(TOKEN)
    page.keyboard.press("Enter")
    page.get_by_role("link", name=event).click()
    return live(page)


@pytest.fixture
def export_file(tmp_path):
    def write(entries, overview):
        (tmp_path / "timeline.html").write_text(to_html(gather(entries, {}, [overview])), "utf-8")
        return (tmp_path / "timeline.html").as_uri()

    return write


def test_reading_in_los_angeles(serve, visit):
    server, requests = serve(), []
    page = visit(server.url, timezone_id="America/Los_Angeles")
    page.on("request", lambda request: requests.append(request.url))
    page.get_by_role("link", name="Harbour fire").click()
    expect(dates(live(page))).to_have_text(["4 March", "3 March", "2 March", "1 March"])
    expect(page.locator("blockquote.sentence")).to_have_text("“We will rebuild.”")

    pair = page.locator(".pair", has_text="Ferries were sent")
    expect(pair.get_by_role("link", name="Harbour Post")).to_have_attribute("href", "https://post.example/s2")
    expect(pair.get_by_role("note")).to_have_text("Correction It was the north quay.")
    expect(pair.locator(".comment")).to_have_text([re.compile("round the block")])
    report, comment = pair.locator(".report").bounding_box(), pair.locator(".comment").bounding_box()
    assert comment["y"] >= report["y"] + report["height"]
    colour = page.locator(".map a", has_text="Ferries").evaluate("node => getComputedStyle(node).color")
    expect(pair.locator(".comments")).to_have_css("border-left-color", colour)

    long = page.locator(".comment", has_text="Sprinklers")
    folded = long.bounding_box()["height"]
    long.get_by_text("Read in full").click()
    assert long.bounding_box()["height"] > 2 * folded
    assert requests and all(url.startswith(server.url) for url in requests)


@pytest.mark.parametrize("source", ["server", "file"])
def test_following_a_thread_and_catching_up_by_keyboard_with_no_script(source, serve, visit, export_file):
    url = f"{serve().url}events/fire" if source == "server" else export_file(ENTRIES, OVERVIEW)
    page = visit(url, java_script_enabled=False)
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.locator(".map a:focus", has_text="Ferries").count():
            break
    page.keyboard.press("Enter")
    expect(page.locator(".sentence:visible")).to_have_count(2)
    assert from_the_top(page.locator(".sentence:visible, .comment:visible figcaption bdi")) == [
        *("Ferries were sent to the north quay.", "Ines", "Ferries ran on time again.", "Pia")
    ]
    expect(page.locator(".lens:visible")).to_contain_text("Following Ferries over 2 days")
    page.get_by_role("link", name="Catch me up").press("Enter")
    expect(dates(page)).to_have_count(3)
    assert from_the_top(dates(page)) == ["1 March", "3 March", "4 March"]
    page.get_by_role("link", name="Show the whole story").press("Enter")
    expect(dates(page)).to_have_count(4)


def test_a_phone_in_dark_mode(serve, visit):
    server = serve([*ENTRIES, OVERVIEW, *HOSTILE_STORY, *long_story(50)])
    page = visit(server.url, viewport=PHONE, color_scheme="dark")
    for path in ("", "events/long", event_path(HOSTILE_EVENT), "events/fire"):
        page.goto(server.url + path)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], path
    expect(page.locator("html")).to_have_css("background-color", "rgb(21, 23, 26)")
    pair = page.locator(".pair", has_text="Ferries were sent")
    assert pair.locator(".comment").bounding_box()["y"] > pair.locator(".correction").bounding_box()["y"]


def test_new_days_and_takedowns_arrive_with_no_reload(serve, visit):
    server = serve()
    page = live(visit(f"{server.url}events/fire"))
    page.get_by_text("Read in full").press("Enter")
    server.apply(put(entry(4, [sentence("s7", "Repairs began.", "port")], labels={"port": "Port Board"})))
    expect(page.locator("#offer")).to_contain_text("Repairs began.")
    expect(page.locator("#day-2024-03-01 .thread").first).to_have_text("Port Board")
    expect(page.locator("details[open] summary:focus")).to_have_count(1)

    server.apply(put(without(ENTRIES[2], "s4")), withdraw(ENTRIES[1]))
    expect(dates(page)).to_have_text(["4 March", "3 March", "1 March"])
    assert not re.search("Quill|rebuild", page.content())

    server.apply(*map(withdraw, [*ENTRIES, entry(4, [])]))
    expect(page.locator("main")).to_contain_text("There is no timeline here at present.")
    server.apply(put(ENTRIES[3]))
    expect(dates(page)).to_have_text(["4 March"])
    assert page.evaluate("window.stayed")


def test_a_patched_page_equals_a_fresh_one(serve, visit):
    chance, server = random.Random(3), serve(long_story(25))
    page = live(visit(f"{server.url}events/long"))
    for seed in range(2, 6):
        *entries, overview = long_story(25, seed)
        server.apply(*map(put, [*chance.sample(entries, 12), overview]), *map(withdraw, chance.sample(entries, 3)))
        fresh = server.request(f"/events/{page.locator('main').get_attribute('data-refresh')[2:]}").text
        expect(page.locator("main")).to_have_attribute("data-version", re.search('data-version="(.*?)"', fresh)[1])
        parsed = "new DOMParser().parseFromString(html, 'text/html').querySelector('main')"
        assert page.evaluate(f"html => document.querySelector('main').isEqualNode({parsed})", fresh)


def test_a_takedown_during_a_lost_connection_arrives_after_it(serve, visit):
    server = serve()
    page = live(visit(f"{server.url}events/fire"))
    server.stop()
    expect(page.get_by_role("status")).to_contain_text("out of date")
    with page.expect_response(lambda response: response.status == 503):
        restarted = serve(KILLED, port=server.port, caught_up=False)
    restarted.apply(None)
    expect(page.get_by_role("status")).to_have_text("Updates live")
    assert "Quill" not in page.content() and page.evaluate("window.stayed")


def test_a_silent_connection_counts_as_lost(serve, visit):
    page = visit("about:blank")
    page.clock.install(time=0)
    page.goto(f"{serve().url}events/fire")
    live(page).clock.pause_at(3600)
    expect(page.get_by_role("status")).to_contain_text("out of date")
    page.clock.run_for(5_000)
    expect(page.get_by_role("status")).to_have_text("Updates live")


def test_the_back_button_brings_no_killed_text_back(serve, visit):
    server = serve()
    page = live(visit(f"{server.url}events/fire"))
    page.get_by_role("link", name="Timelines").click()
    server.apply(put(KILLED[2]))
    page.go_back()
    expect(dates(page)).to_have_count(4)
    expect(page.get_by_text("Quill")).to_have_count(0)


def test_hostile_markup_stays_text(serve, visit, export_file):
    """With the content security policy off, so that the escaping alone is on trial."""
    server = serve([], token=TOKEN, backend=MemoryBackend([Event(id=HOSTILE_EVENT, title=HOSTILE)]))
    page = live(visit(server.url + event_path(HOSTILE_EVENT), bypass_csp=True))

    def check():
        expect(page.locator(".sentence").first).to_have_text(one_line(HOSTILE))
        assert page.evaluate("window.hit") is None and page.locator("img, script:not([type])").count() == 0
        schemes = page.evaluate(
            "[...document.querySelectorAll('a[href]')].map(a => new URL(a.getAttribute('href'), location).protocol)"
        )
        assert set(schemes) <= {"http:", "https:", "file:"}

    server.apply(*map(put, HOSTILE_STORY))
    check()
    assert json.loads(page.locator("main script").text_content())["headline"] == one_line(HOSTILE)
    for url in (page.url, server.url, export_file(HOSTILE_ENTRIES, HOSTILE_OVERVIEW)):
        page.goto(url)
        check()
    page.goto(f"{server.url}desk/")
    sign_in(page, "window.hit")
    check()
    page.locator(".comment").first.get_by_text("Veto…").click()
    page.get_by_role("textbox", name="Reason").fill(HOSTILE)
    page.keyboard.press("Enter")
    expect(page.locator(".standing li").first).to_contain_text("window.hit")
    assert server.backend.sent.get_nowait().comment == HOSTILE_ENTRIES[0].comments[0].id
    for tab in ("Threads", "Decisions", "Settings"):
        page.get_by_role("link", name=tab, exact=True).click()
        expect(page.locator("[aria-current=page]")).to_have_text(tab)
        assert page.evaluate("window.hit") is None and page.locator("img, script:not([type])").count() == 0


def test_another_site_can_embed_a_timeline(serve, visit, tmp_path):
    server = serve(token=TOKEN)
    (tmp_path / "host.html").write_text(
        "<script>onmessage = ({data}) => document.title = data.socialtlHeight</script>"
        f'<iframe name="timeline" width="900" src="{server.url}events/fire?embed=1&theme=light"></iframe>'
    )
    page = visit((tmp_path / "host.html").as_uri(), color_scheme="dark")
    expect(page).to_have_title(re.compile(r"^\d{3,}$"))
    frame = page.frame_locator("iframe")
    frame.get_by_role("link", name="Catch me up").click()
    expect(dates(frame)).to_have_count(3)
    expect(frame.locator("h1")).to_have_count(0)
    expect(frame.locator("html")).to_have_css("background-color", "rgb(255, 255, 255)")
