"""A tab's requests: watching, logging and intercepting them."""
