"""The options for the limits, which every command that reads documents takes."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any

from typer import Context, Option

from pincite.settings import Limits

_HELP = {
    "max_file_mb": "The largest file.",
    "max_unpacked_mb": "The most that an archive may unpack to.",
    "max_pages": "The most pages.",
    "max_memory_mb": "The most memory for reading it.",
    "max_seconds": "The longest time without progress.",
}


def with_limit_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command finds their values with `limits_given`."""

    @wraps(command)
    def limited(**arguments: Any) -> None:
        command(**{name: value for name, value in arguments.items() if name not in _HELP})

    own = signature(command)
    limited.__signature__ = own.replace(parameters=[*own.parameters.values(), *map(_parameter, _HELP)])  # type: ignore[attr-defined]
    return limited


def limits_given(context: Context) -> dict[str, int]:
    return {name: context.params[name] for name in _HELP if context.params[name] is not None}


def _parameter(name: str) -> Parameter:
    default = str(getattr(Limits(), name))
    option = Option(help=_HELP[name], show_default=default, rich_help_panel="Limits for each document")
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[int | None, option])
