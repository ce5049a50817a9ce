"""Variants from Wang et al. that gain nothing here. Only a setting brings them in."""
