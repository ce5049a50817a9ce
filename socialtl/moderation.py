"""The gate: the rules that keep a comment off the page, however well it scores. Add a rule to `_CHECKS`."""

from socialtl.lang.en.moderation.abuse import has_banned_word, is_abusive, is_hateful
from socialtl.lang.en.moderation.normalising import NormalisedComment
from socialtl.lang.en.moderation.spam import has_contact_details, has_link, is_foreign, is_junk, is_spam
from socialtl.lang.en.moderation.threats import is_threat
from socialtl.records import Comment

MOST_CHARACTERS = 2_000  # also bounds the time that any pattern can take

_CHECKS = (
    ("threat", is_threat),
    ("hate", is_hateful),
    ("abuse", is_abusive),
    ("contact details", has_contact_details),
    ("spam", is_spam),
    ("link", has_link),
    ("not English", is_foreign),
    ("junk", is_junk),
)


def refusal(comment: Comment) -> str | None:
    """Why the comment may not be featured, or None if it may."""
    if len(comment.text) > MOST_CHARACTERS:
        return "too long"
    normal = NormalisedComment.of(comment.text)
    if reason := next((reason for reason, fails in _CHECKS if fails(normal)), None):
        return reason
    return "unfit name" if comment.author and _is_unfit_name(comment.author) else None


def _is_unfit_name(author: str) -> bool:
    """The name is shown beside the comment, so it is a second place for abuse and advertising."""
    name = NormalisedComment.of_name(author)
    return any(fails(name) for fails in (is_threat, has_banned_word, has_contact_details, is_spam, has_link))
