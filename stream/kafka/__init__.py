"""Everything that speaks to Kafka outside Faust."""
