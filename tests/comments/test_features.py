import random
from collections import Counter
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from scipy.spatial.distance import cosine, jensenshannon
from scipy.stats import entropy

from socialtl.analysis import analyse_article
from socialtl.lang.en.style import COUNTS, StyleCounter
from socialtl.model import Linear
from socialtl.model_file import load_model
from socialtl.records import Article, limits
from socialtl.scoring.comments.day_features import COMMENT_FEATURES, MEANING_FEATURES, pool_features
from socialtl.scoring.comments.scorer import analyse_comments, comment_contributions, score_comment_day
from socialtl.scoring.comments.text_features import ARRIVAL_FEATURES, arrival_features, unpack_counts
from tests.comments.helpers import NOON, comment

MODEL = load_model()
ACCOUNT = (
    "I worked on the harbour crane for eleven years, and my brother still does. We reported the cracked rail twice "
    "last winter. The port authority sent an engineer, who agreed with us, but the repair was put off because it "
    "would have closed the quay for a week."
)
NEWS = analyse_article(
    Article(id="a", published=NOON, text="A harbour crane fell on the quay. The port authority closed the harbour."),
    date(2024, 3, 13),
)


def counts_of(text):
    return dict(zip(COUNTS, unpack_counts([StyleCounter(MODEL.lists.words).count(text, text.split())])[0], strict=True))


def column(name, comments):
    return pool_features(analyse_comments(comments, MODEL), [NEWS], MODEL)[:, COMMENT_FEATURES.index(name)]


def importances(comments):
    return score_comment_day(analyse_comments(comments, MODEL), [NEWS], MODEL)


def random_comments(count):
    chance = random.Random(1)
    words = [*ACCOUNT.split(), "?", "…", "\n\n", "NEVER!", "“so”", "https://example.com", "😢", "12"]
    texts = (" ".join(chance.choices(words, k=chance.randrange(90))) for _ in range(count))
    return [comment(text, number, upvotes=chance.choice([None, 0, 3, 80])) for number, text in enumerate(texts)]


def test_counts():
    counts = counts_of(
        "I think Mr. Ortiz of the Port Authority was wonderful, although you may hate him.\n\n"
        "Why did we wait 12 years? NEVER again! See https://example.com"
    )
    expected = {"words": 24, "sentences": 3, "paragraphs": 1, "names": 2, "urls": 1, "numbers": 1, "shouted": 1}
    expected |= {"questions": 1, "exclamations": 1, "hedges": 2, "connectives": 1, "positive": 1, "negative": 1}
    expected |= {"first_person": 1, "we": 1, "second_person": 1}
    assert {name: counts[name] for name in expected} == expected


@pytest.mark.parametrize(("word", "syllables"), [("crane", 1), ("table", 2), ("closed", 1), ("authority", 4)])
def test_syllables(word, syllables):
    assert counts_of(word)["syllables"] == syllables


def test_readability_follows_the_published_formulas():
    row = arrival_features(analyse_comments([comment("The crane fell. The authority shut the port")], MODEL))[0]
    features = dict(zip(ARRIVAL_FEATURES, row, strict=True))
    assert features["flesch_kincaid"] == pytest.approx(0.39 * 8 / 2 + 11.8 * 11 / 8 - 15.59)
    assert features["gunning_fog"] == pytest.approx(0.4 * (8 / 2 + 100 / 8))


def test_no_count_spills_into_another_in_the_longest_comment():
    counts = counts_of("I " * (limits.COMMENT_CHARACTERS // 2))
    assert {name for name, count in counts.items() if count} == {"words", "syllables", "first_person"}
    assert counts["words"] == limits.COMMENT_CHARACTERS // 2


def test_comparisons_with_the_articles_equal_scipy():
    comments = [comment(ACCOUNT), comment("The harbour crane, the old crane, fell.", 1)]
    documents = [item.terms for item in analyse_comments(comments, MODEL)] + [NEWS.terms]
    vocabulary = sorted(set().union(*documents))
    *own, news = np.array([[Counter(terms)[term] for term in vocabulary] for terms in documents], float)
    idf = np.array([MODEL.idf[term] for term in vocabulary])
    smoothed = 0.9 * news / news.sum() + 0.1 / len(vocabulary)
    assert column("articles_tf_cosine", comments) == pytest.approx([1 - cosine(row, news) for row in own])
    assert column("articles_tfidf_cosine", comments) == pytest.approx([1 - cosine(r * idf, news * idf) for r in own])
    assert column("articles_kl", comments) == pytest.approx([entropy(row, smoothed) for row in own])
    assert column("articles_js", comments) == pytest.approx([jensenshannon(row, smoothed) ** 2 for row in own])


def meanings_of(*texts):
    features = pool_features(analyse_comments([comment(*pair[::-1]) for pair in enumerate(texts)], MODEL), [], MODEL)
    return features[:, np.isin(COMMENT_FEATURES, MEANING_FEATURES)]


def test_comments_with_no_word_in_common_are_close_if_their_words_are_alike():
    family, kin, money = meanings_of("mother daughter husband", "father sister wife", "tax budget deficit")
    assert cosine(family, kin) < 0.3 < 0.8 < cosine(family, money)


def test_meaning_ignores_repeats_and_unlisted_words_lie_in_the_middle():
    once, repeated, unlisted, empty = meanings_of("my daughter", "daughter " * 9, "zxqv blorf", "")
    assert once.any()
    assert (once == repeated).all()
    assert not unlisted.any()
    assert not empty.any()


def test_the_axes_of_meaning_are_explained_as_one():
    nothing = dict.fromkeys(COMMENT_FEATURES, 0.0)
    model = replace(
        MODEL, scorers=MODEL.scorers | {"comment": Linear(nothing | dict.fromkeys(MEANING_FEATURES, 1.0), nothing)}
    )
    comments = analyse_comments([comment("mother daughter"), comment("tax budget", 1)], model)
    names, shares = comment_contributions(comments, [], model)
    assert abs(shares[:, names.index("kinds_of_words")]) == pytest.approx([1, 1])
    assert set(names).isdisjoint(MEANING_FEATURES)


def test_with_no_article_its_features_are_missing_not_zero():
    features = pool_features(analyse_comments([comment(ACCOUNT)], MODEL), [], MODEL)
    assert np.isnan(features[0, COMMENT_FEATURES.index("articles_js")])


def test_a_score_on_arrival_is_the_same_in_any_batch():
    comments = random_comments(200)
    alone = [analyse_comments([one], MODEL)[0].score for one in comments]
    assert [item.score for item in analyse_comments(comments, MODEL)] == alone
    assert np.isfinite(alone).all()


@pytest.mark.parametrize("count", [0, 1, 2, 200])
def test_importances_lie_between_0_and_1(count):
    scores = importances(random_comments(count))
    assert len(scores) == count
    assert ((scores > 0) & (scores < 1)).all()


def test_being_a_pick_changes_no_score():
    comments = random_comments(30)
    picked = [replace(one, editors_pick=number % 2 == 0) for number, one in enumerate(comments)]
    assert (importances(picked) == importances(comments)).all()
    assert [item.score for item in analyse_comments(picked, MODEL)] == [
        item.score for item in analyse_comments(comments, MODEL)
    ]


def test_votes_raise_a_score_and_only_downvotes_lower_it():
    votes = [{"downvotes": 9}, {}, {"upvotes": 0}, {"upvotes": 1}, {"upvotes": 50}]
    comments = [comment(ACCOUNT, number, **fields) for number, fields in enumerate(votes)]
    for scores in ([item.score for item in analyse_comments(comments, MODEL)], importances(comments)):
        assert scores[0] < scores[1] == scores[2] < scores[3] < scores[4]


def test_votes_are_judged_against_comments_of_the_same_age_on_the_same_article():
    early = [comment(ACCOUNT, number, upvotes=100, article_id="a") for number in range(60)]
    late = [comment(ACCOUNT, number, upvotes=30 * (number == 100), article_id="a") for number in range(60, 120)]
    elsewhere = [comment(ACCOUNT, 100, id=f"b{number}", upvotes=500, article_id="b") for number in range(60)]
    assert importances(early + late + elsewhere).argmax() == 100


def test_a_fresh_account_outranks_a_quip_with_the_usual_votes():
    quips = [comment("Well, who could have seen that coming?", number, upvotes=5) for number in range(30)]
    assert importances([*quips, comment(ACCOUNT, 30)]).argmax() == 30


def test_each_other_reader_counts_as_one_reply():
    replies = [comment("Quite so.", n, parent_id="c0000", author=name) for n, name in enumerate("ABBC", 1)]
    assert column("replies", [comment(ACCOUNT, author="A"), *replies])[0] == pytest.approx(np.log1p(2))


@pytest.mark.parametrize(
    "worse",
    [
        " ".join([ACCOUNT] * 7),
        "The harbour crane fell.",
        f"I completely agree. {ACCOUNT}",
        f"Thank you for this article. {ACCOUNT}",
        f"To Ann Lee who writes about rust: {ACCOUNT}",
        "I worked in a village bakery for eleven years, and my brother still does. We reported the cracked oven twice "
        "last winter. The parish council sent an engineer, who agreed with us, but the repair was put off because it "
        "would have cost the shop a week.",
    ],
)
def test_an_entry_prefers_a_brief_comment_on_the_news_that_stands_alone(worse):
    scores = importances([comment(ACCOUNT, 900), comment(worse, 901), *random_comments(40)])
    assert scores[0] > scores[1]


def test_contributions_name_what_set_a_comment_apart():
    comments = [comment(ACCOUNT, number, upvotes=90 * (number == 7)) for number in range(12)]
    names, shares = comment_contributions(analyse_comments(comments, MODEL), [NEWS], MODEL)
    moved = {name for name, share in zip(names, shares[7], strict=True) if abs(share) > 1e-6}
    assert moved == {"votes_share", "votes_for_age"}
