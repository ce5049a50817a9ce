"""Structured logs: a JSON object a line, on standard error."""

import logging
import traceback
from datetime import UTC, datetime

import orjson

log = logging.getLogger("socialtl")


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's message can quote a record, so only its type and place are logged.
            line |= {"error": type(error).__name__, "trace": traceback.format_tb(error.__traceback__)}
        return orjson.dumps(line, default=str, option=orjson.OPT_UTC_Z).decode()


def fields(**values: object) -> dict[str, object]:
    """Return the `extra` for a log call."""
    return {"fields": values}


def set_up_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    logging.basicConfig(level=logging.ERROR, handlers=[handler], force=True)
    log.setLevel(logging.INFO)
