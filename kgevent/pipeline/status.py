"""What a run holds, and what is left to do in it. Reads only."""

from pathlib import Path
from typing import Any

from kgevent.console import listed
from kgevent.store.counts import Counts, count, describe_types
from kgevent.store.run import DEFAULT_RUN, Run


def status(run: str | Path = DEFAULT_RUN) -> dict[str, Any]:
    """Say what a run holds.

    Args:
        run: The run folder.

    Returns:
        Counts, settings and the names of what was fitted, as JSON values.

    >>> kgevent.status("kgevent-run")["events"]
    """
    opened = Run(run)
    extracted = opened.repeats_path.exists() and not opened.event_files.missing(opened.shards)
    linked = "link" in opened.manifest
    return {
        "run": str(run),
        "format": opened.manifest["format"],
        "inputs": [source["name"] for source in opened.manifest["inputs"].values()],
        "extract": opened.manifest.get("extract"),
        "counts": vars(count(opened)) if extracted else None,
        "shards": len(opened.shards),
        "shards_to_extract": len(opened.event_files.missing(opened.shards)),
        "shards_to_link": len(opened.link_files.missing(opened.shards)) if linked else None,
        "vectors": opened.names("vectors"),
        "models": opened.names("models"),
    }


def describe(found: dict[str, Any]) -> str:
    """The result of `status`, for people."""
    settings, inputs, unlinked = found["extract"] or {}, found["inputs"], found["shards_to_link"]
    lines = {
        "run": f"{found['run']} (format {found['format']})",
        "inputs": listed(inputs),
        "extract": f"{', '.join(settings.get('fields') or ['title'])} with {settings.get('parser')}",
        "holds": Counts(**found["counts"]) if found["counts"] else "an unfinished extraction; run `extract` again",
        "types": _types(found),
        "links": {None: "", 0: "up to date"}.get(unlinked, f"{unlinked} of {found['shards']} shards to link"),
        "vectors": ", ".join(found["vectors"]),
        "models": ", ".join(found["models"]),
    }
    return "\n".join(f"{name:<8} {line or 'none'}" for name, line in lines.items())


def _types(found: dict[str, Any]) -> str:
    if found["extract"] and "types" not in found["extract"]:
        return "not yet read; run `kgevent extract` with no news"
    return describe_types(found["counts"]["types"]) if found["counts"] else ""
