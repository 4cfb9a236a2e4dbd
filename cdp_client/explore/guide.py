"""The targets that exploring has found, and the manifest that they are added to."""

from __future__ import annotations

import itertools
import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import unquote_plus, urlsplit

import msgspec
from msgspec.structs import replace

from cdp_client.chains.conditions import Condition, StateIs, StateName
from cdp_client.chains.describe import Description
from cdp_client.discovery.vocabulary import FILLER
from cdp_client.elements.chain import Chain, Strategy
from cdp_client.errors import InvalidInputError, ManifestError
from cdp_client.explore.addresses import ANY_ID, ids_in, parameters, segments
from cdp_client.explore.controls import Control, View
from cdp_client.flows.files import read_document, write_document
from cdp_client.flows.manifest import VERSION, Manifest, Step, Target
from cdp_client.flows.parse import MOST_BYTES, check_document
from cdp_client.model import roles
from cdp_client.recorder.write import FlowWriter, url_condition
from cdp_client.util.secret_names import is_secret_name
from cdp_client.util.text import printable, shorten, squash
from cdp_client.util.typed_secrets import typed_secrets
from cdp_client.util.urls import redact_url

Json = dict[str, Any]

_LOOKS_LIKE_A_KEY = re.compile(r"(?=[\w+=]*\d[\w+=]*\d)(?=[\w+=]*[A-Za-z])[\w+=]{20,}", re.ASCII)
_FILLER = frozenset(FILLER.split()[:40])
_NUMBER = re.compile(r"\b\d+\b")
_AGE = re.compile(r"(?:\d+|an?|a few) (?:second|minute|hour|day|week|month|year)s? ago|just now")
_LEAST_WORDS = 3
_BETWEEN_TITLES = re.compile(r" [-|·•–—] ")  # noqa: RUF001
_MOST_KEYWORDS = 12
_ROOM_TO_SPARE = 200_000


class Guide:
    """An existing manifest keeps all that it has, and gains the paths that it lacks."""

    def __init__(self, path: Path | None, url: str) -> None:
        self.targets: list[Target] = []
        self._path = path
        self._url = url
        self._secrets: list[str] = []
        self._first_title: list[str] = []
        self._size = len(json.dumps(self._existing(), indent=2))
        folder = path and next(one for one in path.parents if os.path.exists(one))
        for place in (folder, path):
            if place and os.path.exists(place) and not os.access(place, os.W_OK):
                raise InvalidInputError(
                    f"{printable(str(path))} cannot be written.", hint="Check its permissions."
                )
        if folder and not folder.is_dir():
            raise InvalidInputError(f"{printable(str(folder))} is not a folder.")

    @property
    def is_full(self) -> bool:
        return self._size > MOST_BYTES - _ROOM_TO_SPARE

    def keep_out(self, values: Iterable[str]) -> None:
        """Values of a login, of which plain words and short numbers are only settings."""
        self._secrets += [one for one in values if len(one) >= 8 and not one.isalpha()]

    def public(self, text: str) -> str:
        """The text, or nothing if it may hold a secret."""
        is_masked = redact_url(text) != text or typed_secrets.mask(text) != text
        tells = any(secret in text for secret in self._secrets)
        return "" if is_masked or tells or _LOOKS_LIKE_A_KEY.search(text) else text

    def step_for(self, described: Description) -> Step | None:
        """None if only a secret or an age tells the control from others."""
        kept = [one for one in described.chain.strategies if self._is_public(one)]
        if not (kept := _most_lasting_first(kept, described.name)):
            return None
        for_clippi = described.chain.clippi
        chain = Chain(kept, for_clippi and list(filter(self._is_public, for_clippi)))
        named = Description(chain, described.role, self.public(described.name))
        return Step(named.chain, named.instruction("click"), untried=True)

    def _is_public(self, strategy: Strategy) -> bool:
        texts = (strategy.value, strategy.name or "", *strategy.record)
        is_public = all(self.public(text) == text for text in texts)
        return is_public and (strategy.within is None or self._is_public(strategy.within))

    def add(self, control: Control, trail: list[Control], steps: list[Step], title: str) -> Target:
        """`trail` has the controls that are pressed before this one."""
        node = control.node
        label = self.label(control) or f"Unnamed {node.role}"
        before = list(filter(None, map(self.label, trail)))
        near = [*control.groups[::-1], control.heading, *before[::-1], self._own_title(title)]
        near = [shorten(text, 60) for text in map(self.public, near) if text and text != label]
        said = " ".join([label, self.public(node.description), *near[:3], *before])
        keywords = [
            word for word in re.findall(r"[^\W\d_]{2,}", said.lower()) if word not in _FILLER
        ]
        target = Target(
            id=_slug([*before[-2:], label]) or node.role,
            label=label,
            description=" > ".join([*before, label]),
            keywords=list(dict.fromkeys(keywords))[:_MOST_KEYWORDS] or [node.role],
            category=near[0] if near else "General",
            selector=steps[-1].selector,
            path=steps,
            explored=True,
        )
        self.targets.append(target)
        # Half again, for deeper indents and for the condition that its last step may yet get.
        self._size += len(json.dumps(msgspec.to_builtins(target), indent=2)) * 3 // 2
        return target

    def _own_title(self, title: str) -> str:
        """Without the site's name, which would be a keyword of every target."""
        parts = _BETWEEN_TITLES.split(title)
        self._first_title = self._first_title or parts
        own = [part for part in parts if part not in self._first_title]
        return " - ".join(own or parts[:-1] or parts)

    def label(self, control: Control) -> str:
        node = control.node
        label = self.public(squash(node.name or node.text))
        label = squash(_AGE.sub("", label)) or label
        for count in control.counts:
            rest = label.removesuffix(f" {count}").removeprefix(f"{count} ")
            label = rest if _has_letters(rest) else label
        # "6 Open", where the address says what is counted and lacks the number.
        number, _, word = label.partition(" ")
        address = re.split(r"[\W_]", "/".join(urlsplit(node.url or "")[2:]).lower())
        if number.isdigit() and word.lower() in address and word and number not in address:
            label = word
        if not label or (label.isdigit() and label not in ids_in(node.url or f"/{label}")):
            label = self._guess_label(control) or label
        row = self.public(node.context) if control.is_repeated and control.column else ""
        return shorten(f"{label} ({row})" if label and row else label, 80)

    def _guess_label(self, control: Control) -> str:
        """From its tooltip, its icon or its address. The guess for a field could be its value."""
        node = control.node
        guesses = [node.description]
        if node.role not in roles.FIELDS and not (node.name or node.text):
            guesses.append(control.words)
        if control.kind is not None:
            guesses += segments(node.url or "")[-1:]
        guess = next(filter(_has_letters, map(self.public, guesses)), "")
        guess = squash(guess if " " in guess else re.sub("[-_]", " ", guess))
        return guess[:1].upper() + guess[1:]

    def arrival(self, before: str, after: str) -> Condition | None:
        found = url_condition(before, after, [*self._secrets, *_LOOKS_LIKE_A_KEY.findall(after)])
        if found:
            return Condition(**found)
        # A filter, or a page of an app that routes by its query.
        ids = {name for name, value in parameters(after) if value == ANY_ID}
        for pair in urlsplit(after).query.split("&"):
            name, _, value = map(unquote_plus, pair.partition("="))
            is_plain = name not in ids and not is_secret_name(name) and self.public(value)
            if is_plain and pair not in before:
                return Condition(url_contains=pair)
        return None

    def change(self, step: Step, control: Control, before: View, after: View) -> Condition | None:
        """What shows that the press worked, if its URL or a state does."""
        if arrived := self.arrival(before.url, after.url):
            return arrived
        now = after.controls.get(control.key)
        states: tuple[StateName, ...] = ("expanded", "selected")
        for state in states if now and now.node.name == control.node.name else ():
            if now and step.selector and now.node.states.get(state) is True:
                return Condition(aria_state=StateIs(step.selector, state))
        return None

    def save(self) -> tuple[Manifest, int]:
        """The manifest, and how many targets it has gained."""
        document = self._existing()  # Read again, so that an edit made meanwhile is kept.
        old = check_document(document)
        writer = FlowWriter(self._url, {})
        start = writer.start_url
        if not (old.targets or old.start_url):
            document["start_url"] = start
        if writer.variables:
            document["variables"] = writer.variables | (document.get("variables") or {})
        ids = {target.id for target in old.targets}
        paths = {_chains(one) for one in old.targets if (one.start_url or old.start_url) == start}
        added = [target for target in self.targets if _chains(target) not in paths]
        named = []
        for target in added:
            numbered = (f"{target.id}-{number}" for number in itertools.count(2))
            ids.add(name := next(n for n in itertools.chain([target.id], numbered) if n not in ids))
            path = [*target.path[:-1], replace(target.path[-1], final=True)]
            own_start = None if document.get("start_url") == start else start
            named.append(replace(target, id=name, path=path, start_url=own_start))
        document["targets"] += msgspec.to_builtins(_as_outline(named))
        document["targets"] = document.pop("targets")
        if added and self._path is not None:
            write_document(self._path, document)
        return check_document(document), len(added)

    def _existing(self) -> Json:
        path = self._path
        if path is None or not os.path.exists(path) or (path.is_file() and not path.stat().st_size):
            return {"version": VERSION, "targets": []}
        try:
            return read_document(path)
        except ManifestError as error:
            error.hint = "It was left as it is. Give another name, or remove that file first."
            raise


def _most_lasting_first(strategies: list[Strategy], name: str) -> list[Strategy]:
    """A name such as "Inbox 3" will soon read otherwise, and "5 minutes ago" never again so."""
    if not (_NUMBER.search(name) or _AGE.search(name)):
        return strategies
    by_name = [one for one in strategies if one.name is not None or one.type in ("text", "aria")]
    lasting = [one for one in strategies if one not in by_name]
    if _AGE.fullmatch(name):
        return lasting
    for one in by_name:
        if one.type == "text" and _AGE.search(one.value):
            # The words at its ends may be joined to the age, and then are no whole words.
            words = max(_AGE.split(one.value), key=len).split(" ")[1:-1]
            if len(words) >= _LEAST_WORDS:
                return [*lasting, replace(one, value=" ".join(words), exact=False)]
    return [*lasting, *by_name]


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def _chains(target: Target) -> tuple[str, ...]:
    return tuple(str(step.chain) for step in target.steps)


def _as_outline(targets: list[Target]) -> list[Target]:
    """Each opener just before what it shows, so that validation need not open it again."""
    found_at = {_chains(target): index for index, target in enumerate(targets)}

    def place(target: Target) -> list[tuple[bool, int]]:
        chains = _chains(target)
        steps = enumerate(target.path, 1)
        return [(not step.untried, found_at.get(chains[:count], -1)) for count, step in steps]

    return sorted(targets, key=place)


def _slug(labels: list[str]) -> str:
    return "-".join(re.findall(r"[^\W_]+", " ".join(labels).lower()))[:60].rstrip("-")
