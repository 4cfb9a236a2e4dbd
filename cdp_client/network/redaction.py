"""Headers, bodies and log lines with their secrets masked."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import unquote

from cdp_client.util.json_text import load_json
from cdp_client.util.masking import MASK, Span, mask_spans
from cdp_client.util.secret_names import (
    is_code_or_key,
    is_count,
    is_secret_name,
    is_secret_parameter,
    shaped_like_secrets,
)
from cdp_client.util.typed_secrets import typed_secrets
from cdp_client.util.urls import is_oauth_code, redact_encoded, redact_url

_ALSO_SECRET = re.compile(
    r"(?:cookies?|[cx]srf\w*|(?<![a-z])(?:session|sid))\W*\Z|password"
    # The only header that a page can give a WebSocket, so tokens travel in it.
    r"|sec-websocket-protocol",
    re.IGNORECASE,
)
# `name=`, `name: ` and `"name": `, also inside a JSON string.
_LABEL = re.compile(r"""(?<![\w%\[\]-])([\w%\[\]-]{1,80})(?:\\?["'])?[ \t]*([:=])[ \t]*""")
_VALUE = re.compile(
    r"""\\".*?(?:\\"|$)|"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?"""
    r"""|(?:(?:Bearer|Basic|Token) )?[^\s&"'<>{}]+""",
    re.MULTILINE,
)
_REST_OF_LINE = re.compile(r"""[^\r\n"'][^\r\n]*""")
_BRACKET = re.compile(r"""[\[\]{}]|\\".*?\\"|"(?:\\.|[^"\\])*"|'[^'\n]*'""")
_FORM_PART = re.compile(
    r'(; name="([^"\r\n]*)"[^\r\n]*\r\n(?:[^\r\n]+\r\n)*\r\n)(.*?)(?=\r\n--|\Z)', re.S
)
_TAG = re.compile(r"<(?:input|meta)\b[^<>]*", re.IGNORECASE)
_TAG_NAME = re.compile(r"""\b(?:name|type|id)=["']?([^\s"']+)""", re.IGNORECASE)
_TAG_VALUE = re.compile(r"""(\b(?:value|content)=)(?:"[^"]*"|'[^']*'|\S+)""", re.IGNORECASE)
_ELEMENT = re.compile(r"(<([\w:-]+)(?:\s[^<>]*)?>)[^<]+")


class Redactor:
    """`reveal` names the headers and fields that were asked for."""

    def __init__(self, reveal: Iterable[str] = ()) -> None:
        self._reveal = {name.casefold() for name in reveal}

    def hides(self, name: str) -> bool:
        is_secret = is_secret_name(name) or _ALSO_SECRET.search(name[-64:]) is not None
        return is_secret and unquote(name).casefold() not in self._reveal

    def url(self, url: str) -> str:
        return self._labelled(redact_url(url, self._reveal))

    def headers(self, headers: Mapping[str, str]) -> dict[str, str]:
        return {
            name: value if name.lower() == "content-length" else self._field(name, value)
            for name, value in headers.items()
        }

    def body(self, text: str) -> str:
        try:
            data = load_json(text)
            masked = self.data(data)
        except (ValueError, RecursionError):
            return self.text(text)
        return text if masked == data else json.dumps(masked, ensure_ascii=False)

    def data(self, value: Any, *, is_cookie: bool = False) -> Any:
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, list):
            return [self.data(item, is_cookie=is_cookie) for item in value]
        if type(value) is int and self._by_value(str(value)) != str(value):
            return MASK
        if not isinstance(value, dict):
            return value
        masked = {key: self._field(key, item) for key, item in value.items()}
        # Cookies, and headers and fields in lists, are named beside their values.
        name = value.get("name")
        if isinstance(name, str) and "value" in value:
            if name.casefold() in self._reveal:
                masked["value"] = value["value"]
            elif is_cookie or self.hides(name):
                masked["value"] = MASK
        return masked

    def text(self, text: str) -> str:
        def in_tag(tag: re.Match[str]) -> str:
            is_secret = any(map(self.hides, _TAG_NAME.findall(tag[0])))
            return _TAG_VALUE.sub(rf'\1"{MASK}"', tag[0]) if is_secret else tag[0]

        def after_name(found: re.Match[str]) -> str:
            return found[1] + MASK if self.hides(found[2]) else found[0]

        # First, as a name's value may seem to end in the middle of one.
        text = self._by_value(text)
        text = _ELEMENT.sub(after_name, _FORM_PART.sub(after_name, _TAG.sub(in_tag, text)))
        text = self._labelled(text)
        return re.sub(r"(://[^\s/?#:]*:)[^\s/?#]+@", rf"\1{MASK}@", text)

    def _by_value(self, text: str) -> str:
        spans = shaped_like_secrets(text) + typed_secrets.spans(text, short_too=True)
        return mask_spans(text, spans, keep=self._asked_for(text))

    def _asked_for(self, text: str) -> Iterator[Span]:
        for part in _FORM_PART.finditer(text) if self._reveal else ():
            if part[2].casefold() in self._reveal:
                yield part.span(3)
        for label in _LABEL.finditer(text) if self._reveal else ():
            if unquote(label[1]).casefold() in self._reveal:
                yield label.end(), _value_end(text, label)

    def _field(self, name: str, value: Any) -> Any:
        if name.casefold() in self._reveal:
            return value
        if name == "cookies" and isinstance(value, list):
            return [self.data(it, is_cookie=True) if isinstance(it, dict) else MASK for it in value]
        # The protocol's own session ids are no secret, and later commands need them.
        is_handle = name == "sessionId" and re.fullmatch(r"[0-9A-F]{32}", str(value))
        if is_handle or value is None or isinstance(value, bool):
            return value
        if isinstance(value, dict | list):
            return MASK if self.hides(name) else self.data(value)
        is_code = isinstance(value, str) and is_code_or_key(name, value)
        if is_code or (self.hides(name) and not is_count(name, str(value))):
            return MASK
        return self.data(value)

    def _hides_value(self, label: re.Match[str], value: str) -> bool:
        name = label[1]
        if self.hides(name):
            return not is_count(name, value)
        if _is_parameter(label):
            return is_secret_parameter(name, value) or is_oauth_code(name, label.string)
        return is_code_or_key(name, value.strip("\\\"',"))

    def _labelled(self, text: str) -> str:
        pieces: list[str] = []
        done = 0
        for label in _LABEL.finditer(text):
            if label.start() < done or unquote(label[1]).casefold() in self._reveal:
                continue
            may_be_secret = label[1].lower() in ("code", "key")
            if not (_is_parameter(label) or may_be_secret or self.hides(label[1])):
                continue
            value = text[label.end() : _value_end(text, label)]
            if value and self._hides_value(label, value):
                mark = value[0] if value[0] in "\"'" else ""
                shown = f"{mark}{MASK}{mark}"
            else:
                shown = value if re.search("[=\"']", value) else redact_encoded(value, self._reveal)
            if shown != value:
                pieces += (text[done : label.end()], shown)
                done = label.end() + len(value)
        return "".join(pieces) + text[done:]


def _is_parameter(label: re.Match[str]) -> bool:
    return label[2] == "=" and (not label.start() or label.string[label.start() - 1] in "?&#")


def _value_end(text: str, label: re.Match[str]) -> int:
    start = label.end()
    if label[2] == ":" and text.startswith(("[", "{"), start):
        depth = 0
        for mark in _BRACKET.finditer(text, start):
            depth += (mark[0] in "[{") - (mark[0] in "]}")
            if not depth:
                return mark.end()
        return len(text)
    is_header = label[2] == ":" and label[1].lower().endswith(("cookie", "authorization"))
    value = (is_header and _REST_OF_LINE.match(text, start)) or _VALUE.match(text, start)
    return value.end() if value else start
