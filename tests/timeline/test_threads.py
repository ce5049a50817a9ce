"""Triples, coreference and threads."""

import random

import pytest

from socialtl.lang import Name
from socialtl.lang.en.syntax.triples import entities_of, read_sentence
from socialtl.model_file import load_model
from socialtl.records import Kept
from socialtl.settings import Settings
from socialtl.timeline.day import LOOK_BACK
from tests.engine.newsroom import news
from tests.timeline.helpers import CLOSURE, DAY, INQUIRY, SCHOOLS, article, compose_days, decide


def triples(text, before=""):
    found = read_sentence(text, before, load_model().parser(Settings())).triples
    return {(triple.subject.name, triple.relation, triple.object.name) for triple in found}


def threads(*days, **options):
    """The thread of each day's only sentence."""
    articles = [article(f"a{day}", text, day=day) for day, text in enumerate(days)]
    return [day.entry.threads[0] for day in compose_days(articles, **options) if day.entry]


def test_relations_are_a_verb_or_a_verb_and_a_noun():
    assert triples("Obama declared sanctions on Russia.") == {
        ("Obama", "declare", "sanctions"),
        ("Obama", "declare sanction on", "Russia"),
    }


@pytest.mark.parametrize("text", ["Obama has a dog.", "If Russia invades Ukraine, who knows?"])
def test_what_reports_no_event_gives_no_triple(text):
    assert not triples(text)


def test_a_pronoun_subject_is_resolved():
    assert ("Angela Merkel", "warn", "Russia") in triples("Angela Merkel flew home after she warned Russia.")
    assert ("Obama", "warn", "Russia") in triples("Later he warned Russia.", before="Mr Obama spoke in Warsaw.")


@pytest.mark.parametrize(
    ("text", "main"),
    [
        ("Merkel Gives Germans a Hard Truth About the Virus", "Merkel"),
        ("Port-au-Prince buried its dead.", "Port-au-Prince"),
        ("The dam failed overnight, the BBC reported.", "dam"),
        ("Mrs Clinton flew to Haiti.", "Clinton"),
    ],
)
def test_the_main_actor_comes_first(text, main):
    assert entities_of(text, "", load_model().parser(Settings()))[0].name == main


@pytest.mark.parametrize("cohesion", ["recent", "paper"])
def test_a_thread_follows_its_entity_across_a_gap(cohesion):
    first, other, again = threads(CLOSURE, SCHOOLS, "The Port Authority fined a tanker captain.", cohesion=cohesion)
    assert (again.id, again.label, again.since) == (first.id, "Port Authority", DAY)
    assert other.id != first.id


def test_a_thread_outlasts_the_look_back():
    rng = random.Random(0)
    first, *between, again = threads(INQUIRY, *(news(rng) for _ in range(30)), "Ms Ruiz resigned over the fire.")
    assert len(between) > LOOK_BACK
    assert again == first


SAME = [
    ("Elena Ruiz", INQUIRY, "Ms Ruiz visited injured firefighters."),
    ("World Health Organization", "The World Health Organization declared an emergency.", "The W.H.O. shipped masks."),
    ("New York", "New York City closed its schools.", "New York banned large gatherings."),
    ("U.K.", "Britain closed its schools.", "The U.K. banned large gatherings."),
    ("Stephen Hahn", "Stephen M. Hahn approved the tests.", "Stephen Hahn warned laboratories."),
    ("Muammar Gaddafi", "Muammar Gaddafi sacked his generals.", "Gadhafi fled the capital in a convoy."),
    ("Moammar Gadhafi", "Muammar Qaddafi sacked his generals.", "Moammar Gadhafi fled the capital in a convoy."),
    ("Thad Allen", "Thad Allen ordered the well to be capped.", "Adm Thad Allen has approved a relief well."),
    ("Hezbollah", "Hizbullah seized two soldiers.", "Hezbollah fired rockets at a port."),
    ("Bashar Assad", "President Bashar al-Assad sacked a governor.", "Bashar Assad lifted the emergency law."),
    ("Department of Justice", "The Justice Department sued the owner.", "The Department of Justice jailed a pilot."),
    ("Norvik Shipping", "Norvik Shipping Group sacked a captain.", "Norvik Shipping sold three ferries."),
]


@pytest.mark.parametrize(("label", "one", "other"), SAME)
def test_one_entity_is_one_thread_under_its_full_name(label, one, other):
    first, second = threads(one, other)
    assert (second.id, second.label, second.since) == (first.id, label, DAY)


@pytest.mark.parametrize(("one", "other"), [days for _, *days in SAME])
def test_an_id_comes_from_the_entity_and_not_from_what_came_before(one, other):
    assert threads(one)[0].id == threads(SCHOOLS, other)[1].id == threads(other, one)[1].id


def test_a_name_that_the_parser_misses_is_taken_whole():
    text = "The oil spill in the Gulf of Mexico caused by the Deepwater Horizon rig explosion has cost BP $6.1bn."
    assert "Deepwater Horizon" in [one.name for one in entities_of(text, "", load_model().parser(Settings()))]


@pytest.mark.parametrize(
    "names", [("Akbar Hashemi Rafsanjani", "Hashemi Rafsanjani"), ("Ayatollah Ali Khamenei", "Ali Khamenei")]
)
def test_a_title_or_a_first_name_that_is_left_off_makes_no_second_thread(names):
    for one, other in (names, names[::-1]):
        first, second = threads(f"{one} sacked a governor.", f"{other} lifted the emergency law.")
        assert first.id == second.id


def test_a_short_name_of_a_body_continues_its_thread():
    first, second = threads("Lehman Brothers filed for bankruptcy.", "Lehman sacked 5,000 workers in a day.")
    assert second == first


@pytest.mark.parametrize(
    "days",
    [
        ("Hosni Mubarak dismissed the cabinet.", "Gamal Mubarak fled abroad by private jet."),
        ("The U.N. issued an appeal for aid.", "United cancelled forty flights."),
        ("Niger closed its borders.", "Nigeria banned large gatherings."),
        ("Austria closed its borders.", "Australia banned large gatherings."),
        ("Iceland closed its borders.", "Ireland banned large gatherings."),
        ("Kenya closed its borders.", "Ghana banned large gatherings."),
        ("Dartmouth College isolated a student.", "Colleges cancelled lectures."),
    ],
)
def test_two_with_like_names_have_two_threads(days):
    first, second = threads(*days)
    assert first.id != second.id


def test_a_shared_surname_alone_means_whoever_the_article_has_introduced():
    visit = "Michelle Obama was born in Chicago. Mrs Obama visited oiled beaches on Saturday and met fishermen."
    days = ["Barack Obama banned drilling.", "Michelle Obama christened a ship.", "Obama fired the regulator.", visit]
    articles = [article(f"a{day}", text, day=day) for day, text in enumerate(days)]
    entries = [day.entry for day in compose_days(articles, decisions=[decide("pin", phrase="oiled beaches")])]
    labels = [entry.threads[0].label for entry in entries]
    assert labels == ["Barack Obama", "Michelle Obama"] * 2
    assert len({entry.threads[0].id for entry in entries}) == 2


@pytest.mark.parametrize(("vetoed", "label"), [("tugboat", "Thad Allen"), ("sailor", "Allen")])
def test_a_label_is_the_name_as_allowed_text_of_the_article_gives_it(vetoed, label):
    text = "Thad Allen was once a sailor. Allen ordered the well to be capped on Wednesday."
    decisions = [decide("pin", phrase="capped"), decide("veto", phrase=vetoed)]
    assert threads(text, decisions=decisions)[0].label == label


@pytest.mark.parametrize(
    "text",
    [
        "Details of the plan angered nurses.",
        "Wednesday brought the worst flooding in a decade.",
        "Octogenarian survivors returned to their flooded homes.",
        "The dam failed overnight, the BBC reported.",
        "Haiti buried its dead in mass graves.",
        "The quake killed 200 people, an official told the Miami Herald.",
    ],
)
def test_common_nouns_dates_outlets_and_the_storys_own_name_make_no_thread(text):
    [thread] = threads(text, event={"keywords": ("Haiti",)})
    assert thread.id and not thread.label


def test_sentences_that_continue_nothing_share_no_thread():
    first, second = threads(SCHOOLS, "Thick smoke killed two elderly residents of a care home.")
    assert first.id != second.id


def test_the_events_own_name_does_not_swallow_the_story():
    days = ["Haiti thanked Brazil for the tents.", "Haiti welcomed Bill Clinton at the airport."]
    assert [thread.label for thread in threads(*days, event={"keywords": ("Haiti",)})] == ["Brazil", "Bill Clinton"]


def test_a_label_never_outlives_its_text():
    days = (INQUIRY, "Ms Ruiz visited injured firefighters.")
    assert [thread.label for thread in threads(*days, decisions=[decide("veto", phrase="Elena")])] == ["Ruiz"]


@pytest.mark.parametrize(("cohesion", "continues"), [("recent", False), ("paper", True)])
def test_under_the_papers_rule_any_shared_entity_continues_a_thread(cohesion, continues):
    first, second = threads("Obama criticised the pipeline.", "Putin opened the pipeline.", cohesion=cohesion)
    assert (first.id == second.id) == continues


def test_a_name_that_the_parser_misses_in_a_headline_still_continues_its_thread():
    headline = article("b", None, day=1, title="Trump Tests Negative for the Virus, His Doctor Says")
    days = compose_days([article("a", "Donald Trump signed a relief bill."), headline])
    first, second = (day.entry.threads[0] for day in days)
    assert (second.id, second.label) == (first.id, "Donald Trump")


def test_a_frozen_thread_takes_the_corrected_name():
    arrest = "Police arrested Jonas Vik on suspicion of arson."
    frozen = decide("freeze", day=DAY, keeps=Kept.of(compose_days([article("a0", arrest)])[0].entry))
    assert [one.label for one in threads(arrest.replace("Jonas", "Jonah"), decisions=[frozen])] == ["Jonah Vik"]


@pytest.mark.parametrize(
    "text",
    [
        "Elena Ruiz, the former head of the Port Authority, was charged with fraud.",
        "A judge has charged the former Port Authority chief Elena Ruiz with fraud.",
        "Elena Ruiz arrived in Lisbon for her trial.",
    ],
)
def test_news_of_the_storys_own_person_does_not_fall_to_a_job_title_or_a_place(text):
    assert not threads(text, event={"keywords": ("Elena Ruiz",)})[0].label


@pytest.mark.parametrize(("given", "surname"), [("Jonas", "Merkel"), ("Barron", "Trump")])
def test_a_relative_does_not_take_over_a_famous_surname(given, surname):
    days = [f"{surname} {deed}." for deed in ("closed the schools", "banned large gatherings", "sacked a minister")]
    first, *_, relative, last = threads(*days, f"{given} {surname} Tested Positive", f"{surname} reopened the borders.")
    assert relative.id != first.id and (last.id, last.label) == (first.id, surname)


@pytest.mark.parametrize(
    "forms", [("N.Y.C.", "New York City", "N.Y."), ("U.S.", "America"), ("U.N.", "United Nations")]
)
def test_a_listed_name_has_one_key_whatever_the_parser_takes_it_for(forms):
    assert len({Name.of(form, kind).key for form in forms for kind in ("person", "name", "place")}) == 1
