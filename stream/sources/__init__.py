"""Live sources: news feeds and Coral, followed into the storage."""
