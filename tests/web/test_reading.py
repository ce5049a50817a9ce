"""What a reader sees and keeps, in Chromium and in Firefox."""

import re
import shutil
import subprocess
import tarfile
from dataclasses import replace
from hashlib import sha256
from mimetypes import guess_type

import pytest
from playwright.sync_api import expect

from socialtl.formats.write import Brand
from tests.web.serving import put, withdraw
from tests.web.story import ENTRIES, OVERVIEW, day, entry, long_story, sentence, without
from tests.web.test_browser import dates, live

pytestmark = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)

PHONE, LAPTOP = {"width": 375, "height": 667}, {"width": 1280, "height": 800}
HEADLINE = "Council votes to reopen the harbour after a year of delay, inquiry and protest"
*DAYS, LONG_OVERVIEW = long_story(300)
DAYS[-1] = replace(DAYS[-1], headline=HEADLINE).with_digest()
LONG = [*DAYS, LONG_OVERVIEW]
NEW_DAY = entry(300, [sentence("new", "Repairs began.", "t")], event="long")
TIMELINEJS, TIMELINEJS_SHA256 = (
    "@knight-lab/timelinejs@3.9.11",
    "5d6e925c9a2ea8276af7f2c1ddfce0addc12c66c2689bf329ae8754c8dd4b44b",
)


def top(part):
    return part.evaluate("node => node.getBoundingClientRect().top")


def in_view(part, ratio=1):
    expect(part).to_be_in_viewport(ratio=ratio)


@pytest.fixture
def embed(server, visit):
    """Opens a page of another origin, with the manual's snippet under a tall header."""

    def open_host(url):
        host = f"""<!doctype html><div style="height: 900px"></div>
            <iframe src="{url}" width="100%" height="800"></iframe>
            <script>onmessage = ({{data}}) => document.querySelector("iframe").height = data.socialtlHeight</script>"""
        server.answer = lambda _: (200, {"Content-Type": "text/html"}, host.encode())
        page = visit(server.url, viewport=LAPTOP)
        expect(page.locator("iframe")).not_to_have_attribute("height", "800")
        return page, page.frame_locator("iframe")

    return open_host


def is_on_screen(page, part):
    """For a part of a frame. It waits, and then gives True."""
    place = "node => { const box = node.getBoundingClientRect(); return [box.top, box.bottom] }"
    for _ in range(100):
        (above, below), offset = part.evaluate(place), top(page.locator("iframe"))
        if above + offset >= -1 and below + offset <= LAPTOP["height"] + 1:
            return True
        page.wait_for_timeout(100)
    return False


@pytest.mark.parametrize("screen", [PHONE, LAPTOP])
def test_the_first_screen_has_the_title_the_latest_headline_and_its_lead(serve, visit, screen):
    page = visit(f"{serve(LONG).url}events/long", viewport=screen)
    for part in (page.locator("h1"), page.get_by_role("heading", name=HEADLINE), page.locator(".sentence").first):
        in_view(part)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.locator(".map bdi").evaluate_all("names => names.every(one => one.scrollWidth <= one.clientWidth)")
    assert not re.search(r"\d (articles|comments)", page.locator("main").inner_text())


@pytest.mark.parametrize("place", [0, -1])
def test_a_new_day_is_offered_and_moves_nothing_while_a_takedown_applies_at_once(serve, visit, place):
    server = serve(LONG)
    page = live(visit(f"{server.url}events/long", viewport=PHONE))
    shown = DAYS[-1] if place == 0 else DAYS[-20]
    reading = page.get_by_text(shown.sentences[1].text)
    reading.evaluate("node => node.scrollIntoView({block: 'center'})")
    before = top(reading)
    server.apply(put(NEW_DAY), put(without(shown, shown.sentences[0].id)))
    in_view(offer := page.get_by_role("link", name="New: 26 December 2024"))
    expect(page.get_by_text(shown.sentences[0].text)).to_have_count(0)
    assert top(reading) == pytest.approx(before, abs=2)
    offer.click()
    in_view(page.locator(".day").first.get_by_text("Repairs began."))


def test_a_thread_outlasts_its_first_day_and_leads_back_to_the_same_day(serve, visit):
    server, shown = serve(LONG), DAYS[150]
    page = visit(f"{server.url}events/long?day={shown.day}", viewport=LAPTOP)
    header = page.locator(f"#day-{shown.day} h2")
    page.locator(f"#day-{shown.day} a.thread").first.click()
    expect(page.locator(".lens")).to_contain_text("Following")
    in_view(header)
    count, oldest = dates(live(page)).count(), page.locator(".day").last.get_attribute("id")
    server.apply(withdraw(next(one for one in DAYS if oldest == f"day-{one.day}" and one is not shown)))
    expect(dates(page)).to_have_count(count - 1)
    page.get_by_role("link", name="Show the whole story").click()
    expect(page.locator(".following")).to_have_count(0)
    in_view(header)


def test_catching_up_runs_from_the_start_to_the_latest(serve, visit):
    recap = tuple(day(number) for number in range(0, 270, 27))
    page = visit(f"{serve([*DAYS, replace(LONG_OVERVIEW, recap=recap)]).url}events/long")
    page.get_by_role("link", name="Catch me up").click()
    expect(dates(page)).to_have_count(11)
    assert dates(page).all_inner_texts()[::10] == ["1 March", "25 December"]


def test_a_day_is_found_in_a_short_story_and_a_wrong_address_helps(serve, visit):
    url = f"{serve([ENTRIES[0], *ENTRIES[2:], OVERVIEW]).url}events/fire"
    page = visit(f"{url}/?day=2024-03-01", viewport=PHONE)
    in_view(page.get_by_text("closed two piers").first)
    page.goto(f"{url}?day=2024-03-02")
    in_view(page.get_by_text("There is no entry for 2 March 2024"))
    page.goto(f"{url}?day=15-07-2010")
    expect(page.locator("main")).to_contain_text("a day, written year first, such as 2024-03-13")
    page.get_by_role("link", name="Harbour fire").click()
    expect(dates(page)).to_have_count(3)


def test_a_link_in_an_embed_shows_its_day_and_a_lost_server_a_warning(serve, embed):
    server = serve(LONG)
    page, frame = embed(f"{server.url}events/long?embed=1")
    assert page.evaluate("scrollY") == 0
    link = frame.locator(".moments a").nth(3)
    wanted = link.get_attribute("href").partition("#")[2]
    link.dispatch_event("click")
    assert is_on_screen(page, frame.locator(f"#{wanted} h2"))
    page.wait_for_timeout(1000)
    page.evaluate("scrollTo(0, 6000)")
    server.stop()
    expect(warning := frame.get_by_role("status")).to_contain_text("out of date")
    assert is_on_screen(page, warning)


def test_a_server_that_has_lost_its_storage_warns_its_readers(serve, visit, monkeypatch):
    monkeypatch.setattr("stream.web.store.STALE_SECONDS", 1.5)
    server = serve(LONG)
    page = live(visit(f"{server.url}events/long", viewport=PHONE))
    page.evaluate("scrollTo(0, 9000)")
    server.has_heartbeat = False
    expect(page.get_by_role("status")).to_contain_text("out of date")
    in_view(page.get_by_role("status"))
    server.apply(None)
    live(page)


def test_an_embed_that_opens_before_the_first_entry_is_dressed_as_asked(serve, embed):
    server = serve([])
    _, frame = embed(f"{server.url}events/fire?embed=1&theme=dark")
    for text, changes in (("no timeline here", []), ("The piers reopened.", map(put, [*ENTRIES, OVERVIEW]))):
        server.apply(*changes)
        expect(frame.locator("main")).to_contain_text(text)
        expect(frame.locator("html")).to_have_css("background-color", "rgb(21, 23, 26)")
        expect(frame.locator(".home:visible, h1")).to_have_count(0)


def test_a_shared_link_has_the_days_news_and_the_newsrooms_name(serve, visit):
    brand = Brand("The Post", "https://post.example/", "#ffe500", "h1 { letter-spacing: 3px }")
    server = serve(LONG, brand=brand)
    page = live(visit(f"{server.url}events/long"))
    expect(page.get_by_role("link", name="The Post")).to_have_attribute("href", "https://post.example/")
    expect(page.locator(".masthead")).to_have_css("background-color", "rgb(255, 229, 0)")
    expect(page.locator(".home")).to_have_css("color", "rgb(0, 0, 0)")
    expect(page.locator("h1")).to_have_css("letter-spacing", "3px")
    for name, content in {
        "title": HEADLINE,
        "site_name": "The Post",
        "description": re.compile("^" + DAYS[-1].sentences[0].text[:60]),
    }.items():
        expect(page.locator(f"meta[property='og:{name}']")).to_have_attribute("content", content)
    server.apply(withdraw(DAYS[-1]))
    expect(page.locator("meta[property='og:title']")).not_to_have_attribute("content", HEADLINE)
    page.goto(f"{server.url}events/long?day={day(7)}")
    expect(page.locator("meta[name=description]")).to_have_attribute(
        "content", re.compile(DAYS[7].sentences[0].text[:60])
    )


def test_a_correction_is_noted_once(serve, visit):
    corrected = [
        sentence(f"s{n}", f"Pier {n} shut.", "t", article_id="a", correction="It was Monday.") for n in range(4)
    ]
    expect(visit(f"{serve([entry(0, corrected)]).url}events/fire").get_by_text("It was Monday.")).to_have_count(1)


@pytest.fixture(scope="session")
def timelinejs(tmp_path_factory):
    """Knight Lab's own build, from npm."""
    if not shutil.which("npm"):
        pytest.skip("npm is not installed")
    folder = tmp_path_factory.mktemp("timelinejs")
    subprocess.run(["npm", "pack", "--silent", TIMELINEJS], cwd=folder, check=True, capture_output=True)
    [archive] = folder.glob("*.tgz")
    assert sha256(archive.read_bytes()).hexdigest() == TIMELINEJS_SHA256
    with tarfile.open(archive) as package:
        package.extractall(folder, filter="data")
    return folder / "package" / "dist"


def test_the_export_is_fit_for_the_real_timelinejs(serve, server, visit, timelinejs):
    headed = replace(ENTRIES[0], headline="Fire shuts <two> piers")
    export = serve([headed, *ENTRIES[1:], OVERVIEW]).request("/events/fire/timelinejs.json").text
    host = """<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="css/timeline.css">
        <script src="js/timeline.js"></script>
        <div id="t" style="height: 700px"></div><script>fetch("data").then((got) => got.json()).then((data) =>
        new TL.Timeline("t", data, {font: null, start_at_slide: 1, script_path: "/"}))</script>"""
    (timelinejs / "host.html").write_text(host)
    (timelinejs / "data").write_text(export)

    def answer(request):
        path = timelinejs / request.path[1:].partition("?")[0]
        return (200, {"Content-Type": guess_type(path)[0]}, path.read_bytes()) if path.is_file() else (404, {}, b"")

    server.answer = answer
    page = visit(f"{server.url}/host.html", viewport=LAPTOP)
    slide = page.locator(".tl-slide", has_text="closed two piers")
    in_view(slide.get_by_role("heading", name="Fire shuts <two> piers"), 0.9)
    assert slide.inner_text().lower().count("march 2024") == 1
    size = "node => parseFloat(getComputedStyle(node).fontSize)"
    assert slide.get_by_text("round the block").evaluate(size) < slide.get_by_text("closed two piers").evaluate(size)
    assert slide.locator("blockquote").count() == 0
    in_view(page.locator(".tl-timemarker .tl-headline", has_text="Fire shuts"), 0.5)
