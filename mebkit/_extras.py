"""Optional packages: those that a command needs, and one that it is better without."""

import sys
from importlib.util import find_spec

MATHJAX_PACKAGE = "sphinx-mathjax-offline"


def require_teach(*modules: str) -> None:
    """Raise a ValueError unless these modules of the `teach` extra are installed."""
    missing = [name for name in modules if find_spec(name) is None]
    if missing:
        raise ValueError(
            f"This command needs {', '.join(missing)}, from mebkit's `teach` extra. In a checkout "
            f'of mebkit, run `python start.py setup` or `"{sys.executable}" -m pip install '
            '".[teach]"`. For a wheel, put its path in place of the dot.'
        )


def skip_iri_grammar() -> None:
    """Spare this process the seconds that jsonschema spends on a format which no notebook uses."""
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
