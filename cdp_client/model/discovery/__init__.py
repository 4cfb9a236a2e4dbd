"""Ranking controls, and judging which is meant."""
