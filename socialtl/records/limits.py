"""Limits on input, set well above real use. Past one, the record is refused."""

MESSAGE_BYTES = 900_000  # one record; it must still fit a 1 MB Kafka message once wrapped
ARTICLE_CHARACTERS = 800_000
COMMENT_CHARACTERS = 50_000
LINE_CHARACTERS = 5_000  # titles, addresses, notes
ID_CHARACTERS = 1_000
TAGS = 100
KEYWORDS = 1_000
SEEDS = 16
