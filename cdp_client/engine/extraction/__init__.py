"""Named facts, read from a page by extractors."""
