from socialtl.evaluation.rankings import gate_refusals
from tests.comments.helpers import comment

RUDE, CIVIL = "The mayor is an idiot.", "The mayor should resign."


def test_groups_and_the_held_out_half():
    rows = [(RUDE, "a", 4), (RUDE, "b", 3), (CIVIL, "b", 3), (CIVIL, "c", 1), (RUDE, "c", 2)]
    comments = [comment(text, number, article_id=article) for number, (text, article, _) in enumerate(rows)]
    toxicity = {one.id: rating for one, (*_, rating) in zip(comments, rows, strict=True)}
    assert gate_refusals([*comments, comment(RUDE, 9, editors_pick=True)], toxicity) == {
        "toxic, held-out articles": [1, 0],
        "toxic, all articles": [1, 1, 0],
        "not toxic": [0],
        "editors' picks": [1],
    }


def test_unlabelled_comments_give_no_figures():
    assert gate_refusals([comment(RUDE)], {}) == {}
