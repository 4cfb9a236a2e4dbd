"""Read a command line as a request.

The words are split here rather than by typer, which takes text such as `-5` for an option and
would add its import to the time of every command. msgspec checks the values.
"""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

import msgspec

from cdp_client.cli.aliases import OPTIONS, nearest, unknown_command
from cdp_client.cli.fields import CliOptions, Field, ManyPages, all_fields, fields_of
from cdp_client.errors import InvalidInputError
from cdp_client.ops import OPERATIONS, load_operation
from cdp_client.ops.definition import Operation
from cdp_client.ops.request import Request
from cdp_client.ops.settings import Settings

RequestT = TypeVar("RequestT", bound=Request)

_LONG_OPTION = re.compile(r"--[a-z][a-z-]*")
_SHORT_OPTION = re.compile(r"-[A-Za-z]+")


class Command(NamedTuple):
    """A command line, understood."""

    name: str
    operation: Operation[Any]
    request: Request
    settings: Settings
    cli_options: CliOptions
    many: ManyPages


def parse(
    name: str, arguments: list[str], shared: Mapping[str, Any] | None = None
) -> Command | None:
    """What a command line asks for, or None if that is help. Its options win over `shared`."""
    if name not in OPERATIONS:
        raise unknown_command(name)
    operation = load_operation(name)
    hint = f"Run `cdp {name} --help` to see what it takes."
    values, extra = split_options(arguments, all_fields(operation), hint)
    if values.get("help"):
        return None
    if extra:
        # They are not repeated: an unquoted header leaves its token here.
        raise InvalidInputError(
            f"Too many arguments for `cdp {name}`.", hint=f"Quote any value with spaces. {hint}"
        )
    values = {**(shared or {}), **values}
    settings = fill(Settings, values, hint)
    request = fill(operation.request_type, values, hint)
    many = fill(ManyPages, values if name == "snapshot" else {}, hint)
    return Command(name, operation, request, settings, fill(CliOptions, values, hint), many)


def split_options(
    arguments: list[str], fields: list[Field], hint: str
) -> tuple[dict[str, Any], bool]:
    """Each field's words, and whether any were left over."""
    slots = [field for field in fields if field.shape["positional"]]
    options = {name: field for field in fields if field not in slots for name in field.spellings}
    listed, options = options, _other_spellings(fields) | options
    values: dict[str, Any] = {}
    loose: list[str] = []
    options_ended = False
    words = iter(arguments)
    for word in words:
        name, equals, attached = word.partition("=")
        if word[:2] in options and word[2:].isdigit():  # As in -j4.
            name, equals, attached = word[:2], "=", word[2:]
        slot = _slot_for(len(loose), slots, values)
        awaits_text = bool(slot and slot.shape["free_text"]) and arguments != ["-h"]
        is_option = _LONG_OPTION.fullmatch(name) or (
            not awaits_text and _SHORT_OPTION.fullmatch(name)
        )
        if word == "--" and not options_ended:
            options_ended = True
        elif is_option and not options_ended:
            if name not in options:
                as_text = "If it is the text, put it last, after `--`. " if awaits_text else ""
                near = nearest(name, listed) if name.startswith("--") else None
                guess = f"Did you mean {near}? " if near else ""
                raise InvalidInputError(f"No such option: {name}", hint=guess + as_text + hint)
            field = options[name]
            if field.type is bool and equals:
                raise InvalidInputError(f"{name} takes no value.", hint=hint)
            value = (
                not field.default
                if field.type is bool
                else attached
                if equals
                else next(words, None)
            )
            if value is None:
                raise InvalidInputError(f"{name} needs a value.", hint=hint)
            _store(values, field, value)
        else:
            loose.append(word)
    places = [_slot_for(place, slots, values) for place in range(len(loose))]
    for slot, word in zip(places, loose, strict=True):
        if slot is not None:
            _store(values, slot, word)
    return values, None in places


def _slot_for(place: int, slots: list[Field], named: Mapping[str, Any]) -> Field | None:
    """The field of the positional word at this place, among those not given by name."""
    free = [slot for slot in slots if slot.repeats or slot.name not in named]
    return next((slot for at, slot in enumerate(free) if at == place or slot.repeats), None)


def _store(values: dict[str, Any], field: Field, value: object) -> None:
    values[field.name] = (*values.get(field.name, ()), value) if field.repeats else value


def _other_spellings(fields: list[Field]) -> dict[str, Field]:
    """Any argument can be given under its name in the API, even one that is a positional here."""
    by_name = {field.name: field for field in fields if field.type is not bool or not field.default}
    named = {f"--{name.rstrip('_').replace('_', '-')}": field for name, field in by_name.items()}
    return named | {option: by_name[name] for option, name in OPTIONS.items() if name in by_name}


def fill(request_type: type[RequestT], values: Mapping[str, Any], hint: str) -> RequestT:
    """Build a request from the command line, then the environment, then its defaults."""
    given = {}
    for field in fields_of(request_type):
        value, source = values.get(field.name), field.label
        if value is None and field.shape["env"]:
            source = field.shape["env"]
            value = os.environ.get(source) or None
        choices = field.choices and f"Give one of {', '.join(field.choices)}."
        if value is None:
            if field.required:
                raise InvalidInputError(f"{field.label} is missing.", hint=choices or hint)
            continue
        try:
            given[field.name] = _convert(value, field)
        except ValueError:
            raise InvalidInputError(
                f"{source} cannot be {value!r}. {choices or field.description}", hint=hint
            ) from None
    return request_type(**given)


def _convert(value: Any, field: Field) -> Any:
    if field.type in (float, float | None):
        return float(value)  # msgspec reads only JSON's numbers, and people type ".5".
    if field.type in (str, str | None, tuple[str, ...]):
        return value  # A file name need not be valid Unicode.
    return msgspec.convert(value, field.type, strict=False)
