"""Routing, the join of comments to articles, and each event's state."""

from socialtl.engine.changes import Change
from socialtl.engine.engine import Engine
from socialtl.engine.story import Story

__all__ = ["Change", "Engine", "Story"]
