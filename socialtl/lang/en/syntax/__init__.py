"""What the parser finds in a sentence: its names, entities and triples."""
