"""Whether a control is known to open something, and to do nothing else."""

from __future__ import annotations

import re
from itertools import pairwise

import msgspec

from cdp_client.contexts.storage_state import origin_of
from cdp_client.discovery import words
from cdp_client.explore.addresses import (
    ANY_ID,
    has_token,
    ids_in,
    is_opaque,
    page_of,
    parameters,
    route_of,
    segments,
)
from cdp_client.explore.controls import Control
from cdp_client.model import roles
from cdp_client.model.node import Node
from cdp_client.util.text import squash
from cdp_client.util.urls import redact_url

_SETS_A_VALUE = roles.FIELDS | {"option", "menuitemcheckbox", "menuitemradio"}
_BARS = ("navigation", "menu", "menubar", "banner", "contentinfo", "complementary")
_FILE = re.compile(
    r"(?i)\.(pdf|zip|t?gz|tar|bz2|xz|7z|bundle|csv|xlsx?|docx?|pptx?|dmg|exe|png|jpe?g|mp[34]"
    r"|xml|json|rss|atom|ics|eml)$"
)
# Servers keep these for the account, though they come by GET.
_PREFERENCE = re.compile(
    r"(?i)(set|switch|change|use|ui)?[-_]?(lang|language|lng|hl|locale|theme|skin|style|layout"
    r"|colou?r[-_]?(scheme|mode)|dark([-_]?mode)?|density|whitespace|currency|time[-_]?zone|tz)"
)
# A link carries one of these to prove that its user meant the change.
_PROOF = re.compile(r"(?i)csrf|xsrf|nonce|sesskey")
_NAMES_AN_ACTION = re.compile(r"(?i)_?(action|act|do|op|cmd|command|task|method)")


class Wiring(msgspec.Struct, rename="camel"):
    """What the markup says that a click will do."""

    href: str | None = None
    url: str = ""
    submits: bool = False
    acts: bool = False
    is_red: bool = False
    language: str = ""
    leaves_tab: bool = False
    opens: bool = False
    # Its id, classes and title, and those of its icons.
    hints: str = ""
    block: str = ""
    counts: list[str] = []

    def destination(self, here: str) -> str | None:
        """The other page that it links to."""
        is_script = self.url.startswith("javascript:")
        is_place = (self.href or "").startswith("#") and not route_of(self.url)
        is_link = self.url and not (is_script or is_place)
        return page_of(self.url) if is_link and page_of(self.url) != page_of(here) else None


def is_opener(control: Control, wiring: Wiring, here: str) -> bool:
    node = control.node
    states = node.states
    is_switch = "pressed" in states and "expanded" not in states
    if node.role in _SETS_A_VALUE or "disabled" in states or is_switch:
        return False
    if wiring.submits or wiring.acts or wiring.leaves_tab:
        return False
    # The click could land on a control inside it. In a tree, it aims at the label.
    if node.role != "treeitem" and any(one.role in roles.CONTROLS for one in [*node.walk()][1:]):
        return False
    if any(map(words.ends_something, (node.name, node.text, node.description, wiring.hints))):
        return False
    if (url := wiring.destination(here)) is not None:
        is_page = origin_of(url) == origin_of(here) and _only_leads_to_a_page(control, url)
        acts = wiring.is_red or _sets_a_preference(url, here)
        return is_page and not (acts or _stands_like_an_action(control, wiring, here))
    if node.role == "tab":
        return not states.get("selected")
    if "expanded" in states:
        return not states["expanded"]
    return "haspopup" in states or wiring.opens or words.names_an_opener(node.name)


def _only_leads_to_a_page(control: Control, url: str) -> bool:
    label, path, query = control.node.name, segments(url), parameters(url)
    last = path[-1] if path else ""
    if not re.search(r"\w", label) or words.address_ends_something(url) or _FILE.search(last):
        return False
    if redact_url(url) != url or has_token(url) or any(_PROOF.search(name) for name, _ in query):
        return False
    actions = [value for name, value in query if _NAMES_AN_ACTION.fullmatch(name)]
    if not all(map(words.is_word_for_showing, actions)):
        return False
    named = [part for part in path if part != ANY_ID][-1:]
    if any(map(words.starts_with_change, (label, *named, *(name for name, _ in query)))):
        return False
    if control.is_in_navigation:
        return True
    # No list has every language's words, but what is done to a record has a shape: each row
    # repeats the label, or the address has a word that goes with the record's id.
    verbs = [name for name, value in query if value == ANY_ID and not name.lower().endswith("id")]
    verbs += [last] if ANY_ID in path and last != ANY_ID and not last.endswith("s") else []
    if any(len(verb) > 1 and not words.is_word_for_showing(verb) for verb in verbs):
        return False
    return not control.is_repeated or any(map(words.is_word_for_showing, (label.split()[0], last)))


def _sets_a_preference(url: str, here: str) -> bool:
    """As ?theme=dark and /language/de do. One that the present address has is only passed on."""
    given, present = ({*parameters(one), *pairwise(segments(one))} for one in (url, here))
    return any(
        value.lower() in ("dark", "light")
        or (value and _PREFERENCE.fullmatch(name) and not words.is_word_for_showing(value))
        for name, value in given - present
    )


def _stands_like_an_action(control: Control, wiring: Wiring, here: str) -> bool:
    """By its place alone, for a label and an address in which no word is known."""
    url = page_of(wiring.url)
    label, path = squash(control.node.name), segments(url)
    if any(holder.role == "alertdialog" for holder in control.holders):
        return True
    if any(map(words.is_word_for_showing, (label.split()[0], *path[-1:]))):
        return False
    if label.isdigit() or control.is_column_header:
        return False
    # That is where signing out and deleting are put.
    if control.is_last_link_of("menu"):
        return True
    is_named = bool({*label.casefold().split()} & {part.casefold() for part in path})
    says_nothing = is_opaque(url, here) and not is_named
    if control.is_in_navigation or any(holder.role in _BARS for holder in control.holders):
        is_last = control.is_last_link_of(*_BARS) or control.is_last_link_of("list", *_BARS)
        if is_last and words.is_unlisted_language(wiring.language):
            return True
        return says_nothing and (is_last or not control.is_one_of_many)
    if (row := control.row) is not None and label != (lead := _first_text(row)):
        # A name may follow a number or a date, but "Delete Ada" follows "Ada".
        quotes_row = not lead.isdigit() and len(lead) > 1 and lead in label
        if quotes_row or (not control.is_one_of_many and (says_nothing or ids_in(url))):
            return True
    is_above = page_of(here).startswith(url)
    if path[-1:] == [ANY_ID] and ids_in(url) <= ids_in(here) and not is_above:
        return True  # Another address for the record that is shown already.
    return says_nothing and not (control.is_one_of_many and (row or ids_in(url)))


def _first_text(row: Node) -> str:
    leaves = (one for one in row.walk() if one.role == "link" or not one.children)
    texts = (squash(one.name) for one in leaves if one.role not in roles.FIELDS)
    return next((text for text in texts if re.search(r"\w", text)), "")
