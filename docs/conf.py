"""Settings for `make docs`, which builds these pages into a site with Sphinx."""

project = "cdp_client"
copyright = "The cdp_client authors"

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_theme = "furo"
html_title = project

# Headings get GitHub's anchors, so that one link works both there and on the site.
myst_heading_anchors = 3
# In a docstring, backticks mean code, as they do in Markdown.
default_role = "code"
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
napoleon_use_ivar = True
# The built-in `type` in an annotation is taken for several attributes of that name.
suppress_warnings = ["ref.python"]
