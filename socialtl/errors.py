"""Errors whose message is written for the user."""


class SocialtlError(Exception):
    """Something that the user can put right. The message names the cause."""


class UsageError(SocialtlError):
    """A wrong call: an unknown setting, a missing file, options that conflict."""


class BadRecordError(SocialtlError):
    """A record that cannot be taken. The message never repeats the record's text."""
