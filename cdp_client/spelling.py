"""Commands and options in hints, messages and notes, spelled for whoever will read them.

    hint=f"Run {command('open', 'URL')} first, or add {option('url')}."

reads "Run `cdp open URL` first, or add --url." at a terminal, and "Run `navigate` first, or add
`url`." over MCP. A name is spelled as its sentence is written, so no finished text is searched,
and a page's words or a user's input can never be taken for a name.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal, cast


class Spelling:
    """How a front end names things. These are the command line's names, which Python shows too."""

    def __init__(self, front_end: Literal["python", "cli", "mcp"]) -> None:
        self.front_end = front_end

    def command(self, name: str, words: tuple[str, ...]) -> str:
        return f"`{' '.join(('cdp', name, *words))}`"

    def option(self, name: str) -> str:
        return f"--{name}"

    def argument(self, name: str) -> str:
        return name.upper()


PYTHON, CLI = Spelling("python"), Spelling("cli")
_current = ContextVar("spelling", default=PYTHON)


@contextmanager
def spelled_for(spelling: Spelling) -> Iterator[None]:
    """A front end runs its calls inside this."""
    token = _current.set(spelling)
    try:
        yield
    finally:
        _current.reset(token)


def command(name: str, *words: str, python: str | None = None) -> str:
    """An operation, with the words that follow it on a command line."""
    spelled = _current.get().command(name, words)
    return phrase(python or spelled, cli=spelled)


def option(name: str, *, python: str | None = None) -> str:
    """An option, by its name on a command line without the dashes."""
    spelled = _current.get().option(name)
    return phrase(python or spelled, cli=spelled)


def timeout_option() -> str:
    return phrase("`timeout`", cli=f"`{option('timeout')}`", mcp="`timeout`")


def argument(name: str) -> str:
    """A positional argument."""
    return _current.get().argument(name)


def phrase(text: str, *, cli: str | None = None, mcp: str | None = None) -> str:
    """Words that differ by front end. MCP falls back on `cli`, and that on `text`."""
    cli = text if cli is None else cli
    return {"python": text, "cli": cli, "mcp": cli if mcp is None else mcp}[
        _current.get().front_end
    ]


class _SpelledOnRead:
    def __init__(self, write: Callable[[], str]) -> None:
        self._write = write

    def __get__(self, instance: object, owner: type) -> str:
        return self._write()


def when_read(write: Callable[[], str]) -> str:
    """For a class attribute, which is defined before any front end runs."""
    return cast(str, _SpelledOnRead(write))
