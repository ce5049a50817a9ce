"""Importers of the formats that newsrooms have, and exporters of timelines."""
