"""Limits on input, set well above real use. Past one, the record is refused."""

MESSAGE_BYTES = 900_000  # one record; it must still fit a 1 MB Kafka message once wrapped
ARTICLE_CHARACTERS = 800_000
BLOG_CHARACTERS = 16_000_000  # the HTML of a live blog, whose posts become records of their own
COMMENT_CHARACTERS = 50_000
LINE_CHARACTERS = 5_000  # titles, addresses, notes
ID_CHARACTERS = 1_000
TAGS = 100
KEYWORDS = 1_000
SEEDS = 16
HEADLINE_CHARACTERS = 200  # that an editor writes
NOTE_CHARACTERS = 2_000
ORDERED_SENTENCES = 200

# Past one of these, the rest of a Kafka message is refused.
UNPACKED_BYTES = 64 * 2**20
MESSAGE_VALUES = 1_000_000  # an arrival has 24 bits for the index
JSON_PARTS = 1_000_000  # commas and opening brackets in one value. A larger array is parsed an item at a time
FAULTS = 100_000  # in one message, or in a row in a file
