"""Read manifests from files, and write updated chains back."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from cdp_client.chains.conditions import as_chain
from cdp_client.elements.chain import Chain, Strategy
from cdp_client.errors import ManifestError
from cdp_client.flows.manifest import Manifest
from cdp_client.flows.parse import (
    MOST_BYTES,
    check_document,
    parse_document,
    without_empty_strategies,
)
from cdp_client.flows.reports import ValidationReport
from cdp_client.util.files import FileKind, replace_file
from cdp_client.util.text import printable


def update_chains(document: dict[str, Any], checked: Manifest, report: ValidationReport) -> bool:
    """Replace each drifted chain that is still as it was checked. Says whether any was."""
    raw_targets = {raw["id"]: raw for raw in document["targets"]}
    for result in report.targets:
        [target], raw = checked.select(result.id), raw_targets.get(result.id, {})
        steps = target.steps
        for check in result.checks:
            old = target.selector if check.step is None else steps[check.step - 1].selector
            if check.is_to and check.step is not None:
                old = steps[check.step - 1].to
            if check.replacement is None or old is None:
                continue
            # The target's selector, and a step's condition, often repeat the step's chain.
            places = [raw.get("selector")]
            if check.step is not None and check.step <= len(raw.get("path", [])):
                places += _selectors_in(raw["path"][check.step - 1])
            for stored in places:
                if isinstance(stored, dict) and msgspec.convert(stored, Chain) == as_chain(old):
                    _replace_strategies(stored, check.replacement)
                    check.updated = True
    return any(check.updated for result in report.targets for check in result.checks)


def _selectors_in(step: dict[str, Any]) -> list[Any]:
    condition = step.get("success_condition") or {}
    holders = [step, *(condition.get(key) or {} for key in ("attribute", "value", "aria_state"))]
    direct = [condition.get(key) for key in ("visible", "exists", "click")]
    return [*(holder.get("selector") for holder in holders), step.get("to"), *direct]


def _replace_strategies(stored: dict[str, Any], chain: Chain) -> None:
    old = [(msgspec.convert(raw, Strategy), raw) for raw in stored["strategies"]]
    stored["strategies"] = [
        next((raw for strategy, raw in old if strategy == new), msgspec.to_builtins(new))
        for new in chain.strategies
    ]
    stored.pop("clippi", None)
    if chain.clippi is not None:
        stored["clippi"] = msgspec.to_builtins(chain.clippi)


FilePath = str | os.PathLike[str]


@contextmanager
def naming(path: FilePath | None) -> Iterator[None]:
    """Put the file's name before a fault that is found in it."""
    try:
        yield
    except ManifestError as error:
        if path is None:
            raise
        raise ManifestError(f"{printable(str(path))}: {error.message}", hint=error.hint) from None


def read_checked(path: FilePath) -> tuple[dict[str, Any], Manifest]:
    with naming(path):
        try:
            with open(path, "rb") as file:
                data = file.read(MOST_BYTES + 1)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise ManifestError(f"cannot be read: {cause}.", hint="Check its path.") from None
        document = parse_document(data)
        manifest = check_document(document)
        return without_empty_strategies(document), manifest


def load_manifest(path: FilePath) -> Manifest:
    """Read and check a manifest file.

    Raises:
        ManifestError: It cannot be read or is wrong. The message gives the line or JSON path.
    """
    return read_checked(path)[1]


def read_document(path: FilePath) -> dict[str, Any]:
    """The checked JSON itself, for a rewrite that keeps unknown keys."""
    return read_checked(path)[0]


def _is_manifest(path: Path) -> bool:
    with suppress(ManifestError):
        read_checked(path)
        return True
    return False


def write_document(path: FilePath, document: Mapping[str, Any]) -> None:
    """Write UTF-8 JSON atomically. An existing file keeps its mode, line ends and links to it."""
    text = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
    with naming(path):  # What could not be read back must not replace what can.
        check_document(parse_document(text.encode(errors="backslashreplace")))
    with suppress(OSError):
        if os.path.isfile(path) and b"\r\n" in Path(path).read_bytes()[:4096].replace(b"\0", b""):
            text = text.replace("\n", "\r\n")
    replace_file(path, text.encode(), FileKind("a manifest", _is_manifest))
