"""Reads files and Kafka messages into records."""

from socialtl.formats.read.gzip import check_end, unpacked
from socialtl.formats.read.json import json_values
from socialtl.formats.read.linking import ArticleDirectory, address_key, linked
from socialtl.formats.read.messages import Gap, Unread, decode_message, is_array, is_null, key_id, message_values
from socialtl.formats.read.reader import Result, read_records, result_of
from socialtl.formats.read.results import Alias, DateOrder, Fields, Place, ReadOptions, Remark, Skipped, attempt
from socialtl.formats.read.validation import read_time
