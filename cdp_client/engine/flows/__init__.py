"""Describing elements, checking conditions and recording."""
