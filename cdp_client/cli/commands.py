"""Derive a typer command from an operation, and a request from a command line.

Typer splits the words and writes the help. The values are checked by msgspec, as for every other
front end; typer's own checking would import pydantic, which doubles the time to start.
"""

from __future__ import annotations

import inspect
import os
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple, TypeVar, get_args, get_origin

import msgspec
import typer
from typer.core import TyperCommand

from cdp_client.errors import InvalidInputError
from cdp_client.model.urls import redact_url
from cdp_client.ops import OPERATIONS, load_operation
from cdp_client.ops.definition import Operation, Request, about
from cdp_client.ops.settings import Settings

RequestT = TypeVar("RequestT", bound=Request)

_SUMMARY = "Drive Chromium, CEF and Electron through the accessibility tree."
_CONTEXT: dict[str, Any] = {"help_option_names": []}


class Presentation(Request, frozen=True, kw_only=True):
    json: Annotated[bool, about("Print results and errors as JSON.")] = False
    help: Annotated[bool, about("Show this help.", short="-h")] = False


class Call(NamedTuple):
    """A command line, understood."""

    operation: Operation[Any]
    request: Request
    settings: Settings
    as_json: bool


class _Field(NamedTuple):
    name: str
    type: Any
    default: Any
    required: bool
    description: str
    shape: Mapping[str, Any]

    @property
    def label(self) -> str:
        if self.shape["positional"]:
            return str(self.shape["metavar"] or self.name.upper())
        return f"--{self.name.replace('_', '-')}"


def overview() -> str:
    """The help for `cdp` itself."""
    width = max(map(len, OPERATIONS))
    rows = "".join(
        "  {:<{}}  {}\n".format(name, width, load_operation(name).description.partition("\n")[0])
        for name in OPERATIONS
    )
    return (
        f"Usage: cdp COMMAND [OPTIONS]\n\n  {_SUMMARY}\n\nCommands:\n{rows}\n"
        "Options:\n  -V, --version  Show the version.\n  -h, --help     Show this help.\n\n"
        "Try `cdp snapshot example.com`, or `cdp COMMAND --help` for a command's options."
    )


def parse(name: str, arguments: list[str]) -> Call | str:
    """The call that a command line asks for, or the help text if it asks for that."""
    if name not in OPERATIONS:
        raise _unknown_command(name)
    operation = load_operation(name)
    command = _build_command(name, operation)
    context = typer.Context(command, info_name=f"cdp {name}", **_CONTEXT)
    hint = f"Run `cdp {name} --help` to see what it takes."
    try:
        values, extra, _ = command.make_parser(context).parse_args(list(arguments))
    except typer.TyperException as error:
        raise InvalidInputError(error.format_message(), hint=hint) from None
    if values.get("help"):
        return command.get_help(context)
    if extra:
        # They are not repeated: an unquoted header leaves its token here.
        raise InvalidInputError(
            f"Too many arguments for `cdp {name}`.", hint=f"Quote any value with spaces. {hint}"
        )
    settings = _fill(Settings, values, hint)
    request = _fill(operation.request_type, values, hint)
    return Call(operation, request, settings, as_json=bool(values.get("json")))


def _unknown_command(name: str) -> InvalidInputError:
    from difflib import get_close_matches

    if name.startswith("-"):
        return InvalidInputError(
            f"Expected a command before {name.partition('=')[0]}.",
            hint="Options follow the command, as in `cdp tabs --cdp 9222`.",
        )
    guess = "".join(
        f"Did you mean `cdp {near}`? " for near in get_close_matches(name, OPERATIONS, 1)
    )
    return InvalidInputError(
        f"No such command: {redact_url(name)}", hint=f"{guess}`cdp --help` lists the commands."
    )


def _fields(request_type: type[Request]) -> list[_Field]:
    fields = []
    for field in msgspec.structs.fields(request_type):
        kind, meta = get_args(field.type)
        fields.append(
            _Field(field.name, kind, field.default, field.required, meta.description, meta.extra)
        )
    return fields


def _build_command(name: str, operation: Operation[Any]) -> TyperCommand:
    def declaration() -> None:
        """Typer reads a command's parameters from a function's signature."""

    groups = (operation.request_type, Settings, Presentation)
    parameters = [_parameter(field) for group in groups for field in _fields(group)]
    declaration.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    declaration.__annotations__ = {each.name: each.annotation for each in parameters}
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command(name, help=operation.description)(declaration)
    command = typer.main.get_command(app)
    assert isinstance(command, TyperCommand)
    return command


def _parameter(field: _Field) -> inspect.Parameter:
    repeats = get_origin(field.type) is tuple
    default = ... if field.required else None if repeats else field.default
    shared = {
        "help": field.description,
        "metavar": field.shape["metavar"],
        "envvar": field.shape["env"],
    }
    if field.shape["positional"]:
        declared = typer.Argument(default, **shared)
    else:
        declared = typer.Option(
            default, *filter(None, (field.label, field.shape["short"])), **shared
        )
    return inspect.Parameter(
        field.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=declared,
        annotation=list[str] if repeats else field.type,
    )


def _fill(request_type: type[RequestT], values: Mapping[str, Any], hint: str) -> RequestT:
    """Build a request from the command line, then the environment, then its defaults."""
    given = {}
    for field in _fields(request_type):
        value, source = values.get(field.name), field.label
        if value is None and field.shape["env"]:
            source = field.shape["env"]
            value = os.environ.get(source) or None
        if value is None:
            if field.required:
                raise InvalidInputError(f"{field.label} is missing.", hint=hint)
            continue
        try:
            given[field.name] = _convert(value, field.type)
        except ValueError:
            raise InvalidInputError(
                f"{source} cannot be {value!r}. {field.description}", hint=hint
            ) from None
    return request_type(**given)


def _convert(value: Any, kind: Any) -> Any:
    if kind in (float, float | None):
        return float(value)  # msgspec reads only JSON's numbers, and people type ".5".
    if kind in (str, str | None):
        return value  # A file name need not be valid Unicode.
    return msgspec.convert(value, kind, strict=False)
