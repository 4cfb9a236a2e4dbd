"""Whether a control can be used, and giving it the focus."""

from __future__ import annotations

from cdp_client.actions import pixel_input
from cdp_client.actions.run import ActionRun
from cdp_client.elements.by_ref import Found
from cdp_client.elements.field_state import Field, read_back, read_field
from cdp_client.elements.hit_test import NotActionable
from cdp_client.protocol import dom
from cdp_client.snapshots.capture import owner_of
from cdp_client.tab.frames import Handle
from cdp_client.util.text import printable


async def require_usable(
    run: ActionRun, control: Handle, field: Field, *, writable: bool = True
) -> None:
    """What the pointer checks, for controls that are worked without it."""
    force = run.arguments.force
    if not (field.visible or force):
        raise NotActionable("is not visible")
    if field.disabled:
        raise NotActionable("is disabled")
    if writable and field.is_trap and not force:
        raise NotActionable("is a field that no person can see, so it may be a trap for robots")
    if not (field.is_clear or force):
        await _require_uncovered(control)
    if writable and field.readonly:
        hint = "If a calendar or a list sets its value, click it and choose there."
        raise NotActionable("is read-only", hint=hint if field.kind == "text" else None)


async def require_writable(run: ActionRun, control: Handle, field: Field) -> None:
    """Some fields are read-only until they get the focus, to keep autofill out."""
    if field.readonly and not field.has_focus and not field.is_trap:
        await require_usable(run, control, field, writable=False)
        await take_focus(run, control)
        field = await read_back(control)
    await require_usable(run, control, field)


async def _require_uncovered(control: Handle) -> None:
    control.document.session.post(dom.ScrollIntoViewIfNeeded(backend_node_id=control.node_id))
    frame = control.document.frame
    for element in [control, *[await owner_of(f) for f in [frame, *frame.ancestors()][:-1]]]:
        if layer := await element.world.call(str | None, "layerOver", element.arg):
            raise NotActionable(f"is covered by {printable(layer)}")


async def take_focus(run: ActionRun, control: Handle, caret: str | None = None) -> None:
    expect_dialogs(run)
    require_focus(await control.world.call(str | None, "takeFocus", control.arg, caret))


def expect_dialogs(run: ActionRun) -> None:
    """A focus handler may open a dialog, and that is ours to answer."""
    was_committed = run.committed
    run.commit()
    if not was_committed:
        run.retract()


def require_focus(holder: str | None) -> None:
    if holder is not None:
        raise NotActionable(f"does not keep the focus, which is on {printable(holder)}")


async def focus_found(run: ActionRun, found: Found) -> None:
    if found.handle.pixels is not None:
        await pixel_input.focus(run, found)
        return
    control, field = await read_field(found.handle)
    await require_usable(run, control, field, writable=False)
    await take_focus(run, control)


async def blur_found(run: ActionRun, found: Found) -> None:
    run.commit()
    await found.handle.world.call(None, "dropFocus", found.handle.arg)


async def select_all_in(run: ActionRun, element: Handle, force: bool) -> None:
    if not force and await element.world.call(list[bool], "areVisible", [element.arg]) != [True]:
        raise NotActionable("is not visible")
    run.commit()
    await element.world.call(None, "selectText", element.arg)
