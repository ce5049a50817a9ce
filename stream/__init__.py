"""The shell around the library: the Faust worker, Kafka tools, web pages and commands."""
