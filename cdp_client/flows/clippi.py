"""A manifest's flows as a file that the Clippi guide library runs."""

from __future__ import annotations

import re
from itertools import takewhile
from typing import Any

import msgspec

from cdp_client.chains.clippi import as_css, clippi_strategies, is_by_path, is_narrowed
from cdp_client.chains.conditions import Condition, StateIs, Where, as_chain
from cdp_client.elements.chain import Chain
from cdp_client.flows.manifest import SELECTOR_NEEDED, Manifest, Step, Target, expand
from cdp_client.flows.plan import ManifestLike, ManifestSource, names_in
from cdp_client.spelling import command
from cdp_client.util.secret_names import is_secret_name
from cdp_client.util.text import printable, shorten
from cdp_client.util.urls import redact_url

Json = dict[str, Any]

_SCHEMA = "https://clippi.net/schema/manifest.v1.json"
# A guide is served to everyone, so other notes stay out of it.
_META = ("app_name", "version", "app_version", "generated_at", "generator")
_ANSWERS = {"accept": "confirm", "dismiss": "cancel"}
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
    meta = {key: value for key, value in source.meta.items() if key in _META}
    head = {"$schema": _SCHEMA, "meta": meta, "defaults": source.to_dict().get("defaults")}
    document = {key: value for key, value in head.items() if value} | {"targets": targets}
    return ClippiExport(document, writer.left_out, writer.warnings)


def _selector(where: Where) -> Json | None:
    chain = as_chain(where)
    strategies = clippi_strategies(chain)
    # Clippi looks in no frame and ignores this, but a replay of the guide would find more there.
    has_twin = any(one.top_frame for one in chain.strategies)
    for one in strategies:
        one.top_frame = has_twin or one.value.startswith(":root > ")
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
    if step.chain.strategies[0].value == SELECTOR_NEEDED:
        return "its element is known only by a secret"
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


def _condition(given: Condition, is_click: bool, is_clippis: bool) -> tuple[Json, list[str]]:
    """What Clippi can check of a condition, and the keys that nothing stands in for."""
    kept: Json = {"url_contains": given.url_contains, "url_matches": given.url_matches}
    # Clippi takes an element in a hidden parent for visible, and would then skip the step. Only
    # someone who wrote CSS for Clippi has allowed for that.
    is_kept = is_clippis and isinstance(given.visible, str)
    kept["visible"] = given.visible and is_kept and _in_condition(given.visible)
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


def _usual_condition(step: Step, action: str, chain: Chain, text: str | None) -> Json:
    """Clippi skips a step whose condition holds. With none, it asks whether the step was done."""
    where = _in_condition(chain)
    if action == "clear":
        return {"value": {"selector": where, "equals": ""}}
    if action == "type" and step.prefilled:
        # It may open with the focus too, and Clippi cannot tell that a text has changed.
        return {"click": True} | ({"value": {"selector": where, "equals": text}} if text else {})
    if action == "type":
        # Its text may be there another time. Typed keys are exempt, as they may move the focus on.
        if isinstance(where, str) and (step.action == "fill" or step.reads_input):
            where = f":is({where}):focus-within"
        return {"value": {"selector": where, "not_empty": True}}
    return {"click": True} | _as_wanted(step, chain)


def _as_wanted(step: Step, chain: Chain) -> Json:
    """What lets Clippi skip a box that is as it should be, which a click would undo."""
    where = _in_condition(chain)
    if step.action != "check" or not isinstance(where, str):
        return {}
    state = ":checked, [aria-checked=true]"
    if step.value is False:
        state = "[type=checkbox]:not(:checked), [aria-checked=false]"
    # The selector may be that of a label around the box.
    return {"exists": f":is({where}):is({state}, :has({state}))"}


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
        self._is_clippis = not (manifest.version or manifest.start_url or manifest.variables)
        self.left_out: list[str] = []
        self.warnings: list[str] = []

    def target(self, target: Target) -> Json | None:
        steps = target.steps
        places = [f"{target.id}, step {number}" for number in range(1, len(steps) + 1)]
        # Opening the first page is as good as a start URL.
        loads = len([*takewhile(lambda step: step.action == "goto" and not step.tab, steps[:-1])])
        steps, places = steps[loads:], places[loads:]
        obstacles = [
            printable(f"{place} ({shorten(redact_url(step.title), 80)}): {why}.")
            for place, step in zip(places, steps, strict=True)
            if (why := _obstacle(step))
        ]
        if obstacles:
            self.left_out += obstacles
            return None
        if loads or target.start_url not in (None, self._manifest.start_url):
            self._warn(
                target.id, "Clippi opens no page, so the guide works only from its first one"
            )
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
            # Clippi ignores this and `untried`, which keep a walk of the guide harmless.
            "explored": target.explored or None,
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
        if chain.clippi is None and any(map(is_narrowed, chain.strategies)):
            self._warn(place, "Clippi may take a match in another row or region; record it again")
        given = step.success_condition or Condition()
        condition, lost = _condition(given, action == "click", self._is_clippis)
        if lost:
            self._warn(place, f"Clippi cannot check its {' and '.join(lost)} condition")
        instruction, text = _instruction(step, action, chain), self._input(step)
        # The person sees nothing but the instruction.
        if text and instruction.startswith(_VERBS["select"]) and not instruction.endswith(text):
            instruction += f": {text}"
        if step.dialog:
            instruction += f", and {_ANSWERS[step.dialog]} when the browser asks"
            self._warn(place, "Clippi cannot check the answer to its dialog")
        made = {
            "selector": _selector(chain),
            "instruction": instruction,
            "action": action,
            "input": text,
            "success_condition": condition or _usual_condition(step, action, chain, text),
            "untried": step.untried,
        }
        return {key: value for key, value in made.items() if value}

    def _input(self, step: Step) -> str | None:
        """Clippi has no variables. A secret, or one with no default, is for the person to type."""
        known = {
            name: variable.default
            for name, variable in self._manifest.variables.items()
            if variable.default is not None and not (variable.secret or is_secret_name(name))
        }
        if step.texts and known.keys() >= {*names_in(*step.texts)}:
            return expand(step.texts[0], known)
        return None
