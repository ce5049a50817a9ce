"""The `socialtl` command."""
