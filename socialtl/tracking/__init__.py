"""Following a story through an untagged feed, after Fukumoto and Suzuki (2002)."""

from socialtl.tracking.discovery import Discovery, discover_stories
from socialtl.tracking.matcher import Matcher
from socialtl.tracking.state import TrackerState
from socialtl.tracking.subjects import subject_id
from socialtl.tracking.tracker import (
    TrackerCandidate,
    TrackerVerdict,
    keyword_use,
    keywords_of,
    start_tracking,
    track_day,
)
