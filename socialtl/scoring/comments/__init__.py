"""Features of comments, and their scores."""
