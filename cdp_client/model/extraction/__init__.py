"""Facts, and how prices are told from other amounts."""
