"""Sphinx's settings for `make docs`."""

import re
from importlib.metadata import version as installed_version

project = "annograph"
release = installed_version(project)
html_theme = "furo"
html_show_copyright = False

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_heading_anchors = 3
default_role = "py:obj"
highlight_language = "pycon"
autodoc_member_order = "bysource"
autodoc_typehints = "description"
autodoc_typehints_description_target = "documented_params"
python_maximum_signature_line_length = 88
napoleon_google_docstring = False
# Smart quotes would turn the -- of an option into a dash.
smartquotes = False


def fence_examples(_app, _page, source):
    """Turn the examples of a command's help, which follow a backspace character, into code."""
    source[0] = re.sub(r"\x08\n(Examples?:)\n((?:  .*\n)+)", r"\1\n\n```sh\n\2```\n", source[0])


def setup(app):
    app.connect("source-read", fence_examples)
