"""What make runs to set a machine up. Run each from the top folder: `python -m scripts.NAME`."""
