"""How the gate reads English comments. `socialtl/moderation.py` decides."""
