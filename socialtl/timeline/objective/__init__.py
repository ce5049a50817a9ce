"""The objective that the optimiser maximises. Add a term to `terms.py`, and feed it in `problem.py`."""
