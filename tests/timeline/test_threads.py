"""Triples, coreference and threads."""

import pytest

from socialtl.lang.en.triples import entities_of, read_sentence
from socialtl.model_file import load_model
from socialtl.records import Kept
from socialtl.settings import Settings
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
    assert first == again
    assert (first.label, first.since) == ("Port Authority", DAY)
    assert other.id != first.id


@pytest.mark.parametrize(
    "days",
    [
        (INQUIRY, "Ms Ruiz visited injured firefighters."),
        ("The World Health Organization declared an emergency.", "The W.H.O. shipped masks and ventilators."),
        ("New York City closed its schools.", "New York banned large gatherings."),
        ("Britain closed its schools.", "The U.K. banned large gatherings."),
        ("The coronavirus outbreak emptied the streets.", "Covid-19 killed a nurse."),
        ("Stephen M. Hahn approved the tests.", "Stephen Hahn warned laboratories."),
    ],
)
def test_an_alias_continues_the_thread_under_that_days_name(days):
    first, second = threads(*days)
    assert first.id == second.id
    assert second.label in days[1]


def test_two_people_with_one_surname_have_two_threads():
    first, second = threads("Hosni Mubarak dismissed the cabinet.", "Gamal Mubarak fled abroad by private jet.")
    assert first.id != second.id


def test_a_plural_does_not_continue_the_thread_of_one_named_body():
    first, second = threads("Dartmouth College isolated a student.", "Colleges cancelled lectures.")
    assert first.id != second.id


@pytest.mark.parametrize(
    ("text", "label"),
    [
        (
            "The Tessel Bay Oystermen's Association sued the plant.",
            "Tessel Bay Oystermen's Association",
        ),
        ("Details of the plan angered nurses.", "Nurses"),
    ],
)
def test_a_label_names_something(text, label):
    assert threads(text)[0].label == label


def test_one_day_has_no_two_threads_whose_labels_begin_alike():
    news = [
        article("a", "Norvik Shipping sacked a drunken captain who had ignored repeated storm warnings."),
        article("b", "Norvik Shipping Group sold three ageing ferries to raise cash for creditors."),
    ]
    entry = compose_days(news)[0].entry
    assert (len(entry.sentences), len(entry.threads)) == (2, 1)


def test_the_events_own_name_does_not_swallow_the_story():
    days = ["Haiti thanked Brazil for the tents.", "Haiti welcomed Bill Clinton at the airport."]
    assert [thread.label for thread in threads(*days, event={"keywords": ("Haiti",)})] == ["Brazil", "Bill Clinton"]


def test_a_label_never_outlives_its_text():
    days = (INQUIRY, "Ms Ruiz visited injured firefighters.")
    assert [thread.label for thread in threads(*days, decisions=[decide("veto", phrase="Elena")])] == ["Ruiz"]


@pytest.mark.parametrize(("cohesion", "continues"), [("recent", True), ("paper", False)])
def test_under_the_papers_rule_one_stray_day_ends_a_thread(cohesion, continues):
    days = ("Obama criticised Putin.", "Putin annexed Crimea.", "Obama imposed sanctions.")
    first, _, last = threads(*days, cohesion=cohesion)
    assert (first.id == last.id) == continues


def test_a_name_that_the_parser_misses_in_a_headline_still_continues_its_thread():
    headline = article("b", None, day=1, title="Trump Tests Negative for the Virus, His Doctor Says")
    days = compose_days([article("a", "Donald Trump signed a relief bill."), headline])
    first, second = (day.entry.threads[0] for day in days)
    assert (second.id, second.label) == (first.id, "Trump")


def test_a_frozen_thread_takes_the_corrected_name():
    arrest = "Police arrested Jonas Vik on suspicion of arson."
    frozen = decide("freeze", day=DAY, keeps=Kept.of(compose_days([article("a0", arrest)])[0].entry))
    assert [one.label for one in threads(arrest.replace("Jonas", "Jonah"), decisions=[frozen])] == ["Jonah Vik"]
