"""One module a command. Heavy imports go inside the function, so that `--help` is quick."""
