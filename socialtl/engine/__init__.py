"""Routing, the join of comments to articles, and each event's state."""

from socialtl.engine.engine import Engine
from socialtl.engine.event.state import EventState
from socialtl.records.changes import Change

__all__ = ["Change", "Engine", "EventState"]
