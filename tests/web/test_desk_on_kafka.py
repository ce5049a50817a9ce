"""Two editors in Chromium, on a real broker and worker.

Ito signs in with the token. Ada comes through a sign-on proxy with a path, to a second server.
"""

import re
from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from stream.kafka.config import KafkaConfig
from tests.broker import LocalBroker, free_port
from tests.engine.desk import FIRST, MONDAY, RECORDS, RESIGNED, THURSDAY, TITLE, TUESDAY
from tests.engine.newsroom import article, comment, event, notice
from tests.stream.deployment import Deployment
from tests.timeline.helpers import CLOSURE, FIRE, INQUIRY, SCHOOLS
from tests.web.proxy import HEADER, PATH, proxy
from tests.web.serving import TOKEN, ServeProcess
from tests.workers import eventually, json_lines

PHONE = {"viewport": {"width": 340, "height": 700}, "has_touch": True, "is_mobile": True}
numbers = count()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """It has a broker of its own, to stop."""
    folder, port = tmp_path_factory.mktemp("desk"), free_port()
    with ExitStack() as stack:
        broker = stack.enter_context(LocalBroker(folder))
        kafka = stack.enter_context(Deployment(KafkaConfig(broker=broker.address, partitions=2), folder))
        kafka.start()
        behind = ["--public-url", f"http://127.0.0.1:{port}{PATH}", "--editor-header", HEADER]
        direct = stack.enter_context(ServeProcess(kafka.config, folder))
        second = stack.enter_context(ServeProcess(kafka.config, folder, *behind, "--trusted-proxy", "127.0.0.1"))
        proxied = stack.enter_context(proxy(port, second.port, "Ada"))
        yield SimpleNamespace(broker=broker, kafka=kafka, direct=direct, proxied=proxied)


@pytest.fixture
def story(site, visit):
    """Starts a copy of the harbour fire under a new id, and opens it for both editors and a reader."""

    def start(*more, **fields):
        name = f"fire{next(numbers)}"

        def own(record):
            ids = {key: f"{name}-{value}" for key in ("id", "article_id") if (value := getattr(record, key, None))}
            return replace(record, **ids, **{"events": (name,)} if getattr(record, "events", ()) else {})

        site.kafka.send([event(name, title=f"Harbour {name}", **fields), *map(own, [*RECORDS, *more])])
        site.kafka.settle()
        eventually(lambda: site.direct.request(f"/events/{name}").status == 200 or fields)
        ito = sign_in(visit(f"{site.direct.url}desk/"))
        ito.get_by_role("link", name=f"Harbour {name}").click()
        ada, reader = (visit(f"{site.proxied}{path}events/{name}") for path in ("desk/", ""))
        return SimpleNamespace(id=name, ito=ito, ada=ada, reader=reader, own=own)

    return start


def sign_in(page):
    page.get_by_label("Your name").fill("Ito")
    page.get_by_label("token").fill(TOKEN)
    page.keyboard.press("Enter")
    return page


def report(page, text):
    return page.locator(".report", has_text=text)


def day(page, date):
    return page.locator(f"#day-{date}")


def press(within, label, confirmed=None):
    """Press a button once the page has it, and again if the page says that it moved in that instant."""
    button = within.get_by_role("button", name=label, exact=True).first
    toast = button.page.locator("#toast")
    up_to_date(button.page, button.count)
    for _ in range(5):
        button.page.wait_for_timeout(450)
        button.click()
        if not any("just moved" in text for text in toast.all_text_contents()):
            break
    if confirmed:
        expect(toast).to_have_text(confirmed)


def fill(within, panel, text):
    within.get_by_text(panel, exact=True).first.click()
    within.page.locator(":focus").fill(text)
    within.page.wait_for_timeout(450)


def up_to_date(page, condition):
    """Take the changes that the page holds back, until the condition is true."""
    eventually(lambda: condition() or page.evaluate("document.querySelector('#changes').click()"), 60)


def reads(story, *texts):
    expect(story.reader.locator(".sentence")).to_have_text(list(texts))


def search(page, words):
    page.get_by_label("Search this story").fill(words)
    page.keyboard.press("Enter")
    expect(page.locator(".results > li").first).to_be_visible()


def test_a_veto_disturbs_nobody_and_can_be_undone_from_any_server_after_a_restart(site, story):
    fire = story()
    fill(report(fire.ada, CLOSURE), "Veto…", "Half a reas")
    place = report(fire.ada, CLOSURE).bounding_box()
    fill(report(fire.ito, RESIGNED), "Veto…", "Legal advice")
    fire.ito.evaluate("window.stayed = true")
    fire.ito.keyboard.press("Enter")
    expect(fire.ito.locator("#toast")).to_be_in_viewport()
    expect(fire.reader.get_by_text("resigned")).to_have_count(0)
    expect(fire.ito.get_by_text("resigned")).to_have_count(0)
    assert fire.ito.evaluate("window.stayed")

    expect(fire.ada.locator("#changes")).to_be_visible()
    assert report(fire.ada, CLOSURE).bounding_box() == place
    fire.ada.keyboard.type("on")
    up_to_date(fire.ada, lambda: not report(fire.ada, RESIGNED).count())
    expect(report(fire.ada, CLOSURE).get_by_label("Reason")).to_have_value("Half a reason")

    site.kafka.run("decide", "veto", "--event", fire.id, "--sentence", INQUIRY, "--by", "Noor", "--reason", "Unsourced")
    site.direct.__exit__()
    site.direct.__enter__()
    fire.ito.get_by_role("link", name="Decisions").click()
    listed = fire.ito.locator(".standing li")
    expect(listed).to_have_text([re.compile("Noor.*Unsourced", re.S), re.compile(r"Ito\s+vetoed\s+sentence 1 of")])
    listed.last.get_by_text("Show the vetoed text").click()
    expect(fire.ito.locator("dialog")).to_contain_text(RESIGNED)
    press(day(fire.ada, TUESDAY), "Undo", "Undo sent.")
    reads(fire, RESIGNED, FIRE, CLOSURE)


def test_a_double_click_acts_once_and_an_old_page_lifts_no_veto(site, story):
    fire = story()
    report(fire.ito, CLOSURE).get_by_role("button", name="Pin").dblclick()
    expect(fire.ito.locator(".standing li")).to_have_count(1)
    fill(day(fire.ito, TUESDAY), "Note…", "Typing keeps this page as it is")
    fire.ada.reload()
    fill(report(fire.ada, CLOSURE), "Veto…", "Wrong")
    press(report(fire.ada, CLOSURE), "Veto sentence", "Veto sent.")
    press(report(fire.ito, CLOSURE), "Unpin", "Undo sent. The veto by Ada still holds.")
    site.kafka.settle()
    expect(fire.reader.get_by_text("shipping channel")).to_have_count(0)
    made = json_lines(site.kafka.run("decisions", "--event", fire.id))
    assert [(one["action"], one["by"], one["in_force"]) for one in made] == [
        ("pin", "Ito", False),
        ("veto", "Ada", True),
        ("clear", "Ito", False),
    ]


def test_a_missed_lead_is_found_pinned_headlined_and_approved(site, story):
    fire = story(article("s", f"Ferries ran late. {SCHOOLS}", 35, url="https://post.example/schools"), review=True)
    ada = fire.ada
    ada.goto(f"{site.proxied}desk/")
    ada.locator(".queue li", has_text=f"Harbour {fire.id}").get_by_role("link", name="11 Mar").click()
    press(day(ada, MONDAY), "Approve", "Approval sent.")
    expect(fire.reader.locator(".day")).to_have_count(1)
    assert "resigned" not in fire.reader.content() + site.direct.request(f"/api/events/{fire.id}/entries").text

    search(ada, "https://www.post.example/schools?utm_medium=email")
    found = ada.locator(".results li li", has_text="Ferries ran late")
    found.get_by_text("Why?").click()
    expect(ada.locator("#reply")).to_contain_text("This sentence is not shown because it ")
    press(ada, "Close")
    press(found, "Pin", "Pin sent.")
    found.get_by_role("link", name="In the draft").click()
    fill(day(ada, TUESDAY), "Headline…", "Delays <b>all</b> day")
    ada.keyboard.press("Enter")
    expect(day(ada, TUESDAY).locator(".headline")).to_have_text("Delays <b>all</b> day")
    press(day(ada, TUESDAY), "Approve", "Approval sent.")
    fire.reader.get_by_role("link", name="New: 12 March").click()
    expect(day(fire.reader, TUESDAY)).to_contain_text(re.compile(r"all</b> day\s+Headline by the desk.*Ferries", re.S))

    right = FIRE.replace("three", "two")
    site.kafka.send([fire.own(replace(FIRST, text=f"{right} {CLOSURE}", version="2", correction="It was two."))])
    expect(fire.reader.get_by_text("destroyed")).to_have_count(0)
    up_to_date(ada, day(ada, MONDAY).locator(".difference ins", has_text=right).count)
    press(day(ada, MONDAY), "Approve", "Approval sent.")
    expect(day(fire.reader, MONDAY)).to_contain_text("It was two.")
    assert not site.kafka.run("replay", "--event", fire.id, "--diff").stdout


def test_a_draft_on_screen_is_not_changed_under_its_reader(site, story):
    fire = story(review=True)
    expect(day(fire.ito, TUESDAY).get_by_role("button", name="Approve")).to_be_in_viewport()
    site.kafka.run("edit", "note", "--event", fire.id, "--day", TUESDAY, "--text", "Not yet read")
    expect(fire.ito.locator("#changes")).to_be_visible()
    fire.ito.wait_for_timeout(4_500)
    press(day(fire.ito, TUESDAY), "Approve", "Approval sent.")
    reads(fire, RESIGNED)
    assert "Not yet read" not in fire.reader.content()

    site.kafka.settle()
    draft = json_lines(site.kafka.run("drafts", "--event", fire.id))[-1]
    approve = "decide", "approve", "--event", fire.id, "--day", TUESDAY, "--draft"
    assert b"has changed" in site.kafka.run(*approve, "an-older-digest", status=1).stderr
    [why] = json_lines(site.kafka.run("explain", "--live", "--event", fire.id, "--sentence", CLOSURE))
    assert why["in_words"] == "This sentence is not shown because it is in a draft that waits for approval."
    site.kafka.run(*approve, draft["digest"])
    expect(fire.reader.locator(".note")).to_contain_text("Not yet read")


def test_reordering_moving_writing_a_day_and_tidying_threads(site, story):
    fire = story()
    ito = fire.ito
    last = day(ito, MONDAY).locator(".sentence").last.inner_text()
    for place in (1, 0):
        press(report(ito, last), "Move up", "Change sent.")
        for page in (fire.reader, ito):
            expect(day(page, MONDAY).locator(".sentence").nth(place)).to_have_text(last)
    ito.reload()
    fill(report(ito, CLOSURE), "Move…", str(TUESDAY))
    press(report(ito, CLOSURE), "Move to that day", "Change sent.")
    expect(day(fire.reader, TUESDAY).locator(".sentence")).to_have_text([RESIGNED, CLOSURE])
    ito.get_by_label("Day to open or write").fill(str(THURSDAY))
    ito.get_by_role("button", name="Open day").click()
    fill(day(ito, THURSDAY), "Note…", "The council met in private.")
    press(day(ito, THURSDAY), "Save note", "Change sent.")
    fire.reader.get_by_role("link", name="New: 14 March").click()
    expect(day(fire.reader, THURSDAY)).to_contain_text(re.compile("Editor’s note.*met in private"))

    ito.get_by_role("link", name="Threads").click()
    fill(ito.locator("#threads li", has_text="Elena Ruiz"), "Rename…", "City hall")
    ito.keyboard.press("Enter")
    expect(report(fire.reader, RESIGNED).locator(".thread")).to_have_text("City hall")
    up_to_date(ito, ito.locator("#threads li", has_text="City hall").count)
    ito.locator("[name=records]:is(select)").select_option(label="Kelder harbour (1)")
    ito.locator("[name=into]").select_option(label="City hall (2)")
    press(ito, "Merge", "Change sent.")
    expect(report(fire.reader, FIRE).locator(".thread")).to_have_text("City hall")
    ito.reload()
    fill(ito.locator("#subjects li"), "Rename…", "The night of the fire")
    ito.keyboard.press("Enter")
    expect(fire.reader.locator(".day .subject")).to_contain_text("The night of the fire")
    for part, words in (("#subjects li", "The night of the fire"), ("#threads li", "City hall")):
        ito.reload()
        press(ito.locator(part, has_text=words), "Hide", "Change sent.")
        expect(fire.reader.get_by_text(words)).to_have_count(0)
    assert not site.kafka.run("replay", "--event", fire.id, "--diff").stdout


def test_the_desk_asks_before_a_press_does_more_or_less_than_it_says(site, story):
    long = [
        f"Crews at berth {name} " + f"moved {name} crates and " * 13 + "then went home." for name in ("Alder", "Birch")
    ]
    spam = comment("spam", "Cheap watches for all, ring me now on 555-201-7788 for a discount.", article_id="a")
    fire = story(article("long", "\n".join(long), 35), spam)
    ada, dialog = fire.ada, fire.ada.locator("dialog")
    day(ada, MONDAY).get_by_text("left out, and why").click()
    press(ada.locator(".runners-up li", has_text="contact details"), "Pin")
    expect(dialog).to_contain_text("contact details. A pin publishes it.")
    press(dialog, "Close")

    search(ada, "crates")
    press(ada.locator(".results li li", has_text="Alder"), "Pin", "Pin sent.")
    expect(ada.locator(".results li li", has_text="Alder")).to_contain_text("Published on")
    press(ada.locator(".results li li", has_text="Birch"), "Pin")
    dialog.get_by_role("button", name="Unpin “Crews at berth Alder").click()
    expect(day(fire.reader, TUESDAY).locator(".sentence").first).to_have_text(long[1])

    site.kafka.send([event("port", title="The port"), replace(fire.own(FIRST), events=("port",))])
    site.kafka.settle()
    search(ada, "warehouses")
    fill(ada.locator(".results > li", has_text=TITLE), "Veto article…", "Legal")
    ada.keyboard.press("Enter")
    expect(dialog).to_contain_text("also in “The port”")
    press(dialog, "Veto it in all stories")
    expect(dialog).to_contain_text("The port: This takes 11 March 2024 off the timeline")
    press(dialog, "Close")

    site.kafka.run("decide", "freeze", "--event", fire.id)
    ada.get_by_role("link", name="Days").click()
    press(day(ada, MONDAY), "Unfreeze")
    expect(dialog).to_contain_text("takes it off the timeline")
    press(dialog, "Unfreeze the whole story", "Undo sent.")
    expect(ada.get_by_role("button", name="Unfreeze")).to_have_count(0)

    site.kafka.send([fire.own(notice("article", "long", "withheld"))])
    eventually(lambda: "Birch" not in ada.request.get(f"{site.proxied}desk/events/{fire.id}/search?q=crates").text())


def test_a_suggested_story_is_previewed_started_changed_and_ended_on_a_phone(site, visit):
    deeds = ["began at dawn", "spread to Lisbon", "halted all freight", "drew in signal staff", "ended with a deal"]
    texts = [f"The Vantry rail strike {deed} as Vantry drivers pressed their pay claim." for deed in deeds]
    site.kafka.send([article(f"rail{n}", one, 24 * n + 9, events=None, title=one[:40]) for n, one in enumerate(texts)])
    page = sign_in(visit(f"{site.direct.url}desk/", **PHONE))

    def suits_a_thumb():
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
        heights = page.locator(":is(button, .button, summary, input):visible").evaluate_all(
            "all => all.map(one => one.offsetHeight)"
        )
        assert min(heights) >= 44 and page.locator(".home").bounding_box()["height"] < 30

    page.get_by_role("link", name="Find stories").tap()
    page.locator(".results > li", has_text="Vantry").get_by_text("Follow this story").tap()
    page.get_by_label("Title", exact=True).fill("The rail strike")
    page.get_by_label("Excluded words").fill("Lisbon")
    page.get_by_role("button", name="Preview").tap()
    expect(page.locator("#preview")).to_contain_text("It would take in 4 articles")
    suits_a_thumb()
    page.get_by_role("button", name="Start the story").tap()
    expect(page.locator("h1")).to_have_text("The rail strike")
    up_to_date(page, page.locator(".report").count)
    page.locator(".report").first.get_by_text("Veto…").tap()
    suits_a_thumb()
    assert "Lisbon" not in site.direct.request("/api/events/the-rail-strike/entries").text
    for tab in ("Threads", "Decisions", "Settings"):
        page.get_by_role("link", name=tab).tap()
        expect(page.locator("[aria-current=page]")).to_have_text(tab)
        suits_a_thumb()
    page.get_by_label("Title", exact=True).fill("The Vantry strike")
    page.get_by_role("button", name="End the story today").tap()
    expect(page.locator("h1")).to_have_text("The Vantry strike")
    [defined] = json_lines(site.kafka.run("follow", "the-rail-strike", "--review"))
    assert defined["end"] and defined["seeds"] and defined["exclude"] == ["Lisbon"]
    site.kafka.settle()
    assert "Vantry" in site.direct.request("/api/events/the-rail-strike/entries").text  # review took nothing down


def test_a_signed_out_cookie_is_refused_and_its_veto_waits_for_a_new_sign_in(site, story, visit):
    fire = story()
    copy = visit(fire.ito.url, storage_state=fire.ito.context.storage_state())
    fill(report(copy, CLOSURE), "Veto…", "Legal advice")
    fire.ito.get_by_role("button", name="Sign out").click()
    expect(fire.ito.get_by_role("button", name="Sign in")).to_be_visible()
    copy.keyboard.press("Enter")
    expect(copy.locator("dialog")).to_contain_text(re.compile("nothing was sent.*Legal advice", re.S))
    assert not site.kafka.run("decisions", "--event", fire.id).stdout
    sign_in(copy)
    expect(fire.reader.get_by_text("shipping channel")).to_have_count(0)
    expect(copy.locator(".standing li")).to_contain_text("Legal advice")


def test_the_desk_says_when_the_worker_or_the_broker_is_away_and_loses_nothing(site, story):
    fire = story()
    ito = fire.ito
    site.kafka.workers[-1].stop()
    expect(ito.locator("#trouble")).to_contain_text("No worker is running")
    fill(report(ito, CLOSURE), "Veto…", "Legal advice")
    press(report(ito, CLOSURE), "Veto sentence", "Veto sent.")
    fire.ada.reload()
    for page in (ito, fire.ada):
        expect(page.locator(".standing .waiting")).to_have_text("Sent; readers still see this")

    site.broker.kill()
    fill(report(ito, INQUIRY), "Veto…", "Unsourced")
    ito.keyboard.press("Enter")
    expect(ito.locator("dialog")).to_contain_text(re.compile("Nothing was sent.*Unsourced", re.S))
    expect(ito.locator("#trouble")).to_contain_text("Kafka does not answer")
    site.broker.start()
    site.kafka.start()
    press(ito.locator("dialog"), "Send it again", "Veto sent.")
    expect(fire.reader.locator(".sentence")).to_have_text([RESIGNED, FIRE], timeout=120_000)
    up_to_date(ito, lambda: ito.locator(".standing li").count() == 2 and not ito.locator(".waiting").count())
    expect(ito.locator("#trouble")).to_be_empty()
    search(ito, "warehouses")
