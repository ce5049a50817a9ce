"""How well a comment suits an entry, where it must be brief, bear on the day's news and make sense alone.

Picks cannot teach this: editors choose them for a page that shows the article and the whole thread.
"""

import re
from collections.abc import Sequence

import numpy as np

from socialtl.scoring.comment_context import POOL_FEATURES
from socialtl.scoring.comment_features import AnalysedComment
from socialtl.text.matrix import Floats

# Weights are in standard deviations of the day's scores, and were set by reading entries.
_FITTING_CHARACTERS = (200, 600)
_FOR_EACH_DOUBLING = -1.5  # or halving, outside those lengths
_LEANING = -2.0
_ON_TOPIC = 0.5

_OPENING_CHARACTERS = 90
_ANSWERS_SOMEONE = re.compile(
    r"[\"“>@]|(?:i (?:\w+ )?|don['’]t )?(?:dis)?agreed?\b|(?:yes|no|nope|exactly|true|correct|wrong|indeed|amen)[,.!]"
    r"|(?:you|he|she|they|but|and|also|re|ditto|well said|good point|thank you|thanks|the following|in reply)\b"
    r"|to \w+(?: \w+)?(?::| who (?:writes|wrote|said|says))|th\w+(?:['’]s| is| are) (?:\w+ )?(?:true|right)"
    r"|(?:\w+,? ){1,2}(?:article|piece|column|essay|reporting)\b"
)
_ABOUT_THE_PAGE = re.compile(
    r"th(?:is|e|ese) (?:\w+ )?(?:article|piece|column|op-ed|editorial|author|writer|headline|comment|photo)|this story"
)


def page_fit(comments: Sequence[AnalysedComment], features: Floats) -> Floats:
    """What to add to each comment's standardised score. `features` are their `POOL_FEATURES`."""
    characters = np.array([len(item.comment.text) + 1 for item in comments])
    doublings = abs(np.log2(characters / np.clip(characters, *_FITTING_CHARACTERS)))
    leaning = np.array([_leans_on_its_page(item.comment.text) for item in comments])
    likeness = np.sqrt(np.nan_to_num(features[:, POOL_FEATURES.index("articles_tfidf_cosine")]))
    # Capped, so that a comment gains little by reciting the news.
    on_topic = np.minimum((likeness - likeness.mean()) / (likeness.std() + 1e-9), 1.5)
    fit: Floats = _FOR_EACH_DOUBLING * doublings + _LEANING * leaning + _ON_TOPIC * on_topic
    return fit


def _leans_on_its_page(text: str) -> bool:
    opening = text[:_OPENING_CHARACTERS].lstrip().lower()
    return bool(_ANSWERS_SOMEONE.match(opening) or _ABOUT_THE_PAGE.search(opening))
