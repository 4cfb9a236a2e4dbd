"""What was seen in pixels, and the refs to it."""
