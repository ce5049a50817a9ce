"""Parts of Wang et al. that gain nothing here. Each is brought in by a setting, and the defaults run none of them."""
