"""Tells a CMS or a chat channel what has been published, and what waits."""
