"""Learning a model from articles, abstracts, picks and reference timelines."""
