"""Pictures of a tab, and what can be read from them."""
