"""Find a region's main call to action, and decide whether it may be pressed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import msgspec

from cdp_client.discovery import action_words, harmless
from cdp_client.discovery.controls import Appearance, Control, collapse, obscured, read_controls
from cdp_client.discovery.match import SURE_MATCH, match_all
from cdp_client.discovery.rank import prominence
from cdp_client.errors import AmbiguousError, ElementNotFoundError, NotActionableError
from cdp_client.model import roles
from cdp_client.model.node import Node
from cdp_client.regions.snapshot import read_region
from cdp_client.regions.spec import Region
from cdp_client.tab.deadline import Deadline
from cdp_client.tab.results import ActionResult
from cdp_client.tab.tab import Tab
from cdp_client.util.text import mention, quote, shorten
from cdp_client.visual.scan import VisualItem

Refusal = Literal["none", "close_call", "disabled"]

# Below the first a control is an ordinary link; a plain button needs only the second.
_CLEAR_SCORE = 0.3
_LEAST_SCORE = 0.18
# A runner-up within this share of the best score makes it a close call.
_CLOSE_CALL = 0.12
_MOST_LISTED = 8
_MOST_WORDS = 8
# What makes a link look like a button.
_LEAST_FILL = 0.05
_BUTTON_HEIGHT = 32
# Pixels give a button's outline and words, and this stands in for its colour.
_DRAWN_FILL = 0.4
_PRESSED = {"button", "link", "menuitem"}
_PAGE_FURNITURE = ("navigation", "contentinfo", "banner", "complementary", "search")


class CallToAction(msgspec.Struct):
    """A button or link that may be the main one of a page or a region.

    Attributes:
        ref: Its ref.
        role: Its role.
        name: Its accessible name.
        context: The label of the row or card that it is in.
        score: From 0 to 1, by its looks, wording and place, and by the hint if there is one.
        destructive: It may do harm. Anything that is not known to be harmless counts.
        disabled: It cannot be used now.
    """

    ref: str
    role: str
    name: str
    context: str
    score: float
    destructive: bool = False
    disabled: bool = False

    def __str__(self) -> str:
        marks = " [disabled]" * self.disabled
        where = f" in {quote(shorten(self.context, 50))}" if self.context else ""
        return f"{mention(self.role, self.name, self.ref)}{marks}{where} (score {self.score:.2f})"


@dataclass(frozen=True)
class ActionRanking:
    """`best` is None if nothing dominates. A disabled one is named, though it is refused."""

    best: CallToAction | None
    refusal: Refusal | None
    # Best first. After a close call, only those that were close.
    candidates: list[CallToAction]
    # The ref of the open dialog, if that stood for the page.
    dialog: str | None = None
    # Why the best must be left unpressed.
    doubt: str | None = None

    @property
    def is_doubtful(self) -> bool:
        """Whether pixels may show something better."""
        leaders = [self.best] if self.best else self.candidates[:1]
        is_weak = all(call.score < _CLEAR_SCORE or not call.name for call in leaders)
        return self.refusal == "none" or (is_weak and self.refusal in (None, "close_call"))

    def chosen(self, hint: str | None) -> CallToAction:
        """The dominant one, or else the refusal as an error."""
        listed = "".join(f"\n  {call}" for call in self.candidates)
        if self.refusal == "close_call":
            raise AmbiguousError(
                f"No action dominates, so none was clicked. These are too close to call:{listed}",
                hint="Give a hint or a region, or click one of these refs.",
            )
        if self.best is None:
            what = f"fits {quote(shorten(hint))}" if hint else "stands out"
            raise ElementNotFoundError(
                f"No call to action {what}.{listed and ' The nearest:'}{listed}",
                hint="Give a hint in the page's words; a scan lists its controls. "
                "Buttons that are only drawn need the visual extra, and must be on screen.",
            )
        if self.refusal == "disabled":
            raise NotActionableError(
                f"The dominant action cannot be used yet: {self.best}.",
                hint="Complete what the page asks for first; a snapshot may show what is missing.",
            )
        return self.best


class PrimaryAction(CallToAction, kw_only=True):
    """The result of `page.primary_action`. It is false if the click is left to you.

    Attributes:
        source: Whether it was found in the page's elements or in its pixels.
        others: The runners-up, best first.
        reason: Why it was not clicked; None if nothing speaks against that.
        dry_run: Whether you asked for no click.
        result: The click's result; None unless it was clicked.
    """

    source: Literal["dom", "pixels"]
    others: list[CallToAction]
    reason: str | None = None
    dry_run: bool = False
    result: ActionResult | None = None

    def __bool__(self) -> bool:
        return self.reason is None

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON, with `clicked` added."""
        result = self.result and self.result.to_dict()
        return {**msgspec.to_builtins(self), "result": result, "clicked": result is not None}

    def __str__(self) -> str:
        seen = ["It was found in pixels."] if self.source == "pixels" else []
        if self.result is not None:
            return "\n".join([str(self.result), *seen])
        lines = [super().__str__(), *(f"  ahead of {call}" for call in self.others[:3]), *seen]
        if self.reason is None:
            return "Would click " + "\n".join(lines)
        lines.append(f"{self.reason} If you mean it, click {self.ref}.")
        return "Not clicked: " + "\n".join(lines)


def is_pressable(one: Control) -> bool:
    node = one.node
    is_plain_element = "clickable" in node.states and node.role not in roles.CONTROLS
    return one.looks.shown and (node.role in _PRESSED or is_plain_element) and node.role != "canvas"


def doubt_about(
    one: Control, hint: str | None, around: harmless.Surroundings | None = None
) -> str | None:
    """Why it must be left unpressed; None if it is known to be harmless, or the hint names it."""
    if hint and harmless.is_asked_for(one.name, hint, around):
        return None
    doubt = harmless.doubt_about(one.name, around)
    return doubt or ("The page marks it as dangerous." if one.looks.danger else None)


def is_offer(label: str) -> bool:
    """Whether it invites a step forward, as "Buy now" does, even if that is not harmless."""
    is_single = not harmless.joins_actions(label) or action_words.urgency(label) == 1
    is_plain = is_single and not harmless.depends_on_surroundings(label)
    return harmless.explains_itself(label) or (is_plain and action_words.starts_forward(label))


def _dominance(one: Control) -> float:
    looks, node = one.looks, one.node
    wording = action_words.urgency(one.name)
    score = 0.55 * prominence(looks) + 0.2 * max(0, wording) + 0.1 * (node.role != "link")
    score += 0.08 * looks.submits + 0.07 * looks.primary
    is_aside = one.is_in(_PAGE_FURNITURE) and not one.is_in(roles.DIALOGS)
    only_opens = "expanded" in node.states or "pressed" in node.states
    # A whole card that can be clicked is large, but it is no button.
    is_card = len(one.name.split()) > _MOST_WORDS or looks.box.height > 160
    for applies, share in (
        (wording < 0, 0.4),
        (one.is_nameless, 0.5),
        (is_aside, 0.7),
        (only_opens, 0.7),
        (is_card, 0.5),
    ):
        score *= share if applies else 1
    return score


def _scored(candidates: Sequence[Control], hint: str | None) -> list[tuple[Control, float]]:
    if hint is None:
        scored = [(one, _dominance(one)) for one in candidates]
    else:
        fits = zip(candidates, match_all(hint, candidates), strict=True)
        scored = [(c, fit * (0.7 + 0.3 * _dominance(c))) for c, fit in fits if fit >= SURE_MATCH]
    # Links to one address, and duplicates, do not compete.
    best: dict[object, tuple[Control, float]] = {}
    for one, score in sorted(scored, key=lambda pair: -pair[1]):
        best.setdefault(one.destination or (one.variants or [one])[0], (one, score))
    return list(best.values())


def _stands_out(one: Control, score: float, *, is_crowded: bool) -> bool:
    urgency, looks = action_words.urgency(one.name), one.looks
    # Among many, a link is no call to action just for being long or for holding a verb.
    is_bare_link = one.node.role == "link" and looks.fill < _LEAST_FILL and not looks.primary
    if is_crowded and is_bare_link and urgency < 1 and looks.box.height < _BUTTON_HEIGHT:
        return False
    is_plain_button = one.node.role == "button" and urgency >= 0
    return score >= (_LEAST_SCORE if is_plain_button else _CLEAR_SCORE)


def drawn_buttons(seen: Sequence[VisualItem], known: Sequence[CallToAction]) -> list[Control]:
    """Buttons in pixels, but for those that the DOM has already had judged by name."""
    judged = {call.ref for call in known if call.name}
    return [
        Control(
            Node("button", item.name or item.text, ref=item.ref),
            item.name or item.text,
            looks=Appearance(item.box, True, True, _DRAWN_FILL, item.box.height / 2.5),
        )
        for item in seen
        if item.ref not in judged
        and (item.name or item.text)
        and (item.kind == "button" or item.role in _PRESSED)
    ]


def judge(candidates: Sequence[Control], hint: str | None = None) -> ActionRanking:
    scored = _scored(list(filter(is_pressable, candidates)), hint)
    calls = {
        one: CallToAction(
            one.ref,
            one.node.role,
            one.name,
            one.context,
            round(score, 2),
            doubt_about(one, None) is not None,
            one.is_disabled,
        )
        for one, score in scored
    }
    listed = list(calls.values())[:_MOST_LISTED]
    is_crowded = len(scored) > _MOST_LISTED
    strong = [pair for pair in scored if hint or _stands_out(*pair, is_crowded=is_crowded)]
    if not strong:
        return ActionRanking(None, "none", listed)
    best, top = strong[0]
    close = [calls[one] for one, score in strong if score >= top * (1 - _CLOSE_CALL)]
    if len(close) > 1:
        return ActionRanking(None, "close_call", close[:_MOST_LISTED])
    refusal: Refusal | None = "disabled" if best.is_disabled else None
    return ActionRanking(calls[best], refusal, listed, doubt=doubt_about(best, hint))


async def find_call_to_action(
    tab: Tab, deadline: Deadline, region: Region | None = None, hint: str | None = None
) -> ActionRanking:
    """From the DOM alone. With no region, an open dialog stands for the page."""
    pressable = list(filter(is_pressable, await read_controls(tab, deadline, region)))
    covered = await obscured(tab, [one for one in pressable if one.looks.on_screen])
    in_reach = [one for one in pressable if one.looks.on_screen and one not in covered]
    dialogs = [group for one in in_reach for group in one.groups if group.role in roles.DIALOGS]
    dialog = dialogs[-1] if dialogs and region is None else None
    if dialog is not None:
        pressable = [one for one in pressable if dialog in one.groups]
    elif covered and in_reach and await _is_covered(tab):
        # An overlay without a role hides the page, and what is off screen with it.
        pressable = in_reach
    collapse(pressable)
    ranking = replace(judge(pressable, hint), dialog=dialog.ref if dialog else None)
    best = ranking.best
    if best and best.destructive and (hint or harmless.depends_on_surroundings(best.name)):
        # The question that it answers may lie outside the region.
        root = (await read_region(tab, deadline)).root
        around = harmless.surroundings(root, best.ref, is_covered=await _is_covered(tab))
        [control] = [one for one in pressable if one.ref == best.ref]
        best.destructive = doubt_about(control, None, around) is not None
        return replace(ranking, doubt=doubt_about(control, hint, around))
    return ranking


async def _is_covered(tab: Tab) -> bool:
    return await tab.frames.main.document.world.call(bool, "isPageCovered")
