"""The Faust worker: three stages around the engine."""
