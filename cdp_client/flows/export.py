"""A manifest's flows as a Python script. Its text only ever appears in literals and comments."""

from __future__ import annotations

import os

import msgspec

from cdp_client.chains.describe import python_locator
from cdp_client.flows.files import naming
from cdp_client.flows.manifest import Step, Target, split_template
from cdp_client.flows.parse import at, require_value
from cdp_client.flows.plan import (
    ManifestLike,
    ManifestSource,
    goto_address,
    names_in,
    refuse_untried,
    start_address,
)
from cdp_client.flows.replay import STEP_SECONDS
from cdp_client.util.text import printable, shorten

_HEAD = '''"""Exported by `cdp export`. Run it as: python SCRIPT [START_URL]

It attaches to the browser at CDP_URL if that is set, and otherwise launches a headless one.
A variable NAME is read from the environment, as FLOW_NAME.
"""

import asyncio
import os
import sys
{imports}
'''

_MAIN = """

async def main():
    endpoint = os.environ.get("CDP_URL")
    async with connect(endpoint) if endpoint else launch() as browser:
        page = await browser.page()
        page.set_default_timeout({timeout!r})
{calls}


if __name__ == "__main__":
    try:
        asyncio.run(main())
    except CdpError as error:
        print({error}, file=sys.stderr)
        sys.exit(error.exit_status)
"""

_VARIABLES = """
SECRETS = Secrets()


def variable(name, default=None, secret=False):
    value = os.environ.get(f"FLOW_{name}", default)
    if value is None:
        print(f"Set FLOW_{name} in the environment.", file=sys.stderr)
        sys.exit(2)
    if secret:
        SECRETS.add(value)
    return value

"""

# Users keep exported scripts, so these names must stay where they are.
_IMPORTS = {
    "goto_address(": "from cdp_client.flows.plan import goto_address",
    "start_address(": "from cdp_client.flows.plan import start_address",
    "check_outcome(": "from cdp_client.flows.running import check_outcome",
    "FlowTabs(": "from cdp_client.flows.tabs import FlowTabs",
    "Secrets(": "from cdp_client.model.masking import Secrets",
}


def export_script(
    manifest: ManifestLike, target_id: str | None = None, *, url: str | None = None
) -> str:
    """A script that does what replaying does. It holds no secret variable's default."""
    source = ManifestSource.of(manifest)
    with naming(source.path):
        targets = source.manifest.select(target_id)
        refuse_untried(targets, target_id)
        return _Writer(source, url).script(targets)


def _comment(text: str) -> str:
    return f"# {shorten(printable(text), 200)}"


def _indented(lines: list[str]) -> list[str]:
    return [f"    {line}" if line else "" for line in lines]


class _Writer:
    def __init__(self, source: ManifestSource, url: str | None) -> None:
        self._source = source
        self._manifest = source.manifest
        self._url = url
        self._names: dict[str, None] = {}

    def script(self, targets: list[Target]) -> str:
        flows = ["\n".join(self._flow(n, target)) for n, target in enumerate(targets, 1)]
        calls = [f"        await flow_{n}(page)" for n in range(1, len(targets) + 1)]
        body = self._variables() + "\nSTART_URL = sys.argv[1] if len(sys.argv) > 1 else None\n"
        body += "".join(f"\n\n{flow}\n" for flow in flows)
        body += _MAIN.format(
            timeout=self._manifest.timeout or STEP_SECONDS,
            calls="\n".join(calls),
            error="SECRETS.mask(str(error))" if self._names else "error",
        )
        imports = ["", "from cdp_client import CdpError, connect, launch"]
        imports += [line for use, line in _IMPORTS.items() if use in body]
        return _HEAD.format(imports="\n".join(imports)) + body

    def _is_secret(self, name: str) -> bool:
        return name in self._manifest.variables and self._manifest.variables[name].secret

    def _variables(self) -> str:
        lines = []
        for name in self._names:
            declared, extra = self._manifest.variables.get(name), ""
            if self._is_secret(name):
                extra = ", secret=True"
            elif declared is not None and declared.default is not None:
                extra = f", {declared.default!r}"
            lines.append(f"    {name!r}: variable({name!r}{extra}),\n")
        return f"{_VARIABLES}\nVALUES = {{\n{''.join(lines)}}}" if lines else ""

    def _text(self, template: str) -> str:
        self._names |= dict.fromkeys(names_in(template))
        parts = [
            f"VALUES[{part!r}]" if place % 2 else repr(part)
            for place, part in enumerate(split_template(template))
            if part
        ]
        return " + ".join(parts) or "''"

    def _start(self, target: Target) -> str:
        text, folder = target.start_url or self._manifest.start_url, str(self._source.folder)
        if self._url is not None or text is None:
            return "START_URL" + (f" or {self._url!r}" if self._url else "")
        if names_in(text):
            return f"START_URL or start_address({self._text(text)}, {folder!r})"
        with at(f"{self._source.place_of(target) if target.start_url else '$'}.start_url"):
            return f"START_URL or {start_address(split_template(text)[0], folder)!r}"

    def _flow(self, number: int, target: Target) -> list[str]:
        steps, lines, tab = target.steps, [], 0
        for index, step in enumerate(steps):
            lines += ["", _comment(step.instruction or step.action)]
            if step.tab != tab:
                lines.append(f"page = await tabs.page({(tab := step.tab)})")
            place = f"{self._source.place_of(target)}.path[{index}]"
            require_value(step, place)
            with at(f"{place}.value"):
                lines += self._step(target, step)
        if any(step.tab for step in steps):
            lines = ["", "with FlowTabs(page) as tabs:", *_indented(lines[1:])]
        start = [f"if start := {self._start(target)}:", "    await page.goto(start, timeout=30)"]
        start += ["base = start or page.url"] * any(step.action == "goto" for step in steps)
        heading = _comment(f"{target.id}: {target.label}" if target.label else target.id)
        return [heading, f"async def flow_{number}(page):", *_indented([*start, *lines])]

    def _step(self, target: Target, step: Step) -> list[str]:
        action = self._action(target, step)
        condition = step.success_condition.to_dict() if step.success_condition else {}
        if isinstance(condition.get("click"), bool):
            del condition["click"]
        if "click" in condition:
            return [f"async with page.expecting({condition!r}):", f"    {action}"]
        return [action, f"await page.wait_for({condition!r})"] if condition else [action]

    def _action(self, target: Target, step: Step) -> str:
        texts = [self._text(text) for text in step.texts]
        given = {name: getattr(step, name) for name in ("dialog", "button", "modifiers")}
        position = "source_position" if step.action == "drag" else "position"
        given[position] = msgspec.to_builtins(step.position)
        given["target_position"] = msgspec.to_builtins(step.to_position)
        options = [f"{k}={v!r}" for k, v in given.items() if v not in (None, "left", [])]
        if (typed := step.prompt_text) is not None:
            is_variable = self._manifest.prompt_variable(step)
            options.append(f"prompt_text={self._text(typed) if is_variable else repr(typed)}")
        method, arguments = str(step.action), texts
        match step.action:
            case "goto":
                if not names_in(*step.texts):
                    goto_address(split_template(step.texts[0])[0], "http://localhost/")
                answer = f", dialog={step.dialog!r}" if step.dialog else ""
                url = self._text(self._manifest.goto_text(target, step))
                return f"await page.goto(goto_address({url}, base), timeout=30{answer})"
            case "fill" | "type" if any(map(self._is_secret, names_in(*step.texts))):
                arguments = [*texts, "secret=True"]
            case "select":
                method, arguments = "select_option", [f"[{', '.join(texts)}]"]
            case "check":
                method = "uncheck" if step.value is False else "check"
            case "drag" if step.to_chain is not None:
                method, arguments = "drag_to", [python_locator(step.to_chain)]
            case "upload":
                folder = os.fspath(self._source.folder)
                paths = (f"os.path.join({folder!r}, os.path.expanduser({text}))" for text in texts)
                method, arguments = "set_input_files", [f"[{', '.join(paths)}]"]
        subject = "page.keyboard" if step.chain is None else python_locator(step.chain)
        call = f"await {subject}.{method}({', '.join([*arguments, *options])})"
        return f"check_outcome(page, {call}{f', {step.dialog!r}' if step.dialog else ''})"
