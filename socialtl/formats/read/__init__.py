"""Reads files and Kafka messages into records."""
