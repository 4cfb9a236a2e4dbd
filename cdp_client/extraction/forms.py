"""The built-in extractors of what a page holds now: choices, slide, fields and errors."""

from __future__ import annotations

import re

import msgspec

from cdp_client.extraction import from_tree
from cdp_client.extraction.facts import Fact, gathered
from cdp_client.extraction.source import Source
from cdp_client.model.states import MASK
from cdp_client.tab.frames import Document

_GOOD_NEWS = re.compile(r"(?i)\b(success\w*|thanks?|saved|added|welcome|sent|updated|copied)\b")
_BAD_NEWS = re.compile(r"(?i)\b(not|no|error|fail\w*|unable|cannot|must|invalid)\b|n['\u2019]t\b")
_SLIDE_NAME = re.compile(r"(?i)(?:slide )?(\d+) ?(?:of|/) ?(\d+)\b")
# How sure we are of what the markup states, and of what only its class names suggest.
_STATED, _SUGGESTED = 0.95, 0.75


class _Shown(msgspec.Struct):
    node: int
    text: str
    name: str = ""
    styled: bool = False
    secret: bool = False
    checked: bool | None = None
    place: tuple[int, int] = (0, 0)


async def _shown(source: Source, function: str) -> list[tuple[Document, _Shown]]:
    answers = await source.ask(list[_Shown], function)
    return [
        (doc, one) for doc, found in answers for one in found if source.fits(one.name, one.text)
    ]


async def selected(source: Source) -> Fact:
    """Each group's chosen option, or a list where several are chosen."""
    parts = []
    if source.strategy != "dom":
        for name, option, path in from_tree.choices(await source.field_paths()):
            if source.fits(name, option):
                parts.append(Fact(option, await source.ref_at(path), _STATED, name=name))
    for document, one in await _shown(source, "shownChoices") if source.strategy != "ax" else ():
        ref = await source.ref_of(document, one.node)
        duplicate = next((part for part in parts if part.ref == ref), None)
        if duplicate and duplicate.name == "radio":
            duplicate.name = one.name  # The tree knows no group for it.
        elif source.strategy == "dom" or (one.styled and not duplicate):
            parts.append(Fact(one.text, ref, _SUGGESTED if one.styled else _STATED, name=one.name))
    groups: dict[str | None, list[Fact]] = {}
    for part in parts:
        groups.setdefault(part.name, []).append(part)
    for first, *others in groups.values():
        first.value = [one.value for one in (first, *others)] if others else first.value
    return gathered([group[0] for group in groups.values()], "Nothing is chosen.", by_name=True)


async def slide(source: Source) -> Fact:
    """The slide that the one carousel shows. `index` counts from 1."""
    found = []
    if source.strategy == "ax":
        for path in await source.paths():
            node = path[-1]
            place = _SLIDE_NAME.match(node.name) if node.role in ("group", "tabpanel") else None
            if place and source.fits(node.text, *(up.name for up in path)):
                text = " ".join(child.text for child in node.children)
                found.append((int(place[1]), int(place[2]), text, await source.ref_at(path)))
    else:
        for document, one in await _shown(source, "shownSlides"):
            found.append((*one.place, one.text, await source.ref_of(document, one.node)))
    if len(found) != 1:
        several = "Several slides are shown. Name a region, or some text of the one that is meant."
        return Fact(reason=several if found else "No carousel shows one slide.")
    [(index, count, text, ref)] = found
    return Fact({"index": index, "count": count, "text": text}, ref, 0.85)


async def form(source: Source) -> Fact:
    """Each field's value by its label. A password that has been entered is a fixed mask."""
    parts = []
    if source.strategy == "dom":
        for document, one in await _shown(source, "shownFields"):
            value = MASK if one.secret else one.text if one.checked is None else one.checked
            ref = await source.ref_of(document, one.node)
            parts.append(Fact(value, ref, _STATED, name=one.name))
    else:
        for name, value, path in from_tree.fields(await source.field_paths()):
            if source.fits(name, *(up.name for up in path if up.role in ("form", "group"))):
                parts.append(Fact(value, await source.ref_at(path), _STATED, name=name))
        if unnamed := {part.ref: part for part in parts if part.name in ("radio", "textbox")}:
            for document, one in await _shown(source, "shownFields"):
                if part := unnamed.get(await source.ref_of(document, one.node)):
                    part.name = one.name
    return gathered(parts, "No field is shown.", by_name=True)


def _may_be_an_error(alert: str) -> bool:
    return bool(alert and (_BAD_NEWS.search(alert) or not _GOOD_NEWS.search(alert)))


async def errors(source: Source) -> Fact:
    """The error messages. A part's name is the label of the field that it is about."""
    parts: list[Fact] = []
    if source.strategy == "ax":
        for path in await source.paths():
            node = path[-1]
            if node.role == "alert" and _may_be_an_error(node.text):
                part = Fact(node.text, confidence=_SUGGESTED)
            elif "invalid" in node.states:
                message = node.description or f"{node.name}: invalid"
                part = Fact(message, confidence=_STATED, name=node.name)
            else:
                continue
            if source.fits(part.value, part.name) and all(p.value != part.value for p in parts):
                part.ref = await source.ref_at(path)
                parts.append(part)
    else:
        for document, one in await _shown(source, "shownErrors"):
            if one.styled or _may_be_an_error(one.text):
                ref = await source.ref_of(document, one.node)
                confidence = _STATED if one.name else _SUGGESTED
                parts.append(Fact(one.text, ref, confidence, name=one.name or None))
    return gathered(parts, "No error is shown.")
