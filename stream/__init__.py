"""The shell around the library: storage, workers, sources, web pages, webhooks and commands."""
