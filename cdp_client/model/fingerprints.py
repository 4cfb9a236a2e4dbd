"""What makes an element the one that was shown: its role, name, record and question."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from cdp_client.model.ax import ElementFacts, Record
from cdp_client.model.node import Node

Cells = tuple[str, ...]

_DIGITS = re.compile(r"\d+(?:[.,:]\d+)*")
_USES = {"scrollable", "clickable"}
_LETTER = re.compile(r"[^\W\d_]")
_WORDS = re.compile(r"[^\W\d_]+")
_TOGGLE_WORDS = (
    "play pause resume|start stop pause resume|show hide|more less fewer|expand collapse"
    "|open close|on off|enable disable|light dark|add remove|edit save done|in out"
    "|maximize minimize restore|ascending descending|select deselect|connect disconnect"
)
# These move through a card's contents, and so belong to none of them.
_PAGER = re.compile(
    r"\W*(next|prev|previous|back|continue|(load|show) more)( page| step)?\W*", re.I
)
# These lead from one question of a dialog to another.
_STEPPER = re.compile(r"\W*(go (to )?(the )?)?(next|prev|previous|back)\b.*", re.I)
_CLOSER = re.compile(r"\W*(close|cancel|dismiss|x|\u00d7)\W*", re.I)
_FAILURE = re.compile(
    r"[^?]*\b(failed|error|wrong|invalid|required|could ?n.t|unable|try again)\b[^?]*", re.I
)
_TOGGLES = [set(words.split()) for words in _TOGGLE_WORDS.split("|")]


@dataclass(slots=True)
class Fingerprint:
    node: int
    role: str
    name: str
    signature: str | None = None
    # The text of every record around it, innermost first.
    surroundings: tuple[Cells, ...] = ()
    # The leading cells that identify its record; more than one where duplicates need it.
    record: tuple[Cells, ...] = ()
    # No other element has this role, name and record. None if no others were looked at.
    unique: bool | None = True
    # Another element differs from it by a number at most, and no record tells them apart.
    has_lookalike: bool = False
    has_like_sibling: bool = False
    # A digest of the records that hold its lookalikes.
    peers: int = 0
    # The passages in which the dialog around it asks something.
    question: Cells = ()

    @property
    def record_label(self) -> str:
        return " / ".join(" ".join(cells) for cells in self.record)

    def is_in(self, surroundings: Sequence[Cells]) -> bool:
        """Whether these records still begin with the labels that identified it."""
        return all(
            any(
                cells[: len(label)] == label or self._has_grown_into(cells, label)
                for cells in surroundings
            )
            for label in self.record
        )

    def is_asked(self, question: Cells) -> bool:
        """Whether its dialog says all that it did and, for an answer, at most a failure more."""
        if not all(passage in question for passage in self.question):
            return False
        if self.role != "button" or _STEPPER.fullmatch(self.name) or _CLOSER.fullmatch(self.name):
            return True
        return all(passage in self.question or _FAILURE.fullmatch(passage) for passage in question)

    def _has_grown_into(self, cells: Cells, label: Cells) -> bool:
        """Whether a labelled record only gained text, such as a message in front."""
        return any(
            old[: len(label)] == label and _is_subsequence(old, cells) for old in self.surroundings
        )

    def reads_the_same(self, surroundings: Sequence[Cells]) -> bool:
        """Whether its records' other cells also kept their words, numbers aside."""
        now = [_wording(cells) for cells in surroundings]
        labelled = (
            c for c in self.surroundings if any(c[: len(one)] == one for one in self.record)
        )
        return (own := next(labelled, None)) is None or _wording(own) in now


def _is_subsequence(few: Cells, many: Cells) -> bool:
    rest = iter(many)
    return all(cell in rest for cell in few)


def _wording(cells: Cells) -> list[str]:
    return _WORDS.findall(" ".join(cells))


def leading_label(cells: Cells) -> Cells:
    """The cells up to the first with a letter, since a row number alone names nothing."""
    first = next((index for index, cell in enumerate(cells) if _LETTER.search(cell)), 0)
    return cells[: first + 1]


def likeness(print_: Fingerprint) -> tuple[str, str]:
    """Equal for lookalikes: elements that differ by a number at most."""
    return print_.role, _DIGITS.sub("0", print_.name)


def take_fingerprints(
    nodes: Iterable[Node], facts: dict[int, ElementFacts], records: Sequence[Record]
) -> list[Fingerprint]:
    """One fingerprint for each node of a document."""
    prints = []
    lookalikes: dict[tuple[str, str], list[Fingerprint]] = defaultdict(list)
    families: list[tuple[object, object]] = []

    # The controls of one row have the same records.
    @cache
    def surroundings(indexes: tuple[int, ...]) -> tuple[Cells, ...]:
        return tuple(records[index].cells for index in indexes)

    @cache
    def own_record(indexes: tuple[int, ...]) -> tuple[Cells, ...]:
        return _own_record([records[index] for index in indexes if not records[index].doubtful])

    for node in nodes:
        fact = facts.get(node.backend_node_id) or ElementFacts()
        # A pane's hint comes and goes with what it holds.
        is_pane = node.role == "generic" and node.states.keys() & _USES == {"scrollable"}
        name = node.name or ("" if is_pane else str(node.states.get("hint", "")))
        if not name and "clickable" in node.states:
            name = node.text[:100]
        print_ = Fingerprint(node.backend_node_id, node.role, name, fact.signature)
        print_.surroundings = surroundings(fact.records)
        if node.role != "tab" and not _PAGER.fullmatch(name):
            print_.record = own_record(fact.records[1:] if fact.labels_record else fact.records)
        if fact.question and not _STEPPER.fullmatch(name):
            print_.question = fact.question
        prints.append(print_)
        lookalikes[likeness(print_)].append(print_)
        # "Remove Ada" and "Remove Bo" are like siblings wherever they stand.
        verb = name.partition(" ")[0] if " " in name and not print_.record else id(print_)
        families.append(((node.role, fact.kin or id(print_)), (node.role, str(verb))))
    for group in lookalikes.values():
        if len(group) > 1:
            _tell_apart(group)
            peers = hash(tuple(print_.record for print_ in group))
            for print_ in group:
                print_.peers = peers
    sizes = Counter(key for family in families for key in family)
    for print_, family in zip(prints, families, strict=True):
        print_.has_like_sibling = any(sizes[key] > 1 for key in family)
    return prints


def _own_record(around: Sequence[Record]) -> tuple[Cells, ...]:
    worded = [record for record in around if any(_LETTER.search(cell) for cell in record.cells)]
    best = [record for record in worded if record.explicit] or worded or around
    return (leading_label(best[0].cells),) if best else ()


def _clue(level: int, length: int | None) -> Callable[[Fingerprint], Cells]:
    def read(print_: Fingerprint) -> Cells:
        cells = print_.surroundings[level] if level < len(print_.surroundings) else ()
        return leading_label(cells) if length is None else cells[:length]

    return read


# Tried in order: the label of each record outwards, then more and more cells of the nearest two.
_CLUES = [_clue(level, None) for level in range(4)]
_CLUES += [_clue(level, length) for length in range(2, 7) for level in range(2)]


def _split(
    group: list[Fingerprint], key: Callable[[Fingerprint], object]
) -> list[list[Fingerprint]]:
    parts = defaultdict(list)
    for print_ in group:
        parts[key(print_)].append(print_)
    return list(parts.values())


def _tell_apart(lookalikes: list[Fingerprint]) -> None:
    """Lengthen records, only as far as it helps, until they differ."""
    groups = [part for part in _split(lookalikes, lambda p: p.record) if len(part) > 1]
    for clue in _CLUES:
        if not groups:
            break
        remaining = []
        for group in groups:
            parts = _split(group, clue)
            for print_ in group if len(parts) > 1 else ():
                if cells := clue(print_):
                    longer = (label for label in print_.record if cells[: len(label)] != label)
                    print_.record = (*longer, cells)
            remaining += [part for part in parts if len(part) > 1]
        groups = remaining
    for group in groups:
        names = Counter(print_.name for print_ in group)
        for print_ in group:
            print_.has_lookalike, print_.unique = True, names[print_.name] == 1


def may_be_renamed(then: Fingerprint, now: Fingerprint) -> bool:
    """Whether a new name is this element's new state, rather than another element's name."""
    if then.has_lookalike or now.has_lookalike:
        return False
    if not (then.has_like_sibling or now.has_like_sibling):
        return True
    if then.record and then.record[0][0] in then.name and then.record[0][0] in now.name:
        return True
    old, new = (_WORDS.findall(name.casefold()) for name in (then.name, now.name))
    if not old or not new or old == new:
        return old == new or bool(then.record)
    if _is_inflection(old[0], new[0]) and (len(old) == 1 or len(new) == 1):
        return True
    changed = [(a, b) for a, b in zip(old, new, strict=False) if a != b]
    return (
        len(old) == len(new)
        and len(changed) >= 1
        and any({*changed[0]} <= words for words in _TOGGLES) | _is_inflection(*changed[0])
        and all({*pair} <= {"to", "from"} for pair in changed[1:])
    )


def _is_inflection(one: str, other: str) -> bool:
    """Save and Saving, Copy and Copied, Follow and Unfollow."""
    short, long = sorted((one, other), key=len)
    if long == "un" + short:
        return True
    return len(short) > 2 and long.startswith(short[:-1]) and long.endswith(("ed", "ing"))
