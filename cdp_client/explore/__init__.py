"""Finding an app's flows by opening what is safe to open, and writing them as a manifest.

Start at `run.py`. `openers.py` decides what is pressed, and `guard.py` what may leave the browser.
"""
