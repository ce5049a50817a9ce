"""Benchmarks: `python -m benchmarks DATA [NAME...]`, or `make bench DATA=...`."""
