"""Features of sentences, comments and days, and their scores."""

from socialtl.scoring.arrival import score_comments, score_sentences, try_comments
from socialtl.scoring.comments.scorer import comment_contributions, promise_on_arrival, score_comment_day
from socialtl.scoring.comments.text_features import AnalysedComment
from socialtl.scoring.days import DAY_FEATURES, DayMentions, KeywordTerms, day_features
from socialtl.scoring.news.context import FEWEST_COMMENTS, SAMPLED_COMMENTS, CommentRise, opening_of
from socialtl.scoring.news.features import SentenceReader
from socialtl.scoring.news.judge import Judgement, NewsJudge, judge_title
from socialtl.scoring.sentences.day_features import SentencePool
from socialtl.scoring.sentences.scorer import score_pool
from socialtl.scoring.sentences.word_features import CONTEXT_DAYS
