"""All that one document's origin stores. Each function adds what it leaves out to `left`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import msgspec

from cdp_client.contexts.storage_state import Database, Item, as_json
from cdp_client.errors import InvalidInputError
from cdp_client.protocol import storage
from cdp_client.tab.world import World
from cdp_client.util.json_text import load_json
from cdp_client.util.text import printable, quote, shorten

Kind = Literal["local", "session"]


class _Outcome(msgspec.Struct):
    left: list[tuple[str | None, int, str]]
    text: str | None = None


@dataclass
class OriginStorage:
    # Of one document, so that nothing reaches a site that the tab goes on to.
    world: World
    origin: str
    left: list[str]

    async def items(self, kind: Kind) -> list[Item]:
        pairs = load_json(await self.world.call(str, "storageText", kind))
        if pairs is None:
            raise InvalidInputError("Its page may not use storage.")
        return [Item(*pair) for pair in pairs]

    async def add_items(self, kind: Kind, items: list[Item], *, clear: bool) -> None:
        text = as_json([(item.name, item.value) for item in items])
        refused = await self.world.call(list[int] | None, "storageLoad", kind, text, clear)
        if refused is None:
            raise InvalidInputError("Its page may not use storage.")
        self.left += [
            f"the item {quote(shorten(items[place].name))} of {printable(self.origin)}, "
            f"as its {kind} storage is full."
            for place in refused
        ]

    async def databases(self, seconds_left: Callable[[], float]) -> list[Database]:
        found = []
        for name in await self.world.call(list[str], "databaseNames"):
            outcome = await self.world.call(_Outcome, "databaseRead", name, seconds_left())
            self._note(name, outcome)
            if outcome.text is not None:
                found.append(msgspec.convert(load_json(outcome.text), Database))
        return found

    async def add_databases(self, databases: list[Database], *, clear: bool) -> None:
        if clear:
            # Unlike a script, this does not wait for pages to close their databases.
            command = storage.ClearDataForOrigin(origin=self.origin, storage_types="indexeddb")
            await self.world.session.start(command)
        for database in databases:
            outcome = await self.world.call(_Outcome, "databaseWrite", as_json(database))
            self._note(database.name, outcome)

    def _note(self, name: str, outcome: _Outcome) -> None:
        for (store, is_record, reason), count in Counter(outcome.left).items():
            what = f"the IndexedDB database {quote(shorten(name))} of {printable(self.origin)}"
            if store is not None:
                what = f"the store {quote(shorten(store))} in {what}"
            if is_record:
                what = f"{count} record{'' if count == 1 else 's'} of {what}"
            self.left.append(f"{what}: {printable(reason)}.")
