"""Routing, the join of comments to articles, and each event's state."""

from socialtl.engine.engine import Engine
from socialtl.engine.explain import Question, explain_event, held_back, why_no_entries
from socialtl.engine.impact import Impact, effect_of_clear, impact_of
from socialtl.engine.purge import purged, purged_versions
from socialtl.engine.queries import PreviewedArticle, discover_events, preview_event, recap_event, tracked_articles
