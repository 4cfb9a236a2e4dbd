"""A manifest: targets, and the steps that lead to each, in the Clippi guide library's format."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
from msgspec.structs import replace

from cdp_client.chains.conditions import Condition, Where, as_chain
from cdp_client.elements.chain import Chain, Text
from cdp_client.errors import InvalidInputError
from cdp_client.spelling import command
from cdp_client.util.geometry import Position
from cdp_client.util.text import quote, shorten

__all__ = ["Condition", "Manifest", "Step", "Target", "Variable", "escape_braces"]

VERSION = 1
# A recording has this test id for an element that only a secret tells from others.
SELECTOR_NEEDED = "selector-needed"
Action = Literal[
    "click",
    "dblclick",
    "hover",
    "fill",
    "type",
    "clear",
    "select",
    "check",
    "press",
    "upload",
    "goto",
    "drag",
]

VARIABLE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
# A run of backslashes before `{{` is halved; an odd one left over makes the braces literal.
_BRACES = re.compile(rf"(?<!\\)(\\*)\{{\{{(?: *({VARIABLE_NAME.pattern}) *\}}\}})?")


def escape_braces(text: str) -> str:
    """The value that stands for this very text, with no variable in it."""
    return re.sub(r"(?<!\\)(\\*)\{\{", lambda found: found[1] * 2 + "\\{{", text)


def split_template(text: str) -> list[str]:
    """Literal text at the even places, and the names of variables at the odd ones."""
    parts, done = [""], 0
    for found in _BRACES.finditer(text):
        slashes = len(found[1])
        parts[-1] += text[done : found.start()] + "\\" * (slashes // 2)
        if found[2] is None or slashes % 2:
            parts[-1] += found[0][slashes:]
        else:
            parts += [found[2], ""]
        done = found.end()
    parts[-1] += text[done:]
    return parts


def expand(text: str, values: Mapping[str, str]) -> str:
    parts = split_template(text)
    return "".join(values[part] if place % 2 else part for place, part in enumerate(parts))


class Variable(msgspec.Struct, omit_defaults=True):
    """A value that is given at replay. A secret one is masked wherever it would be shown."""

    default: str | None = None
    secret: bool = False


class Step(msgspec.Struct, omit_defaults=True):
    """One action, and what shows that it worked."""

    selector: Where | None = None
    instruction: str = ""
    action: Action = "click"
    value: str | bool | list[str] | None = None
    # Clippi's word for `value`. Where it is not read it may be anything, as any unknown key may.
    input: Any = None
    # The field had text when this was recorded, which only an export to Clippi uses.
    prefilled: bool = False
    success_condition: Condition | None = None
    final: bool = False
    # Exploring would not press it, so only a replay of this one flow, by its id, does.
    untried: bool = False
    tab: Annotated[int, msgspec.Meta(ge=0)] = 0
    dialog: Literal["accept", "dismiss"] | None = None
    prompt_text: str | None = None
    button: Literal["left", "right", "middle"] = "left"
    modifiers: list[str] = []
    position: Position | None = None
    to: Where | None = None
    to_position: Position | None = None

    @property
    def reads_input(self) -> bool:
        return self.action in ("type", "select") and self.value is None

    def in_own_terms(self) -> Step:
        """Clippi's `clear`, and its `type`, replace a field's text. Its `input` is literal."""
        # Its recorder leaves out an empty `input`.
        is_emptied = self.reads_input and not self.input and self.instruction.startswith('Type "" ')
        if self.action == "clear" or is_emptied:
            return replace(self, action="fill", value="")
        if not self.reads_input or self.input is None:
            return self
        action: Action = "fill" if self.action == "type" else "select"
        return replace(self, action=action, value=escape_braces(self.input), input=None)

    @property
    def chain(self) -> Chain | None:
        return None if self.selector is None else as_chain(self.selector)

    @property
    def to_chain(self) -> Chain | None:
        return None if self.to is None else as_chain(self.to)

    @property
    def texts(self) -> list[str]:
        """The value, as a list."""
        if isinstance(self.value, list):
            return self.value
        return [self.value] if isinstance(self.value, str) else []

    @property
    def title(self) -> str:
        return self.instruction or f"{self.action} {self.chain or ' '.join(self.texts)}"


class Target(msgspec.Struct, omit_defaults=True):
    """An element that matters and, in `path`, the flow that leads to it."""

    id: Text
    label: str = ""
    description: str = ""
    keywords: list[str] = []
    category: str = ""
    start_url: Text | None = None
    selector: Where | None = None
    path: list[Step] = []
    # Exploring found it, so validating it lets out only the requests that exploring did.
    explored: bool = False
    # Clippi's rules of access, which only an export to Clippi uses.
    conditions: Any = None
    on_blocked: Any = None

    @property
    def is_explored(self) -> bool:
        return self.explored or any(step.untried for step in self.path)

    @property
    def steps(self) -> list[Step]:
        """The path up to its final step; with no path, a click on the target."""
        end = next((count for count, step in enumerate(self.path, 1) if step.final), None)
        return [step.in_own_terms() for step in self.path[:end]] or [
            Step(self.selector, self.label)
        ]


class Defaults(msgspec.Struct, omit_defaults=True):
    """`timeout_ms` is allowed for each action, and again for its success condition."""

    timeout_ms: Annotated[float, msgspec.Meta(gt=0, le=86_400_000)] | None = None


class Manifest(msgspec.Struct, omit_defaults=True, kw_only=True):
    """Flows that can be replayed and validated. Unknown keys are allowed, and kept.

    Attributes:
        version: The version of the file format.
        meta: Notes of your own.
        defaults: Settings for every step, such as the timeout.
        start_url: Where a replay begins.
        variables: The values that a replay can be given, by name.
        targets: The flows, each with its id and its steps.
    """

    version: Annotated[int, msgspec.Meta(ge=1, le=VERSION)] | None = None
    meta: dict[str, Any] = {}
    defaults: Defaults | None = None
    start_url: Text | None = None
    variables: dict[str, Variable] = {}
    targets: list[Target]

    @property
    def timeout(self) -> float | None:
        """The manifest's default timeout in seconds, if it sets one."""
        milliseconds = self.defaults.timeout_ms if self.defaults else None
        return None if milliseconds is None else milliseconds / 1000

    @property
    def generator(self) -> str:
        """The tool that wrote it, if `meta` names one."""
        return str(self.meta.get("generator", ""))

    @property
    def is_generated_by_clippi(self) -> bool:
        """Whether Clippi's agent or its recorder wrote it."""
        return self.generator.startswith("clippi")

    def prompt_variable(self, step: Step) -> str | None:
        """The declared variable that is all of a step's `prompt_text`. Other text is literal."""
        return next(
            (name for name in self.variables if step.prompt_text == f"{{{{{name}}}}}"), None
        )

    def goto_text(self, target: Target, step: Step) -> str:
        """A `goto` step's URL. On the start URL's site it is relative, so that it moves with it."""
        site = re.match(r"https?://[^/?#]+(?![^/?#])", target.start_url or self.start_url or "")
        path = step.texts[0].removeprefix(site[0]) if site else step.texts[0]
        return (path or "/") if re.match(r"/(?!/)|$", path) else step.texts[0]

    def select(self, target_id: str | None) -> list[Target]:
        """The target with this id, or all of them."""
        if not self.targets:
            raise InvalidInputError(
                "The manifest has no targets.",
                hint=f"Add one, or record one with {command('record')}.",
            )
        chosen = [target for target in self.targets if target_id in (None, target.id)]
        if not chosen:
            ids = ", ".join(quote(shorten(target.id)) for target in self.targets[:30])
            raise InvalidInputError(
                f"The manifest has no target {quote(shorten(str(target_id)))}.",
                hint=f"Its targets are {ids}{', …' * (len(self.targets) > 30)}.",
            )
        return chosen

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON."""
        return msgspec.to_builtins(self)  # type: ignore[no-any-return]
