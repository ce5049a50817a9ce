"""The objective that the optimiser maximises. Add a term to `objective.py`, and feed it in `problem.py`."""
