"""What the rest of the library asks of a language. Only this module names `en/`, which provides it all."""

from socialtl.lang.en import stable_terms
from socialtl.lang.en.claims import Claim, is_negated
from socialtl.lang.en.dating import DAY_TERMS, MONTH_TERMS, Mention, find_mentions, news_mention
from socialtl.lang.en.furniture import html_to_text, is_caption, is_furniture, without_cut_off, without_dateline
from socialtl.lang.en.grammar import sentence_traits, title_traits
from socialtl.lang.en.headlines import genre_of, may_be_news, reads_like_news
from socialtl.lang.en.lists import NAME, SHIPPED_MODEL, lists_digest
from socialtl.lang.en.moderation.normalising import NormalisedComment
from socialtl.lang.en.moderation.patterns import (
    has_contact_details,
    has_link,
    is_foreign,
    is_junk,
    is_offensive_name,
    offence,
)
from socialtl.lang.en.moderation.traits import comment_traits, passage_traits, passages_of
from socialtl.lang.en.splitting import is_closed_later, mark_quoted, split_paragraphs, split_sentences
from socialtl.lang.en.stable_terms import wording_of
from socialtl.lang.en.standalone import Fitness, fitness_of, referents
from socialtl.lang.en.style import (
    COUNTS,
    LISTED_COUNTS,
    REACTIONS,
    UNTELLING_TERMS,
    StyleCounter,
    leans_on_its_page,
    opens_definitely,
    reports_speech,
)
from socialtl.lang.en.syntax.entities import Entity
from socialtl.lang.en.syntax.names import Name, in_full, names_among
from socialtl.lang.en.syntax.parsing import Parser, PipelinePin
from socialtl.lang.en.syntax.triples import entities_of
from socialtl.lang.en.tense import happened_on
from socialtl.lang.en.terms import STOP_WORDS, is_supported, terms_of, terms_of_tokens
