"""The strategies that find an element alone in Clippi, which takes the first match, hidden or not.

Clippi knows `testId`, `aria`, `css` and `text`, narrows none of them, and enters no frame or
shadow root.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from cdp_client.chains.build import Evidence, css_string, is_lasting
from cdp_client.elements.chain import Chain, Strategy, StrategyType
from cdp_client.util.test_ids import USUAL_ATTRIBUTE

_TYPES: dict[str, StrategyType] = {USUAL_ATTRIBUTE: "testId", "aria-label": "aria"}
# Clippi puts a value between quotes as it is.
_NEEDS_ESCAPE = re.compile(r'["\\\x00-\x1f]')
_QUOTED = re.compile(r"""\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")
_NOT_CSS = re.compile(r":(visible(?![\w-])|(has-text|text-is|text)\()")
_POSITION = re.compile(r" > |:(nth|first|last)-")


def _attribute_of(strategy: Strategy) -> str | None:
    return {"testId": strategy.attribute or USUAL_ATTRIBUTE, "aria": "aria-label"}.get(
        strategy.type
    )


def as_css(strategy: Strategy) -> str | None:
    """The same strategy in CSS, if it can be."""
    if attribute := _attribute_of(strategy):
        escaped = re.sub(r"[:.]", r"\\\g<0>", attribute)
        return f"[{escaped}={css_string(strategy.value)}]"
    return strategy.value if strategy.type == "css" else None


def is_narrowed(strategy: Strategy) -> bool:
    return bool(strategy.record or strategy.within or (strategy.type == "css" and strategy.name))


def _understood(strategies: list[Strategy]) -> Iterator[Strategy]:
    for one in strategies:
        if one.type in ("role", "xpath") or is_narrowed(one) or not one.value.strip():
            continue
        if one.type == "css" and _NOT_CSS.search(_QUOTED.sub("", one.value)):
            continue
        attribute = _attribute_of(one)
        if attribute and (_TYPES.get(attribute) != one.type or _NEEDS_ESCAPE.search(one.value)):
            yield Strategy("css", as_css(one) or "")
        else:
            yield Strategy(one.type, one.value, tag=one.tag if one.type == "text" else None)


def clippi_strategies(chain: Chain) -> list[Strategy]:
    """What to give Clippi for a chain."""
    return list(_understood(chain.strategies if chain.clippi is None else chain.clippi))


def unique_in_clippi(strategies: list[Strategy], evidence: Evidence) -> list[Strategy] | None:
    """A chain's `clippi`: None if what Clippi understands of its strategies will do."""
    own, understood, unique = evidence.element, list(_understood(strategies)), []
    for way in evidence.unique_css:
        name, value = way.attributes[0] if way.attributes else ("", "")
        plain = Strategy(_TYPES.get(name, "css"), value)
        strategy = plain if as_css(plain) == way.css else Strategy("css", way.css)
        # Most classes say how an element looks. The chain has the one, if any, that names it.
        is_telling = name != "class" or strategy in understood
        if is_telling and all(is_lasting(*attribute) for attribute in way.attributes):
            unique.append(strategy)
    text = [Strategy("text", own.text, tag=own.tag)] * evidence.has_unique_text
    if understood and all(one in (*unique, *text) for one in understood):
        # Next to a narrowed strategy, only the list shows that the others were tried.
        return understood if any(map(is_narrowed, strategies)) else None
    # The last ones lead from an ancestor, child by child, and a redesign is likely to break them.
    named = [one for one in unique if not is_by_path(one)]
    return list(_understood([*named[:2], *text] or unique[:1]))


def is_by_path(strategy: Strategy) -> bool:
    return strategy.type == "css" and bool(_POSITION.search(_QUOTED.sub("", strategy.value)))


def with_clippi(strategies: list[Strategy], evidence: Evidence) -> Chain:
    return Chain(strategies, unique_in_clippi(strategies, evidence))
