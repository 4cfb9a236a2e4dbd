"""Scanning, picking, following paths and finding the call to action."""
