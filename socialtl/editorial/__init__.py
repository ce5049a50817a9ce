"""What editors' decisions forbid and pin, the ids that they name, and which sources may be quoted."""
