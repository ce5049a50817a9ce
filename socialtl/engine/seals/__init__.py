"""Sealed days: closed days that stay as they were published."""
