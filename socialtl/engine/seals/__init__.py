"""Sealed days: closed days that stay as they were published."""

from socialtl.engine.seals.store import seal_key, time_after
