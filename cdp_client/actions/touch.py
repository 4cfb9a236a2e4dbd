"""Touch events. The browser takes them without touch emulation, so no setting is changed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from cdp_client.actions.keyboard import held_modifiers
from cdp_client.protocol import Empty, runtime
from cdp_client.protocol import input as input_
from cdp_client.tab.tab import Tab
from cdp_client.util.geometry import Point
from cdp_client.wire.call import PendingCall


class Fingers:
    """The fingers of one gesture. Any that is still down at the end of the block is cancelled."""

    def __init__(self, tab: Tab) -> None:
        # The browser hangs on a touch that is sent to a frame's own session.
        self._tab, self._session = tab, tab.session
        self._points: list[Point] = []

    def __enter__(self) -> Fingers:
        return self

    def __exit__(self, *_: object) -> None:
        if not self._points or self._session.ended:
            return
        self._points = []
        session, cancel = self._session, self._event("touchCancel", [])
        if self._tab.dialog is None:
            session.post(cancel)
            return
        # The browser drops input while a dialog is open. This is answered once it has closed.
        closed = session.start_despite_block(runtime.Evaluate(expression="0"), Empty)
        closed.on_done = lambda: session.post(cancel)

    def press(self, point: Point) -> PendingCall[Any]:
        """Put one more finger down."""
        call = self._send("touchStart", [*self._points, point])
        if len(self._points) > 1:
            # The browser counts each further finger twice, and sends all touches to this page, even
            # after a navigation, until as many have lifted. Lifting one that is not down reaches
            # no page, and puts the count right.
            spare = input_.TouchPoint(x=point[0], y=point[1], id=len(self._points))
            self._session.post(input_.DispatchTouchEvent(type="touchEnd", touch_points=[spare]))
        return call

    def move(self, points: Sequence[Point]) -> PendingCall[Any]:
        return self._send("touchMove", points)

    def lift(self) -> PendingCall[Any]:
        return self._send("touchEnd", [])

    def _send(
        self, kind: input_.DispatchTouchEventType, points: Sequence[Point]
    ) -> PendingCall[Any]:
        self._session.raise_if_unusable()
        call = self._session.start(self._event(kind, points))
        self._points = list(points)
        return call

    def _event(
        self, kind: input_.DispatchTouchEventType, points: Sequence[Point]
    ) -> input_.DispatchTouchEvent:
        touches = [input_.TouchPoint(x=x, y=y, id=nth) for nth, (x, y) in enumerate(points)]
        return input_.DispatchTouchEvent(
            type=kind, touch_points=touches, modifiers=held_modifiers(self._tab)
        )
