"""Features of sentences, and their scores."""
