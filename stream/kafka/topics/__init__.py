"""Creates and checks the topics, and records how events are spread over their partitions."""
