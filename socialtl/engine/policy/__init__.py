"""The one answer to "may this be shown?", and its uses."""
