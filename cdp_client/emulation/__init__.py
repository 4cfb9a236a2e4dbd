"""What a page is told about its device and user; init scripts; printing to PDF.

Start at `apply.py`.
"""
