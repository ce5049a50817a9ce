"""Everything that speaks to Kafka outside Faust, on kafka-python."""
