"""From a manifest's bytes to a checked `Manifest`, or to the place and cause of its fault."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any, get_args

import msgspec

from cdp_client.chains.conditions import Condition, StateName, as_chain
from cdp_client.elements.chain import Chain, StrategyType
from cdp_client.errors import InvalidInputError, ManifestError
from cdp_client.flows.manifest import (
    VARIABLE_NAME,
    VERSION,
    Action,
    Manifest,
    Step,
    expand,
    split_template,
)
from cdp_client.tab.keys import parse_chord, parse_modifiers
from cdp_client.util.text import decode_text, printable, quote, shorten

MOST_BYTES = 5_000_000
MOST_DEPTH = 32

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[][{}]', re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")
_CHOICES = {"action": Action, "type": StrategyType, "state": StateName}
_VALUES: dict[str, tuple[tuple[type, ...], str]] = {
    "fill": ((str,), "the text, in quotes"),
    "type": ((str,), "the text, in quotes"),
    "select": ((str, list), "a label or a list of labels"),
    "check": ((bool, type(None)), "true or false"),
    "press": ((str,), 'a key, such as "Enter"'),
    "upload": ((str, list), "a path or a list of paths"),
    "goto": ((str,), "a URL"),
}


def fault(path: str, cause: str, hint: str | None = None) -> ManifestError:
    return ManifestError(printable(f"{path}: {cause}"), hint=hint)


@contextmanager
def at(path: str) -> Iterator[None]:
    """Give any complaint about input this place in the manifest."""
    try:
        yield
    except ManifestError:
        raise
    except InvalidInputError as error:
        raise fault(path, error.message, error.hint) from None


class _Repeated(dict[str, Any]):
    """An object that gives `key` twice."""

    key: str


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            repeated = _Repeated()
            repeated.key = key
            return repeated
        members[key] = value
    return members


def parse_document(data: bytes) -> Any:
    """The JSON in a file, however it was saved."""
    if len(data) > MOST_BYTES:
        raise ManifestError(
            f"it is larger than the limit of {MOST_BYTES // 1_000_000} MB.",
            hint="Split its targets among several files.",
        )
    try:
        text = decode_text(data).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise fault(f"line {line}", "not UTF-8 or UTF-16 text.", "Save it as UTF-8.") from None
    if not text.strip():
        raise ManifestError("it is empty.")
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > MOST_DEPTH:
            line = text.count("\n", 0, token.start()) + 1
            raise fault(f"line {line}", f"nested deeper than the limit of {MOST_DEPTH} levels.")
    try:
        return json.loads(text, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        raise fault(
            f"line {error.lineno}, column {error.colno}",
            f"not JSON: {error.msg.removesuffix(' at')}.",
            "JSON needs double quotes, and allows no comments or trailing commas.",
        ) from None
    except ValueError:
        raise ManifestError("a number in it has too many digits.") from None


def _check_json(value: object, path: str, depth: int) -> None:
    if isinstance(value, _Repeated):
        raise fault(path, f"the key {quote(shorten(value.key))} is given twice.")
    if isinstance(value, float) and not math.isfinite(value):
        raise fault(path, "JSON has no such number.")
    if isinstance(value, str) and _SURROGATE.search(value):
        raise fault(path, "the text holds half of a character (a lone surrogate).")
    if isinstance(value, Mapping | list) and depth > MOST_DEPTH:
        raise fault(path, f"nested deeper than the limit of {MOST_DEPTH} levels.")
    if isinstance(value, Mapping):
        for key, member in value.items():
            _check_json(key, path, depth)
            _check_json(member, f"{path}.{shorten(str(key), 40)}", depth + 1)
    elif isinstance(value, list):
        for place, member in enumerate(value):
            _check_json(member, f"{path}[{place}]", depth + 1)


def without_empty_strategies(document: Any) -> Any:
    """Clippi's agent makes a strategy even of `aria-label=""`, which tells nothing."""

    def clean(value: Any, key: object = None) -> Any:
        if isinstance(value, Mapping):
            return {name: clean(member, name) for name, member in value.items()}
        if not isinstance(value, list):
            return value
        if key == "strategies":
            return [x for x in value if not isinstance(x, Mapping) or x.get("value") != ""] or value
        return [clean(member) for member in value]

    meta = document.get("meta") if isinstance(document, Mapping) else None
    is_clippis = isinstance(meta, Mapping) and str(meta.get("generator")).startswith("clippi")
    return clean(document) if is_clippis else document


def check_document(document: Any) -> Manifest:
    _check_json(document, "$", 1)
    document = without_empty_strategies(document)
    version = document.get("version") if isinstance(document, Mapping) else None
    if isinstance(version, int) and version > VERSION:
        raise fault(
            "$.version",
            f"format {version} is newer than this client, which reads up to {VERSION}.",
            "Upgrade ax-cdp-client.",
        )
    try:
        manifest = msgspec.convert(document, Manifest)
    except msgspec.ValidationError as error:
        cause, found, rest = str(error).rpartition(" - at `")
        cause, path = (cause, rest.rstrip("`")) if found else (rest, "$")
        choices = get_args(_CHOICES.get(path.rpartition(".")[2]))
        hint = f"Use one of {', '.join(choices)}." if choices else None
        raise fault(path, f"{shorten(cause, 200)}.", hint) from None
    for name in manifest.variables:
        if not VARIABLE_NAME.fullmatch(name):
            raise fault(
                "$.variables",
                f"{quote(shorten(name))} cannot be a variable's name.",
                "Use ASCII letters, digits and underscores, with no digit first.",
            )
    seen: dict[str, int] = {}
    for place, target in enumerate(manifest.targets):
        path = f"$.targets[{place}]"
        if (first := seen.setdefault(target.id, place)) != place:
            raise fault(f"{path}.id", f"{quote(shorten(target.id))} is also targets[{first}]'s id.")
        if target.selector is None and not target.path:
            raise fault(path, "a target needs a `selector` or a `path`.")
        if target.selector is not None:
            _check_chain(as_chain(target.selector), f"{path}.selector")
        for index, step in enumerate(target.path):
            _check_step(step, document["targets"][place]["path"][index], f"{path}.path[{index}]")
    return manifest


def require_value(step: Step, path: str) -> None:
    """A guide may leave it to the person what to type or choose, but a run cannot."""
    if step.reads_input:
        raise fault(
            path,
            f"the {step.action} step does not say what to {step.action}.",
            'Give it a "value", which may be a variable such as "{{name}}".',
        )


def _check_chain(chain: Chain, path: str) -> None:
    for place, strategy in enumerate(chain.strategies):
        with at(f"{path}.strategies[{place}]"):
            strategy.steps()


def _check_spelling(raw: Mapping[str, Any], known: tuple[str, ...], path: str) -> None:
    """An unknown key is kept, but a misspelt one would change what is done without a word."""
    absent = [key for key in known if key not in raw]
    for key in raw:
        if key not in known and (near := get_close_matches(key.lower()[:40], absent, 1, 0.85)):
            raise fault(f"{path}.{key}", "no such key.", f"Did you mean {near[0]}?")


def _check_step(step: Step, raw: Mapping[str, Any], path: str) -> None:
    keys = tuple(key for key in Step.__struct_fields__ if key != "input" or step.reads_input)
    _check_spelling(raw, keys, path)
    if step.chain is not None:
        _check_chain(step.chain, f"{path}.selector")
    elif step.action not in ("press", "goto"):
        raise fault(path, f"a {step.action} step needs a `selector`.")
    if step.action == "goto" and step.chain is not None:
        raise fault(f"{path}.selector", "a goto step takes no selector.")
    kinds, wanted = _VALUES.get(step.action, ((type(None),), ""))
    if step.reads_input:
        if not isinstance(step.input, str | None):
            raise fault(f"{path}.input", f"a {step.action} step needs text here, in quotes.")
    elif not isinstance(step.value, kinds):
        if wanted:
            raise fault(f"{path}.value", f"a {step.action} step needs {wanted}.")
        raise fault(
            f"{path}.value",
            f"a {step.action} step takes no value.",
            'To type, add "action": "fill".',
        )
    if step.action == "press" and len(split_template(step.texts[0])) == 1:
        with at(f"{path}.value"):
            parse_chord(expand(step.texts[0], {}))
    with at(f"{path}.modifiers"):
        parse_modifiers(step.modifiers)
    if step.action == "drag":
        if step.to_chain is None:
            raise fault(path, "a drag step needs `to`, the selector of what it is dropped on.")
        _check_chain(step.to_chain, f"{path}.to")
    elif step.to is not None or step.to_position is not None:
        raise fault(path, "only a drag takes `to` and `to_position`.", 'Add "action": "drag".')
    has_position = step.position and step.action != "drag"
    has_click_options = step.modifiers or has_position or step.button != "left"
    if has_click_options and step.action not in ("click", "dblclick"):
        raise fault(
            path, "only a click takes `button` and `modifiers`; a drag takes `position` too."
        )
    if step.prompt_text is not None and step.dialog != "accept":
        raise fault(f"{path}.prompt_text", 'it is only typed with "dialog": "accept".')
    if (condition := step.success_condition) is not None:
        path, given, known = f"{path}.success_condition", raw["success_condition"], _CONDITIONS
        _check_spelling(given, known, path)
        if given and not given.keys() & known:
            raise fault(path, "it names no known condition.", f"Use any of {', '.join(known)}.")
        for key, chain in condition.chains():
            _check_chain(chain, f"{path}.{key}")


_CONDITIONS = Condition.__struct_fields__


def json_schema() -> dict[str, Any]:
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **msgspec.json.schema(Manifest)}
