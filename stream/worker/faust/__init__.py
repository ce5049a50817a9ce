"""The guards around Faust, without which it loses records."""
