from dataclasses import replace
from datetime import date

from socialtl.analysis import analyse_article
from socialtl.lang.en.terms import terms_of
from socialtl.model_file import load_model
from socialtl.records import Article
from socialtl.scoring.sentences.article_features import ARTICLE_FEATURES, article_features
from socialtl.scoring.sentences.day_features import SentencePool
from socialtl.scoring.sentences.scorer import score_article, score_pool
from socialtl.text.vectors import Idf

DAY = date(2024, 3, 13)


def article(key, text=None, title=None):
    return analyse_article(Article(id=key, published=DAY, text=text, title=title), DAY)


def importances(articles, comments=()):
    sentences = [sentence for one in articles for sentence in one.sentences]
    pool = SentencePool(DAY, sentences, articles, comment_terms=[terms_of(text) for text in comments])
    return dict(zip((one.text for one in sentences), score_pool(pool, load_model(None)), strict=True))


def test_what_others_report_beats_what_comes_first():
    skies = "Rain Fog Hail Frost Wind Snow Sleet Drizzle Mist Thunder".split()
    places = "hills coast valley moors plains peaks lakes woods fields marshes".split()
    weather = [f"{sky} reached the {place}." for sky, place in zip(skies, places, strict=True)]
    verdict = "A jury found Dale Reed guilty of fraud."
    others = [
        "Dale Reed was found guilty of fraud.",
        "Jurors convicted Dale Reed of fraud.",
        "Reed is guilty, a jury found.",
    ]
    scores = importances([article("a", " ".join([*weather, verdict])), *(article(text, text) for text in others)])
    assert scores[verdict] > max(scores[text] for text in weather)
    assert max(scores.values()) == 1 and min(scores.values()) > 0


def test_comments_raise_the_sentence_that_they_discuss():
    toll = "Bridge tolls will double for lorries."
    story = [article("a", f"The council passed its budget. Libraries will open later. {toll}")]
    assert (
        importances(story, ["Bridge tolls double? Lorries will use our street."] * 20)[toll] > importances(story)[toll]
    )


def test_odd_articles_get_finite_scores():
    for one in (article("a", "..."), article("b", "It is."), article("c", title="Dam fails"), article("d", " ", " ")):
        scores = [*score_article(one, load_model(None)), *importances([one], ["", "dam"]).values()]
        assert len(scores) == 2 * len(one.sentences) and all(0 <= score <= 1 for score in scores)


def test_cached_features_follow_the_model():
    one, column = article("a", "Ferries stopped."), ARTICLE_FEATURES.index("tfidf_mean")
    for weight in (2.0, 6.0):
        model = replace(load_model(None), idf=Idf(unseen=weight))
        assert article_features(one.sentences, {"a": one}, model)[0, column] == weight / 2


def test_an_altered_sentence_has_features_of_its_own():
    one, column = article("a", "Ferries stopped."), ARTICLE_FEATURES.index("asides")
    sentences = [one.sentences[0], replace(one.sentences[0], text="Photo: Ferries stopped.")]
    assert article_features(sentences, {"a": one}, load_model(None))[:, column].tolist() == [0, 1]
