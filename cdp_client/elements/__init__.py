"""From selectors and refs to elements; hit tests; reading an element.

Start at `find.py`.
"""
