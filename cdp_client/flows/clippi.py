"""A manifest's flows as a file that the Clippi guide library runs."""

from __future__ import annotations

import re
from typing import Any

import msgspec

from cdp_client.chains.clippi import as_css, clippi_strategies, is_by_path
from cdp_client.chains.conditions import Condition, StateIs, Where, as_chain
from cdp_client.elements.chain import Chain
from cdp_client.flows.manifest import Manifest, Step, Target, expand
from cdp_client.flows.plan import ManifestLike, ManifestSource, names_in
from cdp_client.spelling import command
from cdp_client.util.text import printable, shorten
from cdp_client.util.urls import redact_url

Json = dict[str, Any]

_SCHEMA = "https://clippi.net/schema/manifest.v1.json"
_ACTIONS = {"click": "click", "check": "click", "fill": "type", "type": "type", "select": "select"}
_VERBS = {"click": "Click", "type": "Fill in", "clear": "Clear", "select": "Choose an option in"}
# The states that only an ARIA attribute gives, as a rule.
_ARIA_STATES = {
    "expanded": ("aria-expanded", True),
    "collapsed": ("aria-expanded", False),
    "selected": ("aria-selected", True),
    "pressed": ("aria-pressed", True),
}


class ClippiExport(msgspec.Struct):
    """What `export_clippi` made.

    Attributes:
        manifest: The JSON data to save as Clippi's `guide.manifest.json`.
        left_out: A line for each step that Clippi cannot express. Its whole target is left out.
        warnings: A line for each thing that the guide does less well than the flow.
    """

    manifest: dict[str, Any]
    left_out: list[str]
    warnings: list[str]


def export_clippi(manifest: ManifestLike, target_id: str | None = None) -> ClippiExport:
    """Turn flows into guides for the Clippi library. It needs no browser.

    Args:
        manifest: A manifest's path, its data or a `Manifest`.
        target_id: One target's id; by default, all.

    Raises:
        ManifestError: The manifest cannot be read or is wrong.
    """
    source = ManifestSource.of(manifest).manifest
    writer = _Writer(source)
    targets = [made for target in source.select(target_id) if (made := writer.target(target))]
    head = {"$schema": _SCHEMA, "meta": source.meta, "defaults": source.to_dict().get("defaults")}
    document = {key: value for key, value in head.items() if value} | {"targets": targets}
    return ClippiExport(document, writer.left_out, writer.warnings)


def _selector(where: Where) -> Json | None:
    strategies = clippi_strategies(as_chain(where))
    return Chain(strategies).to_dict() if strategies else None


def _in_condition(where: Where) -> Json | str | None:
    """CSS if possible, as Clippi's end-to-end check reads nothing else here."""
    strategies = clippi_strategies(as_chain(where))
    return (as_css(strategies[0]) or _selector(where)) if strategies else None


def _obstacle(step: Step) -> str | None:
    """Why Clippi cannot express a step."""
    if step.action not in _ACTIONS or step.chain is None:
        return f"Clippi has no {step.action} action"
    if step.tab:
        return "Clippi stays in one tab"
    if step.button != "left" or step.modifiers or step.position:
        return "Clippi's click takes no button, modifiers or position"
    if len(step.texts) > 1:
        return "Clippi selects only one option"
    if clippi_strategies(step.chain):
        return None
    if step.chain.clippi == []:
        return "its element is in a frame or a shadow root, or is known only by a secret"
    return (
        "Clippi knows none of its strategies, or would take another match; "
        f"{command('describe', 'TARGET')} prints a chain that will do"
    )


def _state_as_attribute(state: StateIs) -> Json | None:
    # A <summary> is expanded without the attribute.
    is_summary = any(one.tag == "summary" for one in as_chain(state.selector).strategies)
    selector = _in_condition(state.selector)
    if state.state not in _ARIA_STATES or is_summary or not selector:
        return None
    name, is_on = _ARIA_STATES[state.state]
    value = state.value if state.value == "mixed" else str(state.value == is_on).lower()
    return {"selector": selector, "name": name, "value": value}


def _condition(given: Condition, is_click: bool) -> tuple[Json, list[str]]:
    """What Clippi can check of a condition, and the keys that nothing stands in for."""
    kept: Json = {"url_contains": given.url_contains, "url_matches": given.url_matches}
    # Clippi takes an element in a hidden parent for visible, and would then skip the step. Only
    # someone who wrote CSS is likely to have allowed for that.
    kept["visible"] = given.visible if isinstance(given.visible, str) else None
    kept["exists"] = given.exists and _in_condition(given.exists)
    click = given.click
    kept["click"] = click if click is None or isinstance(click, bool) else _in_condition(click)
    for key, part in (("attribute", given.attribute), ("value", given.value)):
        if part is not None and (selector := _in_condition(part.selector)):
            kept[key] = msgspec.to_builtins(part) | {"selector": selector}
    if "value" in kept and kept["value"].get("not_empty") is False:
        kept["value"]["equals"] = ""
    kept = {key: value for key, value in kept.items() if value}
    lost = [key for key, value in given.to_dict().items() if value and key not in kept]
    if not is_click:
        return kept, lost
    if given.aria_state and (attribute := _state_as_attribute(given.aria_state)):
        # In Clippi a click is enough by itself, should the state come without the attribute.
        kept = {"click": True, "attribute": attribute} | kept
    # After a click, Clippi waits for the next step's element, which does as well as these.
    return kept, [key for key in lost if key not in ("visible", "aria_state")]


def _usual_condition(action: str, chain: Chain) -> Json:
    """Without one, Clippi waits ten seconds and then asks whether the step was done."""
    if action in ("type", "clear"):
        holds = {"not_empty": True} if action == "type" else {"equals": ""}
        return {"value": {"selector": _in_condition(chain), **holds}}
    return {"click": True}


def _instruction(step: Step, action: str, chain: Chain) -> str:
    if step.instruction.strip():
        return step.instruction
    verb = _VERBS[action]
    if step.action == "check":
        verb = "Uncheck" if step.value is False else "Check"
    names = (one.value if one.type in ("aria", "text") else one.name for one in chain.strategies)
    name = next(filter(None, names), None)
    return f"{verb} '{name}'" if name else f"{verb} the highlighted element"


class _Writer:
    def __init__(self, manifest: Manifest) -> None:
        self._manifest = manifest
        self.left_out: list[str] = []
        self.warnings: list[str] = []

    def target(self, target: Target) -> Json | None:
        steps = target.steps
        places = [f"{target.id}, step {number}" for number in range(1, len(steps) + 1)]
        obstacles = [
            printable(f"{place} ({shorten(redact_url(step.title), 80)}): {why}.")
            for place, step in zip(places, steps, strict=True)
            if (why := _obstacle(step))
        ]
        if obstacles:
            self.left_out += obstacles
            return None
        if target.start_url not in (None, self._manifest.start_url):
            self._warn(target.id, "Clippi has no start URL, so the guide works only from that page")
        path = [self._step(step, place) for place, step in zip(places, steps, strict=True)]
        path[-1]["final"] = True
        label = target.label.strip() or target.id
        made = {
            "id": target.id,
            "selector": (target.selector and _selector(target.selector)) or path[-1]["selector"],
            "label": label,
            "description": target.description.strip() or label,
            "keywords": target.keywords or list(dict.fromkeys(re.findall(r"\w+", label.lower()))),
            "category": target.category.strip() or "general",
            "path": path if target.path else None,
            "conditions": target.conditions,
            "on_blocked": target.on_blocked,
        }
        return {key: value for key, value in made.items() if value is not None}

    def _warn(self, place: str, text: str) -> None:
        self.warnings.append(printable(f"{place}: {text}."))

    def _step(self, step: Step, place: str) -> Json:
        chain = step.chain
        assert chain is not None
        action = "clear" if (step.action, step.value) == ("fill", "") else _ACTIONS[step.action]
        if is_by_path(clippi_strategies(chain)[0]):
            self._warn(place, "Clippi finds its element by position; give it a test id")
        condition, lost = _condition(step.success_condition or Condition(), action == "click")
        if lost:
            self._warn(place, f"Clippi cannot check its {' and '.join(lost)} condition")
        made = {
            "selector": _selector(chain),
            "instruction": _instruction(step, action, chain),
            "action": action,
            "input": self._input(step),
            "success_condition": condition or _usual_condition(action, chain),
        }
        return {key: value for key, value in made.items() if value}

    def _input(self, step: Step) -> str | None:
        """Clippi has no variables. A secret, or one with no default, is for the person to type."""
        declared = self._manifest.variables.items()
        known = {n: v.default for n, v in declared if v.default is not None and not v.secret}
        if step.texts and known.keys() >= {*names_in(*step.texts)}:
            return expand(step.texts[0], known)
        return None
