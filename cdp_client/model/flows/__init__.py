"""Selector chains, conditions and manifests, and the reports on them."""
