"""Choosing what a timeline shows. Computing a day is a pure function."""
