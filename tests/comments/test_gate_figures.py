from socialtl.evaluation.gate import gate_figures
from socialtl.training import Collection, LabelledComment
from socialtl.training.gate import CommentLabel
from tests.comments.helpers import comment, gate

RUDE, CIVIL = "The mayor is an idiot.", "Thank you to the crews who worked all night to keep our street dry."


def shares(collections, labelled=()):
    return {(one.data, one.system): one.value for one in gate_figures(collections, labelled, gate())}


def test_each_group_has_its_share():
    rows = [(RUDE, 4), (CIVIL, 3), (CIVIL, 1), (RUDE, 2)]
    comments = [comment(text, number) for number, (text, _) in enumerate(rows)]
    toxicity = {one.id: rating for one, (_, rating) in zip(comments, rows, strict=True)}
    site = Collection("site", (), (*comments, comment(RUDE, 9, editors_pick=True)), toxicity=toxicity)
    assert shares([site], [LabelledComment("queue", CIVIL, CommentLabel(unfit=False, text=CIVIL))]) == {
        ("site", "toxic"): 0.5,
        ("site", "not toxic"): 1,
        ("site", "editors' picks"): 0,
        ("queue", "fit"): 1,
    }


def test_unlabelled_comments_give_no_figures():
    assert shares([Collection("site", (), (comment(RUDE),))]) == {}
