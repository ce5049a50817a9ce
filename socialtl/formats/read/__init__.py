"""Reads files and Kafka messages into records."""

from socialtl.formats.read.columns import column_map
from socialtl.formats.read.gzip import check_end, unpacked
from socialtl.formats.read.json import json_values
from socialtl.formats.read.linking import ArticleDirectory, address_key, linked
from socialtl.formats.read.messages import (
    Gap,
    Unread,
    decode_message,
    indexed_results,
    is_array,
    is_null,
    key_id,
    message_values,
)
from socialtl.formats.read.reader import Result, read_records, results_of
from socialtl.formats.read.results import (
    Alias,
    DateOrder,
    Fields,
    Hint,
    Listed,
    Place,
    ReadOptions,
    Remark,
    Skipped,
    attempt,
)
from socialtl.formats.read.revisions import DatedCopies
from socialtl.formats.read.validation import read_time
from socialtl.formats.read.values import derived_id, dig, objects_at, text_at
