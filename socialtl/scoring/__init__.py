"""Features of sentences, comments and days, and the model that weighs them."""
