"""Sections -> HTML. Jinja escapes all text, and the scripts set text only, so a headline is never markup."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined

_DATA = files(__package__) / "data"


def render(sections: dict[str, Any]) -> str:
    style, *scripts, template = (
        (_DATA / name).read_text(encoding="utf-8")
        for name in ("report.css", "charts.js", "event_graph.js", "report.js", "report.html")
    )
    script = "\n".join(scripts)
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.filters["f"] = format
    charts = {"maps": sections["maps"], "models": [model["charts"] for model in sections["models"]]}
    script_hash = b64encode(sha256(script.encode()).digest()).decode()
    return environment.from_string(template).render(
        sections, style=style, script=script, script_hash=script_hash, charts=charts
    )
