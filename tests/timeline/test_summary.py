"""Which sentences a day shows."""

import pickle

import pytest

from socialtl.lang.en.stable_terms import figures_of
from socialtl.model_file import load_model
from socialtl.settings import Settings
from socialtl.timeline.compose import compose_day
from socialtl.timeline.day import LOOK_BACK, Memory
from socialtl.timeline.prepare import prepare_day
from tests.timeline.helpers import (
    CLOSURE,
    FIRE,
    INQUIRY,
    SCHOOLS,
    STORY,
    article,
    compose_days,
    entry_of,
    pool_of,
    readers,
    recap_of,
    texts,
)

TOLL = "The death toll from the Kelder harbour fire rose to {}, the health ministry said."
WEATHER = """Light rain fell over the northern hills during the morning. Winds eased along the coast by noon.
Fog lingered in several river valleys. Temperatures stayed mild for the season. Clouds gathered above the western
plains. Frost spared most orchards overnight. Sunshine returned to southern beaches. Humidity climbed steadily in the
lowlands. Hail missed the capital entirely. Tides ran slightly higher than usual.""".replace("\n", " ")
VERDICT = "A jury convicted the warehouse owner Tomas Brandt of manslaughter."


def test_a_short_article_is_shown_whole_and_once():
    assert sorted(texts(entry_of([article("a", "The mill shut. Ninety jobs went.")]))) == [
        "Ninety jobs went.",
        "The mill shut.",
    ]


def test_a_verdict_that_others_report_beats_the_first_sentences():
    others = [
        article("b", "A jury convicted Tomas Brandt, the warehouse owner, of manslaughter. Relatives wept in court."),
        article("c", "The warehouse owner Tomas Brandt was convicted of manslaughter by a jury. An appeal is likely."),
        article("d", "Tomas Brandt was convicted of manslaughter after the jury sat for hours. Sentencing comes next."),
    ]
    shown = texts(entry_of([article("a", f"{WEATHER} {VERDICT}"), *others], words=24))
    assert sum("Brandt" in text for text in shown) == 1


def test_a_long_quotation_alone_gives_whole_sentences_marked_as_quoted():
    statement = " ".join([FIRE, CLOSURE, INQUIRY, SCHOOLS, VERDICT, TOLL.format(12), WEATHER])
    entry = entry_of([article("a", f"“{statement}”")])
    assert 0 < sum(len(text.split()) for text in texts(entry)) <= 100
    assert all(sentence.quoted and sentence.text.strip("“”") in statement for sentence in entry.sentences)


def test_wire_copies_change_nothing():
    originals = [article("a", STORY), article("b", f"{SCHOOLS} {VERDICT}")]
    copies = [article(f"copy{number}", f"{SCHOOLS} {VERDICT}", hour=13) for number in range(5)]
    assert entry_of([*originals, *copies], words=30) == entry_of(originals, words=30)


def test_a_wire_copy_on_the_next_day_does_not_serve_the_leftovers():
    assert entry_of([article("a", STORY), article("b", STORY, day=1)], words=20) is None


@pytest.mark.parametrize(
    ("settings", "source"),
    [({}, "Gazette"), ({"source_priority": ("wire",)}, "Wire"), ({"unquoted_sources": ("Gazette",)}, "Wire")],
)
def test_which_copy_is_quoted(settings, source):
    copies = [article("b", STORY, hour=8, source="Gazette"), article("a", STORY, source="Wire")]
    entry = entry_of(copies, **settings)
    assert [sentence.source for sentence in entry.sentences] == [source] * 3


def test_an_unquoted_source_is_in_neither_the_entry_nor_the_notes():
    (day,) = compose_days([article("a", STORY, source="Rival"), article("b", SCHOOLS)], unquoted_sources=("Rival",))
    assert texts(day.entry) == [SCHOOLS]
    assert not day.notes.runners_up


def test_opinion_supplies_no_sentence():
    assert entry_of([article("a", f"{STORY} “We failed. We must rebuild.”", genre="opinion")]) is None


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        (TOLL.format(12), TOLL.format(40)),
        (TOLL.format(40), TOLL.format(12)),
        (TOLL.format("twelve"), TOLL.format("1,200")),
        ("The toll rose to 12.", "The toll rose to 40."),
        ("Twelve people died in the fire.", "Forty people died in the fire."),
        ("At least 12 people were killed in the harbour fire.", "The death toll from the harbour fire rose to 40."),
    ],
)
def test_only_the_latest_figure_is_shown_within_a_day(earlier, later):
    assert texts(entry_of([article("b", earlier, hour=8), article("a", later, hour=20)])) == [later]


@pytest.mark.parametrize(
    "pair",
    [
        ("Italy reported 300 new deaths across Lombardy.", "Spain reported 200 new deaths around Madrid."),
        ("Crews closed Route 9 after the flood.", "Crews closed Route 12 after the flood."),
        ("The harbour fire killed 12 people.", "The harbour fire destroyed 3 warehouses."),
    ],
)
def test_counts_of_different_things_do_not_replace_each_other(pair):
    prepared = prepare_day(pool_of([article("a", pair[0]), article("b", pair[1], hour=20)]), Settings(), load_model())
    assert {candidate.shown.text for candidate in prepared.sentences} == set(pair)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Damage from the fire was put at $2 million.", "Damage from the fire was put at $2 billion."),
        (TOLL.format(1950), TOLL.format(2010)),
        (CLOSURE, CLOSURE.replace("closed", "reopened")),
        (VERDICT, VERDICT.replace("convicted", "acquitted")),
        ("The harbour fire was caused by arson.", "The harbour fire was not caused by arson."),
    ],
)
def test_an_update_replaces_the_mornings_report_and_follows_yesterdays(earlier, later):
    assert texts(entry_of([article("a", earlier, hour=8), article("b", later, hour=20)])) == [later]
    assert texts(entry_of([article("a", earlier), article("b", later, day=1)])) == [later]


def test_one_amount_has_one_figure_however_it_is_written():
    assert figures_of("$1.5m, 1.5 million or 1,500,000 in 2019, on Route 9") == {"1500000"}


def test_two_outlets_on_one_act_give_one_sentence():
    reports = [
        "Two directors of Brandt Storage were charged with falsifying repair records for the burned warehouse roof.",
        "Prosecutor Ana Lind charged two directors of Brandt Storage with negligence and falsifying repair records.",
    ]
    prepared = prepare_day(pool_of([article("a", reports[0]), article("b", reports[1])]), Settings(), load_model())
    assert len(prepared.sentences) == 1


def test_text_without_spaces_cannot_slip_under_the_word_limit():
    assert texts(entry_of([article("a", f"The port closed after {'ab' * 5000}. {CLOSURE}")])) == [CLOSURE]


def test_the_main_news_leads_and_a_thread_is_read_in_one_piece():
    fine = "The Port Authority fined a tanker captain for dumping oily ballast."
    pool = pool_of([article("a", fine), article("b", INQUIRY), article("c", CLOSURE)])
    assert recap_of(pool, [0.6, 0.8, 1.0]) == [CLOSURE, fine, INQUIRY]


def test_dates_and_names_are_not_figures():
    assert figures_of("On March 5, 2020 at 10:30 Covid-19 had killed twelve of 1,200, or 1.5%.") == {
        "12",
        "1200",
        "1.5",
    }


@pytest.mark.parametrize(
    ("today", "novelty", "is_news"),
    [
        (TOLL.format(40), "figures", True),
        (TOLL.format(40), "paper", False),
        ("The health ministry said the death toll from the Kelder harbour fire rose to twelve.", "figures", False),
        ("The Port Authority has closed its main shipping channel to cargo vessels.", "figures", False),
        ("The Port Authority has not closed its main shipping channel to cargo vessels.", "figures", True),
    ],
)
def test_novelty(today, novelty, is_news):
    days = [article("a", f"{TOLL.format(12)} {CLOSURE}"), article("b", f"{today} {SCHOOLS}", day=1)]
    assert (today in texts(entry_of(days, novelty=novelty))) == is_news


def test_memory_is_bounded_and_forgets_a_change():
    places = "Arden Bexley Corby Dunmow Elgin Frome Goole Hythe Ilkley Jarrow Kendal Leek Malton Neath Otley".split()
    things = "dam pier mill bridge tunnel school depot market clinic museum library stadium prison bank inn".split()
    later = [article(place, f"{place} closed its {things[day]}.", day=day + 1) for day, place in enumerate(places)]
    first, second = (compose_days([article("a", text), *later]) for text in (FIRE, INQUIRY))
    assert first[1].memory != second[1].memory
    assert first[-1].memory.summaries == second[-1].memory.summaries
    assert not first[-1].memory.threads[0].days  # an idle thread keeps only what is needed to know it again
    assert len(first[-1].memory.summaries) == LOOK_BACK


def test_a_correction_note_is_shown():
    entry = entry_of([article("a", FIRE, correction="An earlier version said four warehouses.")])
    assert entry.sentences[0].correction == "An earlier version said four warehouses."


def test_a_recap_brings_its_own_ranking_and_counts_sentences():
    pool = pool_of([article("a", f"{STORY} {SCHOOLS}")])
    assert sorted(recap_of(pool, [0.1, 0.2, 0.9, 1.0], limit=2, words=10)) == [INQUIRY, SCHOOLS]


def test_a_prepared_day_survives_pickling_and_a_short_list_reaches_the_same_entry():
    pool, model = pool_of([article("a", f"{STORY} {SCHOOLS}")], readers()), load_model()
    few, everything = Settings(shortlist=2), Settings(shortlist=0)
    copied = pickle.loads(pickle.dumps(prepare_day(pool, few, model)))
    expected = compose_day(prepare_day(pool, everything, model), Memory(), everything, model)
    assert compose_day(copied, Memory(), few, model).entry == expected.entry


def test_the_notes_say_why_a_sentence_lost():
    days = [article("a", CLOSURE), article("b", f"{STORY} He refused to say more about the fire.", day=1)]
    last = compose_days(days, words=20)[-1]
    reasons = {one.text: one.reason for one in last.notes.runners_up}
    (lost,) = {FIRE, INQUIRY} - set(texts(last.entry))
    assert reasons[CLOSURE] == "an earlier entry has said it"
    assert reasons[lost].startswith("no room")
    assert reasons["He refused to say more about the fire."] == "does not stand alone"


@pytest.mark.parametrize("scores", [[0.1, 0.55, 0.5], [0.1, 0.4, 1.0], [0.05, 1.0, 0.1]])
def test_a_sentence_that_leans_on_another_comes_after_it_or_not_at_all(scores):
    suit = "Fishermen from the old town have brought a lawsuit against the owner of the burned warehouses."
    leaning = "The lawsuit seeks heavy damages for lost nets and boats."
    pool = pool_of([article("a", f"{suit} {leaning}"), article("b", CLOSURE)])
    assert leaning not in (short := recap_of(pool, scores, words=24)) and short
    assert f"{suit} {leaning}" in " ".join(recap_of(pool, [0.6, 1.0, scores[2]], limit=3))
