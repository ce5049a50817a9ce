"""Parts of Wang et al. that gain nothing here. A setting brings each in, in place of the usual part."""
