"""What the generated bindings stand on. The only file here that is not generated."""

import sys
from typing import Any, ClassVar, Generic, TypeVar

import msgspec

R = TypeVar("R")


# Decoded JSON holds no cycles, and a large reply decodes faster when the collector skips it.
class Object(msgspec.Struct, omit_defaults=True, repr_omit_defaults=True, gc=False):
    """A protocol type with named fields, or the result of a command."""


class Empty(Object):
    """The result of a command that returns nothing."""


class Command(msgspec.Struct, Generic[R], omit_defaults=True, repr_omit_defaults=True):
    """A request that is answered with an `R`. It encodes to its `params` object."""

    # Dunder names, because some commands have fields called `method` and `result`.
    __method__: ClassVar[str]
    __result__: ClassVar[type[Any]]


class Event(msgspec.Struct, omit_defaults=True, repr_omit_defaults=True):
    """A notification from the browser. It decodes from its `params` object."""

    __method__: ClassVar[str]


class LazyDomain:
    """Stands for a sibling domain in annotations, and imports it when a type is looked up."""

    def __init__(self, importer: str, module: str) -> None:
        self._package = importer.rpartition(".")[0]
        self._module = module

    def __getattr__(self, name: str) -> Any:
        # Tools such as doctest and mock probe module globals for private names.
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(getattr(sys.modules[self._package], self._module), name)
