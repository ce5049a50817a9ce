"""Judges sentences and titles as an editor would, with small heads on the encoder, the parse and the day's context."""
