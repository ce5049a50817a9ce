"""One module for each family of formats. Each turns its items into the fields of native records."""
