"""The protocol's JSON as typed records."""

from collections.abc import Iterator
from typing import Annotated, Literal

import msgspec

from protocol_gen.errors import GeneratorError

# Names become source code and file names, and a browser's schema is outside input.
Name = Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z][A-Za-z0-9_]*\Z")]
Primitive = Literal["any", "array", "binary", "boolean", "integer", "number", "object", "string"]


class Described(msgspec.Struct, kw_only=True):
    description: str = ""
    experimental: bool = False
    deprecated: bool = False


class Shape(Described, kw_only=True):
    """The type of a value: a primitive, an array of `items`, or a reference to a named type."""

    type: Primitive = "any"
    ref: str | None = msgspec.field(default=None, name="$ref")
    items: "Shape | None" = None
    enum: list[str] = []
    nullable_items: bool = False  # Not in the protocol's JSON: set by patches.


class Field(Shape, kw_only=True):
    name: Name
    optional: bool = False


class TypeDef(Shape, kw_only=True):
    name: Name = msgspec.field(name="id")
    properties: list[Field] = []


class Message(Described, kw_only=True):
    """A command or an event."""

    name: Name
    parameters: list[Field] = []
    returns: list[Field] = []


class Domain(Described, kw_only=True):
    name: Name = msgspec.field(name="domain")
    types: list[TypeDef] = []
    commands: list[Message] = []
    events: list[Message] = []


class _Document(msgspec.Struct):
    domains: Annotated[list[Domain], msgspec.Meta(min_length=1)]


def parse(document: bytes, source: str) -> list[Domain]:
    try:
        return msgspec.json.decode(document, type=_Document).domains
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise GeneratorError(
            f"{source} is not a DevTools protocol description: {error}. Check where it came from."
        ) from None


def received(domains: list[Domain]) -> Iterator[tuple[str, list[Field]]]:
    """Each type, result and event, which a browser may send, as ("Domain.name", its fields)."""
    for domain in domains:
        for definition in domain.types:
            yield f"{domain.name}.{definition.name}", definition.properties
        for command in domain.commands:
            yield f"{domain.name}.{command.name}", command.returns
        for event in domain.events:
            yield f"{domain.name}.{event.name}", event.parameters


def received_fields(domains: list[Domain]) -> dict[str, Field]:
    """The fields that a browser may send, by "Domain.owner.field"."""
    return {f"{owner}.{f.name}": f for owner, fields in received(domains) for f in fields}


def not_guaranteed(domains: list[Domain], host: list[Domain]) -> list[str]:
    """The fields that `domains` requires, but that `host` may leave out of what it sends."""
    host_owners = {owner for owner, _ in received(host)}
    always_sent = {path for path, field in received_fields(host).items() if not field.optional}
    return sorted(
        path
        for path, field in received_fields(domains).items()
        if not field.optional and path not in always_sent and path.rpartition(".")[0] in host_owners
    )
