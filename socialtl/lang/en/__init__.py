"""English: everything that knows the language, with its word lists and the model trained on it."""
