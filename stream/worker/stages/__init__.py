"""The three stages, in order: intake, routing and publishing."""
