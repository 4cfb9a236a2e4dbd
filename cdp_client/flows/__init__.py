"""Running the flows of a manifest on a page: replaying, validating and exporting them."""
