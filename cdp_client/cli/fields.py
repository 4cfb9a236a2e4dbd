"""A request's fields as a command line sees them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

import msgspec

from cdp_client.errors import InvalidInputError
from cdp_client.ops.definition import Operation
from cdp_client.ops.request import Request, about
from cdp_client.ops.settings import Settings


class CliOptions(Request, frozen=True, kw_only=True):
    """The options that only a command line has."""

    once: Annotated[bool, about("Use no keeper, and leave nothing attached.")] = False
    json: Annotated[bool, about("Print results and errors as JSON.")] = False
    help: Annotated[bool, about("Show this help.", short="-h")] = False


class ManyPages(Request, frozen=True, kw_only=True):
    """The options that `snapshot` has only on a command line."""

    from_: Annotated[
        str | None,
        about("A list of URLs, or - for standard input: a JSON line for each.", metavar="FILE"),
    ] = None
    jobs: Annotated[
        int | None, about("With --from: pages at once, by default 4.", short="-j", metavar="N")
    ] = None
    output: Annotated[
        str | None,
        about("With --from: write here, resuming an earlier run.", short="-o", metavar="FILE"),
    ] = None
    wait_until: Annotated[
        Literal["commit", "domcontentloaded", "load", "networkidle"] | None,
        about("With --from: how far each page must load, by default load."),
    ] = None
    retry_failed: Annotated[
        bool, about("With --output: load again the URLs whose lines hold an error.")
    ] = False

    def __post_init__(self) -> None:
        if self.from_ is None and (self.jobs, self.output, self.wait_until) != (None, None, None):
            raise InvalidInputError(
                "--jobs, --output and --wait-until are for a list of URLs, and none was given.",
                hint="Add --from FILE, or leave them out.",
            )
        if self.retry_failed and self.output in (None, "-"):
            raise InvalidInputError(
                "--retry-failed replaces lines in the file of an earlier run, and none was given.",
                hint="Name it with --output FILE.",
            )


class Field(NamedTuple):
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
        return f"--{'no-' if self.default is True else ''}{self.name.rstrip('_').replace('_', '-')}"

    @property
    def spellings(self) -> list[str]:
        return [name for name in (self.label, self.shape["short"]) if name]

    @property
    def repeats(self) -> bool:
        return get_origin(self.type) is tuple

    @property
    def choices(self) -> tuple[str, ...]:
        kinds = (self.type, *get_args(self.type))
        return next((get_args(kind) for kind in kinds if get_origin(kind) is Literal), ())


def fields_of(request_type: type[Request]) -> list[Field]:
    fields = []
    for field in msgspec.structs.fields(request_type):
        kind, meta = get_args(field.type)
        fields.append(
            Field(field.name, kind, field.default, field.required, meta.description, meta.extra)
        )
    return fields


def all_fields(operation: Operation[Any]) -> list[Field]:
    own = [ManyPages] if operation.request_type.__name__ == "SnapshotRequest" else []
    groups: list[type[Request]] = [operation.request_type, *own, Settings, CliOptions]
    return [field for group in groups for field in fields_of(group)]
