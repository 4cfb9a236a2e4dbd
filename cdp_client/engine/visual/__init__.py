"""Screenshots, reading pixels, and refs to them."""
