"""The editor's desk: runners-up with their reasons, and decisions sent to the control topic."""
