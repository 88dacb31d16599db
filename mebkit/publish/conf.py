"""Sphinx's settings for the site."""

from typing import Any

from mebkit import __version__
from mebkit._extras import skip_iri_grammar
from mebkit.publish import source_links

skip_iri_grammar()

project = html_title = "mebkit"
release = __version__
language = "en"
extensions = ["myst_nb", "sphinx.ext.githubpages"]

nb_execution_mode = "off"
myst_enable_extensions = ["deflist", "dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
smartquotes = False  # it would turn an option's two hyphens into a dash
toc_object_entries = False
mathjax_path = "mathjax.js"

html_theme = "furo"
html_static_path = ["static"]
html_css_files = ["figures.css", "site.css", "editor.css", "exercises.css"]
html_js_files = ["figures.js", "formulas.js"]
html_copy_source = html_show_copyright = False
pygments_style, pygments_dark_style = "a11y-high-contrast-light", "a11y-dark"
html_theme_options = {
    "top_of_page_buttons": [],
    **{
        f"{theme}_css_variables": {
            f"color-brand-{use}": color for use in ("primary", "content", "visited")
        }
        for theme, color in (("light", "#0067A3"), ("dark", "#56B4E9"))
    },
}


def setup(app: Any) -> None:
    """Sphinx calls this, as it does for an extension."""
    app.set_html_assets_policy("always")  # MathJax too: Sphinx cannot see the maths on the cards
    app.add_config_value("course_root", "", "env")
    app.add_config_value("live", False, "html")
    app.connect("builder-inited", _mark_as_live)
    app.connect("doctree-read", source_links.adapt, priority=100)


def _mark_as_live(app: Any) -> None:
    if app.config.live:
        app.add_js_file(None, body='document.documentElement.dataset.mebkitLive = "";', priority=1)
        app.add_css_file("view/view.css")
        app.add_js_file("book.js", type="module")
