"""The desk with no script, over a real engine that runs only when a test says so."""

from dataclasses import replace
from urllib.parse import urlencode

import pytest
from selectolax.lexbor import LexborHTMLParser

from socialtl.engine.engine import Engine
from socialtl.errors import SocialtlError
from socialtl.records import Change, DayNotes, RunnerUp
from stream.web.desk.backend import NotSentError
from tests.engine.desk import FIRST, MONDAY, RECORDS, RESIGNED, THURSDAY, TITLE
from tests.engine.newsroom import LATER, article, comment, decision, edit, event, notice
from tests.timeline.helpers import CLOSURE, FIRE, INQUIRY, SCHOOLS
from tests.web.serving import DESK_PAGE, TOKEN, Editor, MemoryBackend, Server, put
from tests.web.story import ENTRIES, HOSTILE, day
from tests.workers import eventually


class Newsroom:
    def __init__(self, records, **settings):
        self.backend = MemoryBackend(records, **settings)
        self.engine, self.taken = Engine(self.backend.settings), 0
        self.server = Server([], token=TOKEN, backend=self.backend)
        self.ito, self.ada = Editor(self.server, "Ito"), Editor(self.server, "Ada")
        self.work()
        eventually(lambda: "still reading" not in self.search(q="x").text())

    def work(self, *records):
        """Let the engine take what has been sent. Return what readers then see of the fire."""
        self.backend.records += records
        self.engine.add(new := self.backend.records[self.taken :])
        self.taken += len(new)
        overviews = (Change("overview", one.event, one) for one in self.engine.overviews())
        self.server.apply(*self.engine.advance(LATER), *overviews)
        return self.read()

    def read(self, event="fire"):
        return [one.text() for one in LexborHTMLParser(self.server.request(f"/events/{event}").text).css(".sentence")]

    def search(self, **query):
        return self.ito.page(f"{DESK_PAGE}/search?{urlencode(query)}")

    def about(self, text, selector=".report", page=None):
        return next(one for one in (page or self.ito.page()).css(selector) if text in one.text())

    def listed(self, words, path=f"{DESK_PAGE}/decisions"):
        def row():
            return next((one for one in self.ada.page(path).css(".standing li") if words in flat(one)), None)

        return eventually(row, 20)


def flat(node):
    return " ".join(node.text().split())


def message(response):
    return flat(LexborHTMLParser(response.text).css_first("#reply p"))


@pytest.fixture
def newsroom():
    started = []

    def start(*records, **settings):
        started.append(Newsroom([event(title="Harbour fire"), *RECORDS, *records], **settings))
        return started[-1]

    yield start
    for one in started:
        one.server.stop()


def test_a_veto_is_listed_without_its_text_until_it_is_undone(newsroom):
    room = newsroom()
    panel = room.about(RESIGNED)
    assert "comes off the timeline" in panel.text()
    assert room.ito.press(panel, "Veto sentence", reason="Legal").status == 303
    assert "Sent; readers still see this" in flat(room.listed("Ito vetoed")) and RESIGNED in room.read()
    assert RESIGNED not in room.work()
    row = room.listed("Ito vetoed sentence 1 of article b Reason: Legal", DESK_PAGE)  # on the day that it emptied
    assert "still see" not in row.text() and "resigned" not in room.ito.page().html
    link = row.css_first("a.asks").attributes["href"].partition("desk")[2]
    assert RESIGNED in room.ito.page(f"/desk{link}").text()
    room.ada.press(row, "Undo")
    assert RESIGNED in room.work() and RESIGNED not in room.ito.page(f"/desk{link}").text()


def test_the_text_of_a_veto_is_not_given_once_its_source_has_taken_it_down(newsroom):
    room = newsroom(veto := decision("veto", article="a"))
    assert TITLE in room.ito.page(f"/desk/vetoed?key={veto.key}").text()
    room.work(notice("article", "a", "withheld"))
    assert TITLE not in room.ito.page(f"/desk/vetoed?key={veto.key}").text()


def test_a_button_ends_only_the_decision_that_it_names(newsroom):
    room = newsroom()
    room.ito.press(room.about(CLOSURE), "Pin")
    room.work()
    old = room.about(CLOSURE)
    room.ada.press(old, "Veto sentence")
    first = room.listed("Ada vetoed")
    room.ito.press(old, "Veto sentence")
    room.ada.press(first, "Undo")
    assert "nothing was sent" in message(room.ito.press(first, "Undo"))
    assert CLOSURE not in room.work() and room.listed("Ito pinned")
    room.ito.press(old, "Unpin")
    assert CLOSURE not in room.work()
    room.ada.press(room.listed("Ito vetoed"), "Undo")
    assert CLOSURE in room.work()


def test_a_double_press_sends_once(newsroom):
    room = newsroom()
    report = room.about(CLOSURE)
    assert [room.ito.press(report, "Pin").status for _ in range(2)] == [303, 303]
    assert room.backend.sent.qsize() == 1


@pytest.mark.parametrize(("choice", "stays"), [("Veto it in all", False), ("Only in this", True)])
def test_an_article_in_two_stories_can_be_vetoed_in_both(newsroom, choice, stays):
    room = newsroom(event("port", title="The port"), replace(FIRST, events=("port",)))
    reply = room.ito.press(room.about(FIRE), "Veto its article", reason="Legal")
    assert "“The port”" in message(reply) and room.backend.sent.empty()
    while reply.status == 409:
        reply = room.ito.press(reply, choice if "also in" in message(reply) else "Veto it")
    assert FIRE not in room.work() and (FIRE in room.read("port")) == stays
    assert room.backend.sent.get_nowait().reason == "Legal"


@pytest.mark.parametrize(
    ("error", "words"), [(NotSentError("no answer"), "Nothing was sent"), (SocialtlError("late"), "may not have")]
)
def test_a_veto_that_was_not_stored_is_kept_for_one_more_press(newsroom, error, words):
    room = newsroom()
    room.backend.refusal = error
    reply = room.ito.press(room.about(CLOSURE), "Veto sentence", reason="Legal")
    assert words in message(reply) and not room.ito.page().css(".standing li")
    room.backend.refusal = None
    room.ito.press(reply, "Send it again")
    assert room.listed("Reason: Legal")


def test_unfreezing_a_day_of_a_frozen_story_says_that_it_would_go(newsroom):
    room = newsroom()
    before = room.read()
    room.ito.press(room.ito.page(f"{DESK_PAGE}/decisions"), "Freeze the story")
    assert room.work(article("new", SCHOOLS, 60)) == before
    reply = room.ito.press(room.ito.page(), "Unfreeze")
    assert "takes it off the timeline" in message(reply) and room.work() == before
    room.ito.press(reply, "Unfreeze the whole story")
    assert room.work() == [SCHOOLS, *before] and not room.ito.page().css(".standing li")


def test_a_pin_that_does_not_fit_asks_which_should_make_way(newsroom):
    room = newsroom(words=20)

    def pin(words):
        return room.ito.press(room.search(q=words).css_first(".results li li"), "Pin")

    assert pin("channel").status == 303
    reply = pin("sprinkler")  # before any worker has seen the first
    assert "24 words, and a day has room for 20" in message(reply)
    room.ito.press(reply, "Unpin “The Port Authority")
    assert room.work() == [RESIGNED, INQUIRY] and len(room.ito.page().css(".standing li")) == 1


def test_a_threat_among_the_runners_up_has_its_gravest_reason_and_needs_a_confirmation(newsroom):
    spam = "Cheap watches and miracle pills, ring me now on 555-201-7788 for a discount."
    room = newsroom(comment("spam", spam, article_id="a"))
    left_out = room.about(spam, ".runners-up li")
    assert "Kept out by the gate: contact details" in left_out.text()
    reply = room.ito.press(left_out, "Pin")
    assert "contact details" in message(reply) and room.backend.sent.empty()
    room.ito.press(reply, "Publish it anyway")
    room.work()
    assert spam in room.server.request("/events/fire").text


@pytest.mark.parametrize(
    "query",
    [
        "WAREHOUSES  kélder",
        '"old town" fire',
        "post.example/fire/",
        " <http://www.post.example/fire?utm_source=x#top>",
        "a",
    ],
)
def test_search_finds_an_article_by_words_or_address(newsroom, query):
    assert TITLE in [one.text() for one in newsroom().search(q=query).css(".results h3")]


@pytest.mark.parametrize(
    "removal",
    [decision("veto", phrase="evacuation"), notice("article", "a", "withheld"), decision("erase", article="a")],
)
def test_search_finds_nothing_that_has_come_down(newsroom, removal):
    room = newsroom()
    assert len(room.search(q="evacuation").css(".results > li")) == 2
    room.work(removal)
    assert not room.search(q="evacuation", everywhere=1).css(".results > li")
    assert "evacuation" not in room.search(q="https://post.example/fire").html + room.search(article="a").html


def test_an_article_that_the_story_missed_is_found_by_its_address_and_added(newsroom):
    room = newsroom(article("missed", SCHOOLS, 60, events=None, url="https://wire.example/schools"))
    assert not room.search(q="schools").css(".results > li") and room.search(q="schools", everywhere=1).css("h3")
    room.ito.press(room.search(q="https://wire.example/schools"), "Add to the story")
    assert SCHOOLS in room.work()


def test_every_article_of_a_day_can_be_reached(newsroom):
    room = newsroom(*(article(f"n{number}", f"Crews cleared berth {number} of the harbour.") for number in range(40)))
    assert len(room.search(day=MONDAY).css(".results > li")) == 42


def test_why_is_a_plain_sentence(newsroom):
    room = newsroom(article("copy", INQUIRY, 35), comment("c2", "I agree with you.", article_id="a"))

    def why(node):
        return flat(
            room.ito.page("/desk" + node.css_first("a.asks").attributes["href"].partition("desk")[2]).css_first(
                "#reply p"
            )
        )

    assert why(room.about(FIRE)).startswith("This sentence is shown because it is among the day's best")
    repeat = room.search(article="copy").css_first(".results li li")
    assert why(repeat) == "This sentence is not shown because it is a wire copy of an earlier day's article."
    assert why(room.search(q="c2").css_first(".results li")) == "This comment is not shown because it says too little."


def test_an_approval_is_of_the_draft_that_was_on_the_page(newsroom):
    room = newsroom(event(review=True))
    assert room.read() == [] and "Drafts to approve" in room.ito.page("/desk/").text()
    old = room.about(RESIGNED, ".day")
    room.work(article("late", SCHOOLS, 35), decision("pin", event="fire", sentence=SCHOOLS))
    room.ito.press(old, "Approve")
    assert room.work() == [RESIGNED]
    assert SCHOOLS in [one.text() for one in room.ito.page().css(".difference ins")]
    assert "off the timeline" in message(room.ada.press(room.listed("Ito approved"), "Undo"))


def test_two_editors_who_write_one_headline_lose_nothing(newsroom):
    room = newsroom()
    old = room.about(RESIGNED, ".day")
    room.ito.press(old, "Save headline", text="Mayor quits")
    reply = room.ada.press(old, "Save headline", text="Ruiz goes")
    assert message(reply) == "Ito has changed this meanwhile, to “Mayor quits”."
    room.ada.press(reply, "Replace it with mine")
    room.work()
    assert (room.engine.entries()[1].headline, room.engine.entries()[1].headline_article_id) == ("Ruiz goes", "b")


def test_words_that_could_not_be_shown_are_refused(newsroom):
    room = newsroom(decision("veto", phrase="Quill"))
    assert "vetoed" in message(room.ito.press(room.ito.page(), "Save note", text="Quill was there"))
    future = room.ito.page(f"{DESK_PAGE}?day=2099-01-01")
    assert "in the future" in message(room.ito.press(future, "Save note", text="Soon")) and room.backend.sent.empty()


def test_moving_a_days_only_sentence_says_that_the_day_goes(newsroom):
    room = newsroom()
    reply = room.ito.press(room.about(RESIGNED), "Move to that day", day=THURSDAY)
    assert message(reply) == "This takes 12 March 2024 off the timeline."
    room.ito.press(reply, "Move it")
    room.work()
    assert [one.day for one in room.engine.entries()] == [MONDAY, THURSDAY]


def test_a_correction_is_in_the_queue_until_it_is_read(newsroom):
    room = newsroom(replace(FIRST, version="2", correction="It was two warehouses."))
    assert "Corrections to read in Harbour fire" in flat(room.ito.page("/desk/").css_first(".queue"))
    room.ito.press(room.ito.page(), "Mark as read")
    assert "Corrections" not in room.ito.page("/desk/").text()


def test_starting_review_keeps_the_published_days_and_ending_it_warns_of_drafts(newsroom):
    room, settings = newsroom(), f"{DESK_PAGE}/settings"
    before = room.read()
    room.ito.press(room.ito.page(settings), "Save", review="on")
    assert room.work(article("new", SCHOOLS, 60)) == before
    page = room.ito.page(settings)
    page.css_first("[name=review]").decompose()
    assert "publishes 1 draft" in message(room.ito.press(page, "Save"))
    assert "takes 12 March 2024 off" in message(room.ito.press(room.ito.page(settings), "Save", end=str(MONDAY)))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "Give the story a title"),
        ({"title": "Fire"}, "already a story"),
        ({"title": "New", "timezone": "Mars/Base"}, "Time zone: "),
        ({"title": "New", "start": "2024-03-02", "end": "2024-03-01"}, "Last day is before First day"),
        ({"title": "New", "examples": "nowhere"}, "no article nowhere"),
        ({"id": "a/b"}, "no slash"),
    ],
)
def test_a_wrong_story_is_refused_with_its_cause(newsroom, fields, cause):
    room = newsroom()
    assert cause in message(room.ito.press(room.ito.page("/desk/new"), "Start the story", **fields))
    assert room.backend.sent.empty()


def test_held_comments_wait_on_the_desk_as_text_and_published_ones_are_pointed_out(serve):
    def held(id, text):
        return RunnerUp(type="comment", id=id, text=text, score=0, reason="held for an editor: why", held=True)

    editor, shown = Editor(serve(token=TOKEN)), ENTRIES[0].comments[0]
    editor.server.apply(
        put(DayNotes(event="fire", day=day(0), runners_up=(held("h", HOSTILE), held("c1", shown.text))))
    )
    waiting = editor.page().css(".held figure")
    assert [[one.text() for one in own.css("button")] for own in waiting] == [
        ["Feature", "Reject"],
        ["Keep", "Take down"],
    ]
    assert not waiting[0].css("script, img") and "window.hit" in waiting[0].text()
    link = editor.page("/desk/").css_first(".queue a")
    assert link.attributes["href"].endswith(f"desk/events/fire?day={day(0)}#day-{day(0)}")
    assert "window.hit" not in editor.server.request("/events/fire").text


def test_a_veto_of_a_name_says_that_it_takes_a_day_off(newsroom):
    room = newsroom()
    reply = room.ito.press(room.ito.page(f"{DESK_PAGE}/decisions"), "Veto phrase", phrase="elena  ruiz")
    assert message(reply).startswith("This takes 12 March 2024 off the timeline")


def test_a_storys_settings_keep_their_title_and_another_editors_change(newsroom):
    room = newsroom()
    old = room.ito.page(f"{DESK_PAGE}/settings")
    assert message(room.ito.press(old, "Save", title="  ")) == "Give the story a title."
    room.ito.press(old, "Save", title="The Kelder fire")
    assert "It now has title “The Kelder fire”." in message(room.ada.press(old, "Save", exclude="regatta"))


def test_a_day_with_only_a_note_has_it_on_the_front_page(newsroom):
    room = newsroom(edit("note", day=THURSDAY, text="The council met in private."))
    assert "The council met in private." in room.server.request("/").text


@pytest.mark.parametrize(
    ("written", "sought"), [("Peña", "pena"), ("Pena", "PEÑA"), ("O’Hare", "o'hare"), ("Ελλάδα", "ελλαδα")]
)
def test_search_finds_old_days_whatever_the_accents(newsroom, written, sought):
    later = [article(f"n{day}", SCHOOLS, 24 * day) for day in range(2, 8)]  # so the first day is on disk
    room = newsroom(comment("old", f"We all owe {written} our thanks.", article_id="a"), *later)
    assert written in room.search(q=sought).css_first(".results").text()
