"""Sentences and comments as an entry shows them."""

from socialtl.records import Comment, RunnerUp, ShownComment, ShownSentence
from socialtl.records.times import format_moment
from socialtl.text.analysis import Sentence
from socialtl.timeline.identity import sentence_id
from socialtl.timeline.rules import Rules


def show_sentence(sentence: Sentence, rules: Rules) -> ShownSentence:
    """It has no thread yet. A title, address, source or note that holds vetoed text is left off."""

    def if_allowed(text: str | None) -> str | None:
        return None if not text or rules.forbids_text(text) else text

    article = sentence.article
    return ShownSentence(
        id=sentence_id(sentence),
        text=sentence.text,
        article_id=article.id,
        title=if_allowed(article.title),
        url=if_allowed(article.url),
        source=if_allowed(article.source),
        published=format_moment(article.published),
        thread="",
        correction=if_allowed(article.correction),
        quoted=sentence.quoted,
    )


def show_comment(comment: Comment) -> ShownComment:
    """It is paired with no sentence yet."""
    return ShownComment(id=comment.id, text=comment.text, author=comment.author, article_id=comment.article_id)


def runner_up(item: ShownSentence | ShownComment, score: float, reason: str) -> RunnerUp:
    return RunnerUp(
        type="sentence" if isinstance(item, ShownSentence) else "comment",
        id=item.id,
        text=item.text,
        article_id=item.article_id,
        credit=item.source if isinstance(item, ShownSentence) else item.author,
        score=round(score, 2),
        reason=reason,
    )
