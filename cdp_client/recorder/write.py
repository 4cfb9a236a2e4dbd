"""From what was done, to a manifest's steps: with conditions, and without secrets."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote, quote_plus, unquote, urlsplit

import msgspec

from cdp_client.chains.describe import Description, noun_phrase
from cdp_client.elements.chain import Chain, Strategy
from cdp_client.flows.manifest import SELECTOR_NEEDED, escape_braces
from cdp_client.recorder.steps import RecordedAction, without_repeats
from cdp_client.util.masking import MASK
from cdp_client.util.text import printable, shorten
from cdp_client.util.urls import redact_url

Json = dict[str, Any]

# A shorter secret would be found in ordinary words, and their absence would give it away.
_SHORTEST_SOUGHT = 4
_GENERATED_SEGMENT = re.compile(r"\d|[;=@]|[^\W_]{20}|[a-z][A-Z]+[a-z]{0,2}[A-Z]")
_ANY_SEGMENT = "[^/?#]+"


def _route(url: str) -> tuple[str, str]:
    """The path, and the fragment if an application routes by it."""
    parts = urlsplit(url)
    path = "/" + parts.path.rpartition("/")[2] if parts.scheme == "file" else parts.path
    fragment = re.split("[?&]", parts.fragment)[0]
    return path, "" if "=" in fragment else fragment


def url_condition(before: str, after: str, secrets: list[str]) -> Json | None:
    """What is true of the new URL on any host and for any id, and not of the old one."""
    if not re.match(r"[\w-]+://", after) or _route(before) == _route(after):
        return None
    path, fragment = _route(after)

    def pattern(text: str) -> str:
        return "/".join(
            _ANY_SEGMENT
            if _GENERATED_SEGMENT.search(part) or any(s in unquote(part) for s in secrets)
            else re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", part)
            for part in text.split("/")
        )

    if any("/" in secret and secret in unquote(after) for secret in secrets):
        return None
    is_same_page = _route(before)[0] == path
    plain = f"#{fragment}" if fragment and is_same_page else path
    if _ANY_SEGMENT not in pattern(plain) and plain not in before:
        return {"url_contains": plain}
    start = "^[^?#]*" if after.startswith("file:") else "^[^/]*//[^/]*"
    end = rf"(\?[^#]*)?#{pattern(fragment)}([?&]|$)" if fragment else "([?#]|$)"
    return {"url_matches": start + pattern(path) + end}


def _texts(strategy: Strategy) -> Iterator[str]:
    yield from (strategy.value, strategy.name or "", *strategy.record)
    if strategy.within is not None:
        yield from _texts(strategy.within)


class FlowWriter:
    """Writes one recording. A secret is looked for in all that comes after it was typed."""

    def __init__(self, start_url: str, declared: Mapping[str, Any]) -> None:
        self.variables: dict[str, Json] = {}
        self.warnings: list[str] = []
        self._declared = declared
        self._origin = urlsplit(start_url)[:2]
        self._secrets: dict[str, str] = {}
        self.start_url = self._url(start_url)

    def steps(self, recorded_actions: list[RecordedAction]) -> list[Json]:
        done = without_repeats(
            [recorded for recorded in recorded_actions if not recorded.is_pending]
        )
        steps = [self._step(recorded, number) for number, recorded in enumerate(done, 1)]
        if steps:
            steps[-1]["final"] = True
        return steps

    def _step(self, recorded: RecordedAction, number: int) -> Json:
        chain = self._chain(recorded, number)
        name = "" if self._tells(recorded.name) else recorded.name
        value = self._value(recorded, name)
        if chain is not None and recorded.action != "press":
            verb = (
                "uncheck" if recorded.action == "check" and not recorded.value else recorded.action
            )
            instruction = Description(chain, recorded.role, name).instruction(verb)
        else:
            verb = "Go to" if recorded.action == "goto" else "Press"
            instruction = printable(f"{verb} {shorten(str(value), 200)}")
        to = self._chain(recorded.to, number) if recorded.to else None
        if recorded.to is not None and to is not None:
            to_name = "" if self._tells(recorded.to.name) else recorded.to.name
            instruction += f" to {noun_phrase(Description(to, recorded.to.role, to_name))}"
        prompt_text = recorded.prompt_text
        if prompt_text and (recorded.prompt_is_secret or self._tells(prompt_text)):
            prompt_text = self._secret(prompt_text, "answer")
        step = {
            "action": recorded.action,
            "selector": chain and chain.to_dict(),
            "value": value,
            "prefilled": (recorded.action == "fill" and recorded.prefilled) or None,
            "instruction": instruction,
            "tab": recorded.tab or None,
            "button": None if recorded.button == "left" else recorded.button,
            "modifiers": recorded.modifiers or None,
            "position": msgspec.to_builtins(recorded.position),
            "to": to and to.to_dict(),
            "to_position": msgspec.to_builtins(recorded.to and recorded.to.position),
            "dialog": recorded.dialog,
            "prompt_text": prompt_text,
            "success_condition": self._condition(recorded, chain),
        }
        return {key: item for key, item in step.items() if item is not None}

    def _chain(self, recorded: RecordedAction, number: int) -> Chain | None:
        if not recorded.strategies:
            return None
        kept = self._without_secrets(recorded.strategies)
        if not kept:
            self.warnings.append(
                f"Step {number} needs a selector: its element is known only by a secret."
            )
            return Chain([Strategy("testId", SELECTOR_NEEDED)])
        if recorded.by_position:
            self.warnings.append(
                f"Step {number} finds its element by position; give it a test id or a label."
            )
        return Chain(kept, recorded.clippi and self._without_secrets(recorded.clippi))

    def _without_secrets(self, strategies: list[Strategy]) -> list[Strategy]:
        return [one for one in strategies if not any(map(self._tells, _texts(one)))]

    def _condition(self, recorded: RecordedAction, chain: Chain | None) -> Json | None:
        if recorded.url_after is not None:
            return url_condition(recorded.url_before, recorded.url_after, self._sought())
        if recorded.appeared is not None:
            role, name = recorded.appeared
            is_lasting = name and not re.search(r"\d", name) and not self._tells(name)
            dialog = Chain([Strategy("role", role, name if is_lasting else None)])
            return {"visible": dialog.to_dict()}
        if recorded.state and chain is not None:
            return {"aria_state": {"selector": chain.to_dict(), "state": recorded.state}}
        return None

    def _value(self, recorded: RecordedAction, name: str) -> str | bool | list[str] | None:
        value = recorded.value
        if isinstance(value, list) and recorded.action == "upload":
            files = [
                self._variable("FILE", {"default": path} if recorded.has_paths else {})
                for path in value
            ]
            return files[0] if len(files) == 1 else files
        if isinstance(value, list):
            return [self._text(item) for item in value]
        if not isinstance(value, str):
            return value
        if recorded.action == "goto":
            parts = urlsplit(value)
            is_near = parts[:2] == self._origin and parts.netloc and parts.path[:2] != "//"
            return self._url(
                parts._replace(scheme="", netloc="").geturl() or "/" if is_near else value
            )
        if recorded.action == "press":
            return value
        return self._secret(value, name) if recorded.secret and value else self._text(value)

    def _variable(self, stem: str, declaration: Json) -> str:
        name, count = stem, 1
        while name in self.variables or self._declared.get(name, declaration) != declaration:
            count += 1
            name = f"{stem}_{count}"
        self.variables[name] = declaration
        return f"{{{{{name}}}}}"

    def _secret(self, value: str, label: str) -> str:
        # That two boxes of a code held the same digit is chance.
        if value not in self._secrets or len(value) == 1:
            words = re.findall(r"[A-Z]+", label.upper())
            stem = (
                "_".join(words)
                if 0 < len(words) <= 3
                else "CODE"
                if value.isdigit()
                else "PASSWORD"
            )
            self._secrets[value] = self._variable(stem, {"secret": True})
        return self._secrets[value]

    def _sought(self) -> list[str]:
        return [secret for secret in self._secrets if len(secret) >= _SHORTEST_SOUGHT]

    def _tells(self, text: str) -> bool:
        return any(form in text for form in self._spellings())

    def _spellings(self) -> dict[str, str]:
        return {
            form: self._secrets[secret]
            for secret in self._sought()
            for form in (secret, " ".join(secret.split()), quote(secret), quote_plus(secret))
            if form
        }

    def _text(self, text: str) -> str:
        """Literal text, with a variable wherever a secret was."""
        known = self._spellings()
        if not known:
            return escape_braces(text)
        sought = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
        return "".join(
            known.get(part) or escape_braces(part) for part in re.split(f"({sought})", text)
        )

    def _url(self, url: str) -> str:
        redacted = redact_url(url, typed=False)
        if redacted == url:
            return self._text(url)
        first, *rest = map(self._text, redacted.split(MASK))
        return first + "".join(self._variable("URL_SECRET", {"secret": True}) + p for p in rest)


def with_flow(
    document: Json, target: Json, start_url: str, recorded_actions: list[RecordedAction]
) -> tuple[Json, list[str]]:
    """A copy of a manifest with the recording as its last target, and any warnings."""
    declared = document.get("variables") or {}
    writer = FlowWriter(start_url, declared)
    steps = writer.steps(recorded_actions)
    if not steps:
        return document, []
    selectors = (step["selector"] for step in reversed(steps) if "selector" in step)
    whole_page = Chain([Strategy("css", "body")]).to_dict()
    target = target | {"selector": next(selectors, whole_page), "path": steps}
    head: Json = {"version": 1}
    if writer.start_url and writer.start_url != document.get("start_url"):
        # At the top, it would also become that of the targets that are there already.
        is_first = not document["targets"] and "start_url" not in document
        (head if is_first else target)["start_url"] = writer.start_url
    variables = {"variables": {**declared, **writer.variables}} if writer.variables else {}
    targets = {"targets": [*document["targets"], target]}
    return head | variables | document | variables | targets, writer.warnings
