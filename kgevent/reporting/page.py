"""Sections -> HTML. Jinja escapes all text, and the scripts set text only, so a headline is never markup."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined

_DATA = files(__package__) / "data"
_SCRIPTS = ("elements.js", "charts.js", "network.js", "news.js", "companies.js", "models.js", "map.js", "report.js")


def render(sections: dict[str, Any], drawn: dict[str, Any]) -> str:
    """The template reads `sections`, and the scripts read `drawn`."""
    style, template, *own = ((_DATA / name).read_text("utf-8") for name in ("report.css", "report.html", *_SCRIPTS))
    scripts = [(files("plotly") / "package_data/plotly.min.js").read_text("utf-8"), "\n".join(own)]
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.filters |= {"f": format, "share": share}
    hashes = " ".join(f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'" for script in scripts)
    return environment.from_string(template).render(sections, style=style, scripts=scripts, hashes=hashes, drawn=drawn)


def share(value: float) -> str:
    """A percentage that is 0% or 100% only if that is exact."""
    if 0.005 <= value < 0.995 or value in (0, 1):
        return f"{value:.0%}"
    return f"{min(max(value, 0.001), 0.999):.1%}"
