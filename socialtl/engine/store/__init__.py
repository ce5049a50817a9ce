"""What the engine keeps: items, decisions and removals, and the journal of their changes."""

from socialtl.engine.store.control import MOVED, Control, ControlState, erases, fingerprint, split_control
from socialtl.engine.store.day_index import DayIndex
from socialtl.engine.store.decisions import Decisions, target_of, without_name
from socialtl.engine.store.items import STATUSES, ItemStore
from socialtl.engine.store.journal import Journal, key_of, read_lines, read_versions, to_line, version_lines
from socialtl.engine.store.paging import DiskStore, PagedDict
from socialtl.engine.store.takedowns import Notices, notice_of
