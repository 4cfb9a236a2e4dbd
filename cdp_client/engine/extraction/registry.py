"""The extractors by name: ours, a program's own, and those of installed packages."""

from __future__ import annotations

import re
from collections.abc import Awaitable, Callable
from difflib import get_close_matches
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from cdp_client.errors import ExtractorError, InvalidInputError
from cdp_client.model.text import printable, quote, shorten

if TYPE_CHECKING:
    from cdp_client.engine.extraction.source import Source

ENTRY_POINT_GROUP = "cdp_client.extractors"

# It returns a Fact, a bare value or None, and may be async.
Extractor = Callable[["Source"], Awaitable[object] | object]


class Stock(NamedTuple):
    module: str
    # The first is used unless a hint names another.
    strategies: tuple[str, ...]


STOCK = {
    "title": Stock("product", ("dom", "ax", "visual")),
    "price": Stock("product", ("dom", "ax", "visual")),
    "cta": Stock("product", ("ax", "dom", "visual")),
    "selected": Stock("states", ("ax", "dom")),
    "slide": Stock("states", ("dom", "ax")),
    "form": Stock("states", ("ax", "dom")),
    "errors": Stock("states", ("dom", "ax")),
    "tables": Stock("states", ("dom", "ax")),
}
_ALIASES = {
    "selected_options": "selected",
    "selected_option": "selected",
    "options": "selected",
    "carousel": "slide",
    "carousel_slide": "slide",
    "selected_slide": "slide",
    "form_values": "form",
    "error": "errors",
    "table": "tables",
}
_registered: dict[str, Extractor] = {}


def register_extractor(name: str, extractor: Extractor | None) -> None:
    """Add a field for this process, or replace one. None takes it away again."""
    if not isinstance(name, str) or not name or not (extractor is None or callable(extractor)):
        raise InvalidInputError(
            "An extractor needs a name and a function.",
            hint='Call register_extractor("rating", read_rating).',
        )
    if extractor is None:
        _registered.pop(name, None)
    else:
        _registered[name] = extractor


def find_extractor(field: str) -> tuple[str, Extractor, Stock | None]:
    """Its own name, the function, and what is known of it if it is ours."""
    if field in _registered:
        return field, _registered[field], None
    plain = re.sub(r"(?<=[a-z])(?=[A-Z])|[- ]", "_", field).lower()
    name = _ALIASES.get(plain, plain)
    if stock := STOCK.get(name):
        return name, getattr(import_module(f"{__package__}.{stock.module}"), name), stock
    return field, _installed(field), None


def _installed(field: str) -> Extractor:
    """Only the package that is asked for is imported, so a broken one harms no other field."""
    from importlib.metadata import entry_points

    offered = entry_points(group=ENTRY_POINT_GROUP)
    if field not in offered.names:
        known = [*STOCK, *sorted(offered.names | _registered.keys())]
        guess = "".join(f" Did you mean {one}?" for one in get_close_matches(field, known, 1))
        raise InvalidInputError(
            f"There is no extractor for {quote(shorten(field))}.{guess}",
            hint=f"The fields are: {', '.join(dict.fromkeys(known))}.",
        )
    places = sorted({point.value for point in offered.select(name=field)})
    if len(places) > 1:
        raise ExtractorError(f"Several packages offer {quote(field)}: {', '.join(places)}.")
    try:
        extractor: Extractor = offered[field].load()
    except Exception as error:
        raise ExtractorError(
            f"The extractor {quote(field)} could not be loaded from {places[0]}: "
            f"{type(error).__name__}: {printable(str(error))}"
        ) from error
    return extractor
