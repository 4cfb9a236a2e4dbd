"""A manifest with its variables filled in, and every fault found that needs no click to find."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from cdp_client.actions.upload import existing_paths
from cdp_client.errors import CdpError, InvalidInputError
from cdp_client.flows.files import FilePath, naming, read_checked
from cdp_client.flows.manifest import Manifest, Step, Target, expand, split_template
from cdp_client.flows.parse import at, check_document, require_value
from cdp_client.model.masking import Secrets
from cdp_client.spelling import option, phrase
from cdp_client.tab.keys import parse_chord
from cdp_client.util.text import printable, quote, shorten
from cdp_client.util.urls import normalize_url

ManifestLike = Manifest | Mapping[str, Any] | FilePath


@dataclass(frozen=True)
class ManifestSource:
    manifest: Manifest
    path: Path | None = None

    @classmethod
    def of(cls, given: ManifestLike) -> ManifestSource:
        if isinstance(given, str | os.PathLike):
            return cls(read_checked(given)[1], Path(given))
        return cls(check_document(given.to_dict() if isinstance(given, Manifest) else given))

    @property
    def folder(self) -> Path:
        """What the manifest's relative paths start from."""
        return (self.path.parent if self.path else Path()).absolute()

    def place_of(self, target: Target) -> str:
        place = next(i for i, one in enumerate(self.manifest.targets) if one is target)
        return f"$.targets[{place}]"


@dataclass(frozen=True)
class PreparedStep:
    """A step that is ready to run."""

    step: Step
    place: str
    # Its value, with variables filled in and paths made absolute.
    texts: list[str]
    is_secret: bool
    prompt_text: str | None


@dataclass(frozen=True)
class Flow:
    target: Target
    place: str
    start_url: str | None
    prepared_steps: list[PreparedStep]


def names_in(*texts: str | None) -> list[str]:
    return [name for text in texts for name in split_template(text or "")[1::2]]


def start_address(text: str, folder: str | Path) -> str:
    """A manifest's start URL, which may name a file beside it."""
    file = Path(folder, text)
    return file.absolute().as_uri() if os.path.isfile(file) else goto_address(text, None)


def goto_address(text: str, base: str | None) -> str:
    """A manifest's URL, which may be relative to `base`."""
    try:
        url = normalize_url(urljoin(base, text) if base else text)
    except InvalidInputError:
        raise
    except ValueError:
        raise InvalidInputError("The URL's host is malformed.") from None
    if re.match(r"(view-source:)*data:", url, re.IGNORECASE):
        raise InvalidInputError(
            "A data: URL can hold a script, and nothing in a manifest is run as code.",
            hint="Put the page in a file or on a server.",
        )
    return url


def refuse_untried(targets: list[Target], target_id: str | None) -> None:
    """To run all of an explored guide would press every Save and Delete of the app."""
    untried = [target.id for target in targets if any(step.untried for step in target.steps)]
    if untried and target_id is None:
        raise InvalidInputError(
            f"{len(untried)} of these flows end in a step that exploring would not press, as it "
            "may change something. Nothing was done.",
            hint=f"Name one flow by its id, such as {quote(shorten(untried[0], 60))}.",
        )


class ReplayPlan:
    """Without `acts`, only what loads each flow's first page needs its variables and files."""

    def __init__(
        self,
        manifest: ManifestLike,
        target_id: str | None = None,
        *,
        variables: Mapping[str, str] | None = None,
        secrets: Mapping[str, str] | None = None,
        url: str | None = None,
        acts: bool = True,
        is_validation: bool = False,
    ) -> None:
        self.source = ManifestSource.of(manifest)
        self.manifest = self.source.manifest
        self.target_id = target_id
        self.acts = acts
        self._runs_untried = target_id is not None and not is_validation
        given = {**(variables or {}), **(secrets or {})}
        self._check_given(given)
        declared = self.manifest.variables
        self._values = {n: v.default for n, v in declared.items() if v.default is not None} | given
        self._secret_names = {name for name, v in declared.items() if v.secret} | {*(secrets or ())}
        self.secret_values = [self._values[n] for n in self._secret_names & self._values.keys()]
        self._secrets = Secrets()
        for value in self.secret_values:
            self._secrets.add(value)
        with self.masking(), naming(self.source.path):
            self._url = None if url is None else normalize_url(url)
            targets = self.manifest.select(target_id)
            self._require_variables(targets)
            self.flows = [self._flow(target) for target in targets]

    def mask(self, text: str) -> str:
        return self._secrets.mask(text)

    @contextmanager
    def masking(self) -> Iterator[None]:
        try:
            yield
        except CdpError as error:
            error.message, error.hint = self.mask(error.message), self.mask(error.hint)
            error.args, error.log = (error.message,), [self.mask(line) for line in error.log]
            raise error from None

    def _check_given(self, given: Mapping[str, object]) -> None:
        known = {*self.manifest.variables, *names_in(self.manifest.start_url)}
        for target in self.manifest.targets:
            known.update(names_in(target.start_url, *(t for s in target.path for t in s.texts)))
        for name, value in given.items():
            if name not in known:
                raise InvalidInputError(
                    f"The manifest has no variable {quote(shorten(str(name), 40))}.",
                    hint=f"It has {shorten(', '.join(sorted(known)), 300) or 'none'}.",
                )
            if not isinstance(value, str):
                raise InvalidInputError(
                    f"The variable {name} needs text, not {type(value).__name__}."
                )

    def _start_text(self, target: Target) -> str | None:
        return None if self._url else target.start_url or self.manifest.start_url

    def _steps_to_run(self, target: Target) -> list[Step]:
        steps = target.steps
        if self.acts:
            return list(takewhile(lambda step: self._runs_untried or not step.untried, steps))
        loads = (step.action == "goto" and not step.tab for step in steps)
        return steps[: [*loads, False].index(False)]

    def _require_variables(self, targets: list[Target]) -> None:
        texts = [text for t in targets for step in self._steps_to_run(t) for text in step.texts]
        steps = [step for target in targets for step in self._steps_to_run(target)]
        texts += [step.prompt_text or "" for step in steps if self.manifest.prompt_variable(step)]
        needed = dict.fromkeys(names_in(*map(self._start_text, targets), *texts))
        if missing := [name for name in needed if name not in self._values]:
            first = missing[0]
            example = f"{option('var')} {first}=…"
            if first in self._secret_names:
                example = f"{option('var-env')} {first}={phrase('ENV', mcp='SECRET')}"
            example += phrase(" (in Python, with variables=)", mcp="")
            raise InvalidInputError(
                f"No value was given for the variable{'s' * (len(missing) > 1)} "
                f"{printable(', '.join(missing))}. Nothing was done.",
                hint=f"Give each one, as in {example}.",
            )

    def _flow(self, target: Target) -> Flow:
        place, start = self.source.place_of(target), self._url
        if text := self._start_text(target):
            with at(f"{place if target.start_url else '$'}.start_url"):
                start = start_address(expand(text, self._values), self.source.folder)
        prepared_steps = [
            self._prepare(target, step, f"{place}.path[{index}]" if target.path else place, start)
            for index, step in enumerate(self._steps_to_run(target))
        ]
        return Flow(target, place, start, prepared_steps)

    def _prepare(self, target: Target, step: Step, place: str, start: str | None) -> PreparedStep:
        require_value(step, place)
        written = [self.manifest.goto_text(target, step)] if step.action == "goto" else step.texts
        texts = [expand(text, self._values) for text in written]
        variable = self.manifest.prompt_variable(step)
        answer = self._values[variable] if variable else step.prompt_text
        with at(f"{place}.value"):
            if step.action == "press":
                parse_chord(texts[0])
            elif step.action == "upload":
                paths = [self.source.folder / os.path.expanduser(text) for text in texts]
                texts = [str(path) for path in existing_paths(paths)]
            elif step.action == "goto":
                # With no start URL, the base is the tab's, which is not known yet.
                goto_address(texts[0], start or "http://localhost/")
        return PreparedStep(
            step, place, texts, not self._secret_names.isdisjoint(names_in(*step.texts)), answer
        )
