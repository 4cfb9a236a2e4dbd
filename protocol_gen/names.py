"""Python names for the protocol's names."""

import keyword
import re

from protocol_gen.schema import Domain

# In order: a plural acronym (URLs), an acronym (DOM, P2P), a word.
_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|(?:[A-Z](?![a-z])\d*)+|[A-Z]?[a-z]+\d*|\d+")

# What every generated module imports.
_IMPORTED = {"Any", "Command", "Empty", "Event", "LazyDomain", "Literal", "Object", "TypeAlias"}


def snake_case(name: str) -> str:
    """The name of a field or module: `backendDOMNodeId` gives `backend_dom_node_id`."""
    snake = "_".join(_WORD.findall(name)).lower()
    return f"{snake}_" if keyword.iskeyword(snake) else snake


def capitalised(name: str) -> str:
    return name[0].upper() + name[1:]


class Namespace:
    """The class and alias names of one domain's module.

    Names are given out to types, commands, results, events and inline enums, in that order.
    One that finds its name taken has its kind appended.
    """

    def __init__(self, domain: Domain) -> None:
        self._taken = _IMPORTED | set(keyword.kwlist)
        self.types = {t.name: self.claim(t.name, "Type") for t in domain.types}
        self.commands = {c.name: self.claim(c.name, "Command") for c in domain.commands}
        self.results = {
            c.name: self.claim(f"{self.commands[c.name]}Result", "Result")
            for c in domain.commands
            if c.returns
        }
        self.events = {e.name: self.claim(e.name, "Event") for e in domain.events}

    def claim(self, wanted: str, kind: str) -> str:
        name = capitalised(wanted)
        while name in self._taken:
            name += kind
        self._taken.add(name)
        return name
