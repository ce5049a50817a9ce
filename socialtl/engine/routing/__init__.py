"""Sends each item to the events that may want it, and each comment after its article."""

from socialtl.engine.routing.backfill import Backfill, TimeSpan
from socialtl.engine.routing.router import Deliveries, Router
from socialtl.engine.routing.tables import (
    EVERYWHERE,
    MOST_WAITING,
    CommentLocation,
    comment_route,
    locations_of,
    routes_of,
)
