"""The filters that `events`, `study` and `similar` share, as options."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

from typer import Option

_OPTIONS = {
    "ticker": Annotated[list[str] | None, Option(help="One or more, with commas.")],
    "type": Annotated[list[str] | None, Option(help="Such as acquisition or guidance.")],
    "role": Annotated[list[str] | None, Option(help="Such as company, buyer or target.")],
    "direction": Annotated[list[str] | None, Option(help="up, down or 0.")],
    "status": Annotated[list[str] | None, Option(help="stated, planned, possible or negated.")],
    "since": Annotated[str | None, Option(help="The first day.", metavar="DATE")],
    "until": Annotated[str | None, Option(help="The last day.", metavar="DATE")],
    "like": Annotated[str | None, Option(help="Keep the events that are near this text.", metavar="TEXT")],
}


def with_filters(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command these options in place of its `**filters`."""
    signature = inspect.signature(command)
    own = [parameter for parameter in signature.parameters.values() if parameter.kind != parameter.VAR_KEYWORD]
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in _OPTIONS.items()
    ]

    @functools.wraps(command)
    def wrapper(**options: Any) -> None:
        command(**options)

    wrapper.__signature__ = signature.replace(parameters=[*own, *added])  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *added)}
    return wrapper
