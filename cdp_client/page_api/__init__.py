"""Methods of `Page`, one module a topic. Each is a function that takes the page first."""

from importlib import import_module
from typing import Any


class Deferred:
    """Stands in for one of these modules, so that attaching imports only what is then used."""

    def __init__(self, module: str) -> None:
        self._module = f"{__name__}.{module}"

    def __getattr__(self, function: str) -> "_Method":
        if function.startswith("_"):
            raise AttributeError(function)
        return _Method(self._module, function)


class _Method:
    """Replaces itself in its class with the function, when that is first asked for."""

    def __init__(self, module: str, function: str) -> None:
        self._module, self._function = module, function

    def __set_name__(self, owner: type, name: str) -> None:
        self._owner = owner

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        function = getattr(import_module(self._module), self._function)
        setattr(self._owner, self._function, function)
        return function.__get__(instance, owner)
