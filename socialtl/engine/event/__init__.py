"""One event's state, from its items to its published entries."""

from socialtl.engine.event.sealer import Sealer
from socialtl.engine.event.state import EventState
from socialtl.engine.event.states import ARCHIVED, EventStates, adopt, loading_order, restore
