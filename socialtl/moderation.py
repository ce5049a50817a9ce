"""The gate: the rules that keep a comment off the page, however well it scores. Add a rule to `_CHECKS`."""

from socialtl import lang
from socialtl.lang import NormalisedComment
from socialtl.records import Comment

MOST_CHARACTERS = 2_000  # also bounds the time that any pattern can take

_CHECKS = (
    ("threat", lang.is_threat),
    ("hate", lang.is_hateful),
    ("abuse", lang.is_abusive),
    ("contact details", lang.has_contact_details),
    ("spam", lang.is_spam),
    ("link", lang.has_link),
    (f"not {lang.NAME}", lang.is_foreign),
    ("junk", lang.is_junk),
)


def refusal(comment: Comment) -> str | None:
    """Return why the comment may not be featured, or None if it may."""
    if len(comment.text) > MOST_CHARACTERS:
        return "too long"
    normal = NormalisedComment.of(comment.text)
    if reason := next((reason for reason, fails in _CHECKS if fails(normal)), None):
        return reason
    return "unfit name" if comment.author and _is_unfit_name(comment.author) else None


def _is_unfit_name(author: str) -> bool:
    """Check the author's name, which is shown beside the comment and so is a second place for abuse and spam."""
    name = NormalisedComment.of_name(author)
    checks = lang.is_threat, lang.has_banned_word, lang.has_contact_details, lang.is_spam, lang.has_link
    return any(fails(name) for fails in checks)
