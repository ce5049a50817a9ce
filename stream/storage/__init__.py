"""What the commands, the desk and the sources do with stored records, whether those are in Kafka or in a folder."""
