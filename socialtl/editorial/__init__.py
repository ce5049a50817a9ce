"""What editors' decisions forbid and pin, and the ids and fingerprints by which they find their text."""

from socialtl.editorial.fingerprints import FingerprintIndex, fingerprints_of
from socialtl.editorial.rules import Rules, find_sentence, follows, pieces_of
from socialtl.editorial.sentence_ids import SAME_TERMS, SentenceFingerprint, article_hash, read_fingerprint, sentence_id
