"""Fill a whole form in one call."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import msgspec

from cdp_client.config.fields import about
from cdp_client.elements.parse import parse_selector
from cdp_client.errors import CdpError, InvalidInputError
from cdp_client.ops.actions.common import ActionRequest, locate
from cdp_client.ops.call_context import CallContext, current_page
from cdp_client.ops.definition import Result, operation
from cdp_client.util.json_text import dump_json
from cdp_client.util.text import clip, printable, shorten

if TYPE_CHECKING:
    from cdp_client import ActionResult, Locator, Snapshot
    from cdp_client.actions.run import ActionOptions
    from cdp_client.elements.by_ref import Found
    from cdp_client.elements.field_state import Field
    from cdp_client.model.diff import SnapshotDiff
    from cdp_client.tab.frames import Handle

_FIELDS_BYTES = 1100
_DIFF_BYTES = 800
_FORM = 'Give each field as a target and a value, or as {"target": "e5", "value": "Ada"}.'


class FormField(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    target: str
    value: str | bool | int | float | list[str] | None = None
    text: str | None = None  # The value, as `fill` calls it.
    secret: str | None = None  # The name of a variable.

    @property
    def given(self) -> str | bool | int | float | list[str]:
        return self.value if self.value is not None else self.text or ""


class FormRequest(ActionRequest, frozen=True, kw_only=True):
    fields: Annotated[
        tuple[FormField | str, ...],
        about(
            "Each field's target and value: text, an option, a number, true or false. Or JSON, "
            'as in [{"target": "e5", "value": ["a", "b"]}, {"target": "e6", "secret": "NAME"}].',
            positional=True,
            free_text=True,
            metavar="TARGET VALUE",
        ),
    ]

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.form:
            raise InvalidInputError("The form has no fields.", hint=_FORM)
        for number, field in enumerate(self.form, 1):
            parse_selector(field.target)
            if [field.value, field.text, field.secret].count(None) != 2:
                raise InvalidInputError(
                    f"Field {number} needs a value or a secret, and only one.", hint=_FORM
                )

    @property
    def form(self) -> list[FormField]:
        words = [field for field in self.fields if isinstance(field, str)]
        if not words:
            return [field for field in self.fields if isinstance(field, FormField)]
        if len(self.fields) == 1 and words[0].lstrip().startswith("["):
            try:
                return msgspec.json.decode(words[0], type=list[FormField])
            except msgspec.DecodeError as error:
                raise InvalidInputError(f"The form is not valid: {error}.", hint=_FORM) from None
        if len(words) % 2 or len(words) < len(self.fields):
            raise InvalidInputError("A field lacks its target or its value.", hint=_FORM)
        return [FormField(*pair) for pair in zip(words[::2], words[1::2], strict=True)]

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(field.secret for field in self.form if field.secret is not None)


class Filled(Result):
    fields: list[ActionResult]
    diff: SnapshotDiff | None

    def __str__(self) -> str:
        lines = [f"Filled {len(self.fields)} field{'s' * (len(self.fields) > 1)}:"]
        reports = [str(field) for field in self.fields]
        # A report of more than one line has news: a dialog, a navigation, a changed value.
        shown, room = set(), _FIELDS_BYTES
        for index in sorted(range(len(reports)), key=lambda at: "\n" not in reports[at]):
            reports[index] = clip(reports[index], 400)
            if (room := room - len(reports[index].encode()) - 1) >= 0:
                shown.add(index)
        lines += [reports[index] for index in sorted(shown)]
        if len(shown) < len(reports):
            lines.append(f"… and {len(reports) - len(shown)} more, each read back")
        return "\n".join([*lines, str(self.diff)] if self.diff else lines)

    def to_json(self) -> str:
        fields = [field.to_dict() for field in self.fields]
        diff = None if self.diff is None else self.diff.to_dict()
        return dump_json({"fields": fields, "diff": diff})


@operation(FormRequest)
async def fill_form(ctx: CallContext, request: FormRequest) -> Filled:
    """Give many controls of any kind their values, in order.

    Every field that is on the page is checked before the first is touched. One that is not may
    be revealed by an earlier one. If a field fails, the error says which were done.
    """
    from cdp_client.actions.set_value import require_unchanged
    from cdp_client.locator import read_element
    from cdp_client.tab.deadline import start_deadline

    form, timeout = request.form, ctx.timeout
    if not all(ctx.variables.get(name) for name in request.variables):
        # The name is not repeated, as it may be the secret itself.
        raise InvalidInputError(
            "A field's secret names a variable that is not set, or is empty. Nothing was filled.",
            hint="Export it, and give its name without a $.",
        )
    for name in request.variables:
        ctx.state.secrets.add(ctx.variables[name])
    page = await current_page(ctx, request.tab)
    done: list[ActionResult] = []
    async with ctx.state.turn_to_act(timeout):
        elements = [locate(ctx, page, field.target) for field in form]
        before: Snapshot | None = None
        diff: SnapshotDiff | None = None
        readings: dict[int, tuple[Found, Handle, Field]] = {}
        at = 0
        try:
            for at, element in enumerate(elements):
                await _check(element, form[at], timeout)
            at = 0
            if request.observe:
                before = await page.snapshot(timeout=timeout)
            for at, element in enumerate(elements):
                how = request.action_options(ctx)
                # Only the last waits for the page to settle.
                how["observe"] = request.observe and at == len(form) - 1
                done.append(await _give(ctx, element, form[at], how))
                diff, done[-1].diff = done[-1].diff, None
                if at < len(form) - 1 and not any(field.navigation for field in done):
                    with suppress(CdpError):  # It may have left the page.
                        if await element.count(timeout=timeout):
                            readings[at] = await read_element(element, _reading, timeout)
            # One field may reset another, as a country does its region.
            for at, (found, control, then) in readings.items():
                if form[at].target not in [field.target for field in form[at + 1 :]]:
                    with start_deadline("Reading the form back", timeout, timeout, span="read"):
                        await require_unchanged(found, control, then, done[at].notes)
        except CdpError as error:
            error.message = _account(form, at, len(done), error.message)
            raise
        # After a navigation, the last field's diff has the start of the new page.
        if before is not None and not any(field.navigation for field in done):
            with suppress(CdpError):  # A dialog that is being held has been reported.
                diff = (await page.snapshot(timeout=timeout)).diff(before).bounded(_DIFF_BYTES)
    return Filled(done, diff)


async def _check(element: Locator, field: FormField, timeout: float) -> None:
    from cdp_client.actions.set_value import check_value
    from cdp_client.locator import read_element

    if await element.count(timeout=timeout):
        secret = field.secret is not None
        await read_element(element, lambda found: check_value(found, field.given, secret), timeout)


async def _reading(found: Found) -> tuple[Found, Handle, Field]:
    from cdp_client.elements.field_state import read_field

    return found, *await read_field(found.handle)


async def _give(
    ctx: CallContext, element: Locator, field: FormField, how: ActionOptions
) -> ActionResult:
    if field.secret is not None:
        return await element.fill(ctx.variables[field.secret], secret=True, **how)
    return await element.set_state(field.given, **how)


def _account(form: list[FormField], failed: int, done: int, reason: str) -> str:
    names = [shorten(printable(field.target), 40) for field in form]
    kept = [name for at, name in enumerate(names[:done]) if at != failed]
    filled = f"Done: {shorten(', '.join(kept), 400)}." if done else "Nothing was filled."
    if done and names[done + 1 :]:
        filled += f" Not tried: {shorten(', '.join(names[done + 1 :]), 300)}."
    return f"Field {failed + 1} of {len(form)} ({names[failed]}) failed. {filled}\n{reason}"
