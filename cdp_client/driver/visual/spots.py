"""Questions put to something that is drawn, answered for it and not for its whole canvas."""

from __future__ import annotations

from typing import Any, cast

from cdp_client.driver.world import World
from cdp_client.errors import NotActionableError
from cdp_client.model.geometry import Box, Quad, bounds
from cdp_client.model.visual.visual_refs import Spot, part_of

_INSTEAD = (
    "Click, hover, drag or scroll it, or type into it, and check the outcome with a visual scan. "
    "If an element stands behind it, promote it (`cdp ref promote`)."
)
# The scripts whose answer would be the canvas's, with what pixels lack.
_UNANSWERABLE = {
    "field": "no value or state that could be set and read back",
    "attribute": "no attributes",
    "evidence": "no durable selector",
}


def quad_of(box: Box) -> list[float]:
    return [*box.at(0, 0), *box.at(1, 0), *box.at(1, 1), *box.at(0, 1)]


def spot_quad(spot: Spot, element: Quad) -> list[float]:
    return quad_of(part_of(spot.mark.box, bounds(element)))


def world_of(world: World, spot: Spot) -> World:
    return cast(World, _SpotWorld(world, spot))


class _SpotWorld:
    """Stands in for the `World` of a handle with a spot, so that every verb and read obeys it."""

    def __init__(self, world: World, spot: Spot) -> None:
        self._world = world
        self._spot = spot

    def __getattr__(self, name: str) -> Any:
        return getattr(self._world, name)

    async def call(self, shape: Any, name: str, *args: object) -> Any:
        if name in _UNANSWERABLE:
            raise NotActionableError(
                f"{self._spot} is only pixels, which have {_UNANSWERABLE[name]}.", hint=_INSTEAD
            )
        if name in ("innerText", "textContent"):
            return self._spot.mark.text
        answer = await self._world.call(shape, name, *args)
        return spot_quad(self._spot, answer) if name == "boundingQuad" and answer else answer
