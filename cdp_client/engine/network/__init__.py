"""Routes, credentials and waiting for responses."""
