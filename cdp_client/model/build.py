"""Rebuild one document's tree from the flat accessibility array, in linear time."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from cdp_client.model import roles
from cdp_client.model.ax import AXNode, AXValue, ElementFacts, Wording
from cdp_client.model.node import Node
from cdp_client.model.spacing import with_gaps, without_gaps
from cdp_client.model.states import mask_quoted, mask_secrets, read_states, read_value
from cdp_client.model.tables import arrange
from cdp_client.model.visibility import hide_unseen, put_modal_first, without_glyphs
from cdp_client.util.text import squash

# A piece of a sentence, a finished node, or None for the edge of a block.
_Piece = str | Node | None

_CONTENT_AS_NAME = 100
_STRUCTURE = ("heading", "list", "table", "blockquote")
_IN_A_LINE = ("Abbr", "Ruby")
_PRESSED = ("button", "link")
_TEXT = ("StaticText", "LineBreak", "ListMarker")


class _Gap(str):
    """Stands between two pieces of text, so a run does not begin with it."""

    __slots__ = ()


class _Open(Struct, gc=False):
    """A node whose children are still being read. Its pieces begin at `start`."""

    ax: AXNode
    children: Iterator[str]
    start: int
    node: Node | None
    is_block: bool
    in_editor: bool
    in_paragraph: bool = False


def build_tree(
    nodes: Sequence[AXNode],
    facts: Mapping[int, ElementFacts] | None = None,
    frame_owners: Container[int] = (),
) -> Node:
    """The document node. The array may be in any order and hold duplicates or cycles."""
    facts = facts or {}
    unvisited = {node.node_id: node for node in nodes if node.role.value != "InlineTextBox"}
    top = _find_top(unvisited)
    if top is None:
        return Node("document")
    mask_secrets(unvisited, facts)
    del unvisited[top.node_id]
    hide_unseen(unvisited, facts)
    top = put_modal_first(top, unvisited, facts)
    root = Node("document", squash(str(top.name.value or "")), backend_node_id=top.backend_id)
    pieces: list[_Piece] = []
    stack = [_Open(top, iter(top.child_ids), 0, None, True, False)]
    while stack:
        parent = stack[-1]
        for child_id in parent.children:
            if (ax := unvisited.pop(child_id, None)) is None:
                continue
            role = ax.role.value
            if role in _TEXT:
                text = "" if ax.ignored else without_glyphs(str(ax.name.value or ""))
                if fact := facts.get(ax.backend_id):
                    text = "" if fact.password or fact.is_value else text
                    # The DOM marks text that follows the edge of a block which this tree omits.
                    if not fact.inline:
                        pieces.append(None)
                    elif text and fact.gap:
                        follows = bool(fact.generated) and pieces[-1:] == [fact.generated]
                        pieces.insert(len(pieces) - follows, _Gap(fact.gap))
                is_marker = role == "ListMarker" or (parent.in_editor and not ax.backend_id)
                pieces.append("" if is_marker and _is_bullet(text) else text)
                continue
            if ax.backend_id in frame_owners:
                # Whatever role it was given, it must not vanish as an empty wrapper.
                ax = replace(ax, role=AXValue("Iframe"))
            elif role in roles.INLINE and ax.backend_id not in facts and _is_bare(ax):
                # Markup within a sentence is the commonest element, and needs no describing.
                children, start = iter(ax.child_ids), len(pieces)
                stack.append(
                    _Open(ax, children, start, None, False, parent.in_editor, parent.in_paragraph)
                )
                break
            stack.append(_open(ax, parent, pieces, facts, unvisited))
            break
        else:
            _close(stack.pop(), pieces, facts)
    root.children = _merge(pieces)
    return root


def _find_top(nodes: Mapping[str, AXNode]) -> AXNode | None:
    for node in nodes.values():
        if node.role.value == "RootWebArea" and node.parent_id not in nodes:
            return node
    children = {child for node in nodes.values() for child in node.child_ids}
    orphans = (node for node in nodes.values() if node.node_id not in children)
    return next(orphans, next(iter(nodes.values()), None))


def _is_bullet(marker: str) -> bool:
    """A list item already says what its bullet does; a number says more."""
    return not any(c.isalnum() for c in marker)


def _is_bare(ax: AXNode) -> bool:
    return not (ax.ignored or ax.properties or ax.name.value)


def _open(
    ax: AXNode,
    parent: _Open,
    pieces: list[_Piece],
    facts: Mapping[int, ElementFacts],
    unvisited: Mapping[str, AXNode],
) -> _Open:
    fact = facts.get(ax.backend_id)
    is_left_out = ax.ignored or (fact is not None and fact.is_value)
    is_plain_box = fact is None and ax.role.value == "generic" and _is_bare(ax)
    node = None if is_left_out or is_plain_box else describe(ax, fact, parent.in_editor)
    role = node.role if node else "generic"
    editable = (
        [p.value.value for p in ax.properties if p.name == "editable"] if ax.properties else ()
    )
    is_plain_field = editable == ["plaintext"] and not parent.in_editor
    is_opaque = ax.role.value in roles.OPAQUE or is_plain_field or bool(fact and fact.password)
    is_defined_word = role == "term" and parent.in_paragraph
    if fact is not None:
        is_block = not fact.inline
    elif ax.ignored:
        is_block = parent.ax.role.value != "Ruby" and not _is_within_a_line(ax, unvisited)
        if not ax.child_ids and pieces and isinstance(last := pieces[-1], str):
            # An empty block looks just like something hidden. A space suits both.
            pieces.append("" if last[-1:].isspace() else " ")
    else:
        is_block = not (role in roles.INLINE or is_defined_word or ax.role.value in _IN_A_LINE)
    if node is not None and (_is_wrapper(node, ax) or (is_defined_word and not node.states)):
        node = None
    if node is None and is_block:
        pieces.append(None)
    children = iter(() if is_opaque else ax.child_ids)
    in_editor = parent.in_editor or bool(editable)
    in_paragraph = parent.in_paragraph if node is None else role == "paragraph"
    return _Open(ax, children, len(pieces), node, is_block, in_editor, in_paragraph)


def _is_within_a_line(ignored: AXNode, nodes: Mapping[str, AXNode]) -> bool:
    """Plain inline elements are in the tree only for their ::before or ::after."""
    children = [nodes[child] for child in ignored.child_ids if child in nodes]
    if not children or _is_generated(ignored, nodes):
        return True
    others = [child for child in children if not _is_generated(child, nodes)]
    return len(others) < len(children) and all(
        child.role.value in ("StaticText", "link", "image") or child.role.value in roles.INLINE
        for child in others
    )


def _is_generated(ax: AXNode, nodes: Mapping[str, AXNode]) -> bool:
    """Whether this is an inline ::before or ::after, whose content has no DOM node."""
    inside = [nodes[child] for child in ax.child_ids if child in nodes]
    return ax.ignored and bool(inside) and not any(child.backend_id for child in inside)


def describe(ax: AXNode, fact: ElementFacts | None = None, in_editor: bool = False) -> Node:
    """One node by itself, without children."""
    browser_role = str(ax.role.value or "")
    role = roles.aria_role(browser_role)
    # Layout tables and labels are "named" after all that they hold.
    is_furniture = role == "generic" and browser_role not in ("generic", "Abbr")
    name = "" if is_furniture or not ax.name.value else without_glyphs(str(ax.name.value))
    node = Node(role, squash(name))
    node.backend_node_id = ax.backend_id
    if ax.properties:
        node.states = read_states(ax, role, in_editor)
        if role in roles.CONTROLS:
            node.url = next((str(p.value.value) for p in ax.properties if p.name == "url"), None)
    if ax.value.value is not None or ax.properties:
        node.value = read_value(ax, role, fact)
    if ax.description.value:
        description = squash(without_glyphs(str(ax.description.value)))
        # Such as the tooltip "print" on the link "print()".
        if description not in (node.name, node.name.strip("().:…* ")):
            node.description = description
    if fact is not None and fact.implied and role not in roles.CONTROLS:
        role = node.role = fact.implied.role
        node.name = node.name or fact.implied.name
        node.states.pop("focusable", None)
        node.states.update(fact.implied.states)
    if fact is not None and fact.wording:
        _reword(node, fact.wording)
    if fact is not None and fact.states:
        node.states.update(fact.states)
        if node.states.pop("canvas", False) and role == "generic":
            node.role = "canvas"
        if "clickable" in node.states or "scrollable" in node.states:
            node.states.pop("focusable", None)
        if role in roles.CONTROLS:
            node.states.pop("clickable", None)
        if node.value or node.states.get("placeholder") in (node.name, node.description):
            node.states.pop("placeholder", None)
        node.states.update({bound: 0 for bound in ("min", "max") if fact.states.get(bound) == "0"})
    if role == "deletion":
        node.states.pop("struck", None)
    return node


def _reword(node: Node, wording: Wording) -> None:
    node.name = mask_quoted(with_gaps(node.name, wording.name), wording.secrets)
    description = with_gaps(node.description, wording.description)
    node.description = mask_quoted(description, wording.secrets)
    node.value = node.value and mask_quoted(node.value, wording.secrets)


def _is_wrapper(node: Node, ax: AXNode) -> bool:
    if ax.role.value == "Abbr":
        return not node.states
    if node.name or node.states:
        return False
    return node.role in roles.WRAPPERS or node.role in roles.INLINE


def _close(done: _Open, pieces: list[_Piece], facts: Mapping[int, ElementFacts]) -> None:
    node = done.node
    if node is None:
        if done.ax.role.value == "Ruby" and done.ax.description.value:
            pieces.append(f"({done.ax.description.value})")
        if done.is_block:
            pieces.append(None)
        return
    if len(pieces) > done.start:
        node.children = _merge(pieces[done.start :])
        del pieces[done.start :]
        _drop_repeats(node)
    fact = facts.get(node.backend_node_id)
    if fact is not None and fact.table:
        arrange(node, facts)
    if fact is not None and fact.value == "" and _is_editor(node):
        _mark_placeholder(node)
    if fact is not None and fact.hint and node.is_control and not _says_something(node):
        node.states["hint"] = fact.hint
    is_empty = not (node.name or node.children or node.states or node.value)
    is_noise = is_empty and node.role in ("paragraph", "list", "listitem", "status", "alert")
    is_noise |= "covered" in node.states and not node.children
    pieces.append(None if is_noise else _as_one_button(node))


def _as_one_button(node: Node) -> Node:
    """A button or link that holds only another of the same name is one control to a person."""
    if len(node.children) != 1 or node.role not in _PRESSED:
        return node
    [inner] = node.children
    if inner.role not in _PRESSED or (node.name and inner.name != node.name):
        return node
    # A click on the inner one reaches both.
    inner.states = node.states | inner.states
    inner.url, inner.description = inner.url or node.url, inner.description or node.description
    return inner


def _says_something(node: Node) -> bool:
    return any(c.isalnum() for c in node.name) or bool(node.children or node.description)


def _merge(pieces: Sequence[_Piece]) -> list[Node]:
    """Join neighbouring words into text nodes."""
    only = pieces[0] if len(pieces) == 1 else None
    if isinstance(only, str) and not isinstance(only, _Gap):
        return [Node("text", text)] if (text := _tidy(only)) else []
    merged: list[Node] = []
    run: list[str] = []
    for piece in (*pieces, None):
        if isinstance(piece, str):
            if run or not isinstance(piece, _Gap):
                run.append(piece)
            continue
        if run:
            if text := _tidy("".join(run)):
                merged.append(Node("text", text))
            run.clear()
        if piece is not None:
            merged.append(piece)
    return _without_labels(merged) if len(merged) > 1 else merged


def _tidy(text: str) -> str:
    """A line break is only left in preformatted text or by <br>, where layout has meaning."""
    if "\n" not in text.strip():
        return squash(text)
    return "\n".join(line.rstrip() for line in text.split("\n")).strip("\n")


def _without_labels(nodes: list[Node]) -> list[Node]:
    """Drop text that is just the name of the field beside it."""
    labels = set()
    for index, node in enumerate(nodes):
        if node.role in roles.FIELDS and node.name:
            for beside in (index - 1, index + 1):
                text = nodes[beside] if 0 <= beside < len(nodes) else None
                if text is not None and text.role == "text" and text.name == node.name:
                    labels.add(beside)
                    break
    return [node for index, node in enumerate(nodes) if index not in labels] if labels else nodes


def _drop_repeats(node: Node) -> None:
    """Say each thing once: as the name, as the value or as children."""
    children = node.children
    if not children:
        return
    is_unnamed_target = not node.name and node.role == "generic" and "clickable" in node.states
    if is_unnamed_target and _is_only_text(children):
        words = " ".join(child.name for child in children)
        if len(words) <= _CONTENT_AS_NAME:
            node.name, node.children = squash(words), []
    elif node.value and _is_structured_editor(node):
        node.value = None
    elif node.value and _spells(children, node.value):
        inside = (inner for child in children for inner in child.walk())
        if not any(inner.is_control or inner.role == "iframe" for inner in inside):
            node.children = []
        elif _is_editor(node):
            node.value = None
    elif node.name and _spells(children, node.name):
        kept = _more_than_words(children)
        if (
            node.role == "generic"
            and "scrollable" in node.states
            and "clickable" not in node.states
        ):
            # Named by what it holds, a pane would lose its ref whenever that changed.
            node.name = ""
        elif not kept and (node.role not in ("row", "table", "list") or _is_only_text(children)):
            node.children = []
        elif node.role in roles.NAMED_BY_CONTENT:
            node.name_is_content = True
        elif node.role == "heading" or node.role in roles.CONTROLS:
            node.children = kept
    elif node.role in roles.CAPTIONED:
        for end in (0, -1):
            if children[end].role == "text" and children[end].name == node.name:
                del children[end]
                break


def _is_structured_editor(node: Node) -> bool:
    return _is_editor(node) and any(child.role in _STRUCTURE for child in node.children)


def _is_editor(node: Node) -> bool:
    return "editable" in node.states or node.role == "textbox"


def _mark_placeholder(editor: Node) -> None:
    """The only words in an empty editor are those that CSS writes there."""
    inside = [inner for child in editor.children for inner in child.walk()]
    if inside and all(inner.role in ("text", "paragraph") for inner in inside):
        editor.states["placeholder"] = squash(" ".join(inner.name for inner in inside))
        editor.children = []


def _is_only_text(nodes: list[Node]) -> bool:
    return all(node.role == "text" for node in nodes)


def _spells(children: list[Node], text: str) -> bool:
    """Whether the children's words are exactly this text. Stops at the first difference."""
    if len(children) == 1 and children[0].name == text and not children[0].children:
        return True
    letters = without_gaps(text)
    at = 0
    stack = children[::-1]
    while stack:
        node = stack.pop()
        if words := node.name or node.value:
            piece = without_gaps(words)
            if not letters.startswith(piece, at):
                return False
            at += len(piece)
            # A label may stand for content that says something else.
            if node.children and not _is_more_than_words(node):
                return False
        else:
            stack.extend(reversed(node.children))
    return at == len(letters)


def _is_more_than_words(node: Node) -> bool:
    return bool(
        node.is_control
        or node.states
        or node.name_is_content
        or node.role in ("deletion", "heading", "iframe")
        or node.role in roles.ALERTS
        or node.role in roles.DIALOGS
    )


def _more_than_words(children: list[Node]) -> list[Node]:
    """The outermost descendants that a name cannot stand in for."""
    kept = []
    stack = children[::-1]
    while stack:
        node = stack.pop()
        if _is_more_than_words(node):
            kept.append(node)
        else:
            stack.extend(reversed(node.children))
    return kept
