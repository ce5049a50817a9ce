"""Following a story through an untagged feed, after Fukumoto and Suzuki (2002)."""
