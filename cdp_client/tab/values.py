"""Values on their way into a page's script and out of it.

They travel as JSON text, since the protocol's own forms lose NaN, BigInt, dates and proxies.
"""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from cdp_client.errors import EvaluationError, InvalidInputError
from cdp_client.protocol import runtime
from cdp_client.tab.world import Remote
from cdp_client.util.json_text import load_json

_LARGEST_EXACT = 2**53

# Takes what `pack` made, and returns the list of arguments.
UNPACK = """((text, specials) => {
  const args = JSON.parse(text);
  for (const [path, isBig, digits] of specials) {
    const key = path.pop();
    path.reduce((inner, step) => inner[step], args)[key] = isBig ? BigInt(digits) : +digits;
  }
  return args;
})"""

# Writes `this` in the JSON that Python reads, which has NaN and integers of any size.
WRITE = """function () {
  const open = [], quote = text => JSON.stringify(`${text}`.toWellFormed());
  const write = value => {
    if (value === null || value === undefined) return 'null';
    if (typeof value === 'string') return quote(value);
    if (typeof value === 'function' || typeof value === 'symbol') return `"<${typeof value}>"`;
    if (typeof value !== 'object') return Object.is(value, -0) ? '-0.0' : `${value}`;
    if (open.includes(value)) throw 'it refers to itself';
    if (open.push(value) > 200) throw 'it is nested too deeply';
    const text = writeObject(value);
    open.pop();
    return text;
  };
  const list = items => `[${items.map(write).join()}]`;
  const record = pairs => {
    const keys = pairs.map(([key]) => quote(typeof key === 'string' ? key : write(key)));
    if (new Set(keys).size < keys.length) throw 'two of its keys are the same as text';
    return `{${pairs.map(([, x], place) => `${keys[place]}:${write(x)}`).join()}}`;
  };
  const writeObject = value => {
    if (value.window === value) return '"<window>"';
    if (Array.isArray(value)) return list([...value]);
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    // These two may have their members hidden by named elements.
    if (kind === 'HTMLFormElement') return '"<form>"';
    if (kind === 'HTMLDocument') return '"<node>"';
    if (kind !== 'Object' && value.nodeType) return quote(`<${value.localName || 'node'}>`);
    if (typeof value.toJSON === 'function') return write(value.toJSON());
    if (kind === 'Object') return record(Object.entries(value));
    if (/^(Error|DOMException|RegExp)$/.test(kind)) return quote(value);
    if (/^(String|Number|Boolean|BigInt)$/.test(kind)) return write(value.valueOf());
    if (kind === 'Promise') return '"<promise>"';
    if (kind === 'ArrayBuffer') return list([...new Uint8Array(value)]);
    if (kind === 'Map') return record([...value]);
    if (value[Symbol.iterator]) return list([...value]);
    const pairs = [];
    for (const key in value) if (typeof value[key] !== 'function') pairs.push([key, value[key]]);
    return record(pairs);
  };
  return write(this);
}"""


def pack(args: Sequence[object]) -> list[runtime.CallArgument]:
    """The arguments as JSON, and the places of the numbers that JSON cannot hold."""
    specials: list[tuple[list[str | int], bool, str]] = []

    def plain(value: object, path: list[str | int]) -> object:
        if isinstance(value, Mapping):
            if not all(isinstance(key, str | int) and not isinstance(key, bool) for key in value):
                raise TypeError("a dict's keys must be strings or integers")
            return {key: plain(item, [*path, key]) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [plain(item, [*path, place]) for place, item in enumerate(value)]
        is_big = isinstance(value, int) and abs(value) > _LARGEST_EXACT
        if is_big or (isinstance(value, float) and not math.isfinite(value)):
            specials.append((path, is_big, json.dumps(value)))
            return None
        return value

    try:
        text = json.dumps(plain(list(args), []))
    except (TypeError, ValueError, RecursionError) as error:
        reason = "it holds itself or is too deep" if isinstance(error, RecursionError) else error
        raise InvalidInputError(
            f"An argument cannot be sent to the page: {reason}.",
            hint="Pass only strings, numbers, booleans, None, lists and dicts.",
        ) from None
    return [runtime.CallArgument(value=text), runtime.CallArgument(value=specials)]


def read_primitive(remote: Remote) -> Any:
    text = remote.unserializable_value
    if text is None:
        return f"<{remote.type}>" if remote.type in ("function", "symbol") else remote.value
    return read_written(text.removesuffix("n")) if text.endswith("n") else float(text)


def read_written(text: str) -> Any:
    try:
        return load_json(text)
    except (TypeError, ValueError):
        raise EvaluationError(
            "The script's result cannot be read: the page has replaced JSON.stringify, or a "
            f"number has over {sys.get_int_max_str_digits()} digits.",
            hint="Return a string instead.",
        ) from None
