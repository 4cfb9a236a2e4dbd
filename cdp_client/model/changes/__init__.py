"""What changed in a page, from whole trees or from sections."""
