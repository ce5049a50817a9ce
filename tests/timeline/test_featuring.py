"""Which comments a day features, and beside which sentence."""

from dataclasses import replace

import pytest

from socialtl.errors import UsageError
from socialtl.model_file import load_model
from socialtl.settings import Settings
from socialtl.timeline.variants.semantic_links import word_similarity
from tests.timeline.helpers import CLOSURE, INQUIRY, OPINIONS, STORY, article, comment, entry_of, featured, readers

NEWS = [article("a", STORY)]


def has_wordnet():
    try:
        word_similarity(Settings(variant="opt-wordnet"), load_model())
    except UsageError:
        return False
    return True


@pytest.mark.parametrize("variant", ["basic", "thread", "opt-tfidf", "opt-wordnet", "opt-wordvec"])
def test_every_variant_features_comments_beside_their_sentences(variant):
    if variant == "opt-wordnet" and not has_wordnet():
        pytest.skip("WordNet is not installed")
    assert len(entry_of(NEWS, readers(), variant=variant).comments) == 5
    entry = entry_of(NEWS, readers()[:2], variant=variant)
    by_id = {sentence.id: sentence.text for sentence in entry.sentences}
    assert {one.id: by_id[one.sentence_id] for one in entry.comments} == {"c0": CLOSURE, "c1": INQUIRY}


@pytest.mark.parametrize("variant", ["opt-wordnet", "opt-wordvec"])
def test_word_similarity_knows_synonyms(variant):
    if variant == "opt-wordnet" and not has_wordnet():
        pytest.skip("WordNet is not installed")
    similarity = word_similarity(Settings(variant=variant), load_model())
    assert 1 == similarity("zzyzxq", "zzyzxq") >= similarity("fire", "blaze") > similarity("fire", "harbour") >= 0


def test_a_missing_wordnet_names_the_remedy(tmp_path):
    with pytest.raises(UsageError, match="wordnet-base"):
        entry_of(NEWS, readers(), variant="opt-wordnet", wordnet=str(tmp_path))


@pytest.mark.parametrize(
    "text",
    [
        "Whisk two eggs with melted butter, fold in sifted flour and bake until golden. Lovely with raspberry jam.",
        "The sprinkler inquiry needs witnesses, so ring me on 555-201-7788 or write to jo@example.com.",
        "Ruiz and her sprinkler inquiry are run by fucking idiots and morons.",
        "Fire!",
        INQUIRY,
    ],
)
def test_fewer_comments_rather_than_a_bad_one(text):
    assert featured(entry_of(NEWS, [*readers()[:2], comment("bad", text, upvotes=900)])) == {"c0", "c1"}


@pytest.mark.parametrize(
    "text",
    [
        "I live near the docks and the smoke was terrible all night. Thank you to the crews who came out.",
        "My uncle worked there for thirty years and he is heartbroken. I hope the jobs come back.",
    ],
)
def test_an_answer_to_a_brief_report_need_not_share_its_words(text):
    assert featured(entry_of(NEWS, [comment("c", text)])) == {"c"}


def test_one_comment_for_each_author_and_the_nameless_are_all_different():
    assert len(entry_of(NEWS, [replace(one, author_id="u1") for one in readers()]).comments) == 1
    assert len(entry_of(NEWS, [replace(one, author=None) for one in readers()]).comments) == 5


def test_near_duplicates_count_once():
    copies = [comment(f"copy{number}", f"{OPINIONS[0]} Really, {number} times!") for number in range(400)]
    shown = featured(entry_of(NEWS, [*copies, *readers()[:3]]))
    assert len(shown) == 3
    assert {"c1", "c2"} < shown


def test_picks_only_and_no_comments():
    comments = [replace(one, editors_pick=one.id == "c3") for one in readers()]
    assert featured(entry_of(NEWS, comments, event={"comments": "picked"})) == {"c3"}
    assert not entry_of(NEWS, comments, event={"comments": "off"}).comments
    assert not entry_of(NEWS, comments, featured=0).comments


def test_a_comment_on_no_article_must_speak_to_the_summary():
    loose = [replace(one, article_id=None) for one in readers()[:2]]
    entry = entry_of([article("a", f"{CLOSURE} {INQUIRY}")], loose, words=15)
    assert featured(entry) == {"c0" if entry.sentences[0].text == CLOSURE else "c1"}


def test_comments_alone_make_no_entry():
    assert entry_of([article("a", STORY, genre="opinion")], readers()) is None
