"""Read prices, forms, tables and users' own facts from a page.

Start at `extract.py`.
"""
