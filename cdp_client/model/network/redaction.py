"""Headers, bodies and log lines with their secrets masked, judged by their names."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from cdp_client.model.urls import MASK, is_secret_name, redact_url

_ALSO_SECRET = re.compile(
    r"(?:cookies?|[cx]srf\w*|(?<![a-z])(?:pin|cv[cv]|session|sid)|card.?number|code.verifier)\W*\Z"
    r"|password",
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
_BARE_TOKEN = re.compile(r"(?<=Bearer )[\w.~+/=-]{8,}|\beyJ[\w-]{6,}\.[\w-]{6,}\.[\w-]*")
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
        return is_secret and name.casefold() not in self._reveal

    def url(self, url: str) -> str:
        return self._labelled(url) if self._reveal else redact_url(self._labelled(url))

    def headers(self, headers: Mapping[str, str]) -> dict[str, str]:
        return {name: self._field(name, value) for name, value in headers.items()}

    def body(self, text: str) -> str:
        try:
            data = json.loads(text)
            masked = self.data(data)
        except (ValueError, RecursionError):
            return self.text(text)
        return text if masked == data else json.dumps(masked, ensure_ascii=False)

    def data(self, value: Any, *, is_cookie: bool = False) -> Any:
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, list):
            return [self.data(item, is_cookie=is_cookie) for item in value]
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

        text = _ELEMENT.sub(after_name, _FORM_PART.sub(after_name, _TAG.sub(in_tag, text)))
        text = self._labelled(_BARE_TOKEN.sub(MASK, text))
        return re.sub(r"(://[^\s/?#:]*:)[^\s/?#]+@", rf"\1{MASK}@", text)

    def _field(self, name: str, value: Any) -> Any:
        if name.casefold() in self._reveal:
            return value
        if name == "cookies" and isinstance(value, list):
            return [self.data(it, is_cookie=True) if isinstance(it, dict) else MASK for it in value]
        # The protocol's own session ids are no secret, and later commands need them.
        is_handle = name == "sessionId" and re.fullmatch(r"[0-9A-F]{32}", str(value))
        if self.hides(name) and not (is_handle or value is None or isinstance(value, bool)):
            return MASK
        return self.data(value)

    def _labelled(self, text: str) -> str:
        pieces: list[str] = []
        done = 0
        for label in _LABEL.finditer(text):
            if label.start() < done or not self.hides(label[1]):
                continue
            is_header = label[2] == ":" and label[1].lower().endswith(("cookie", "authorization"))
            whole = _REST_OF_LINE.match(text, label.end()) if is_header else None
            if value := whole or _VALUE.match(text, label.end()):
                mark = value[0][0] if value[0][0] in "\"'" else ""
                pieces += (text[done : value.start()], f"{mark}{MASK}{mark}")
                done = value.end()
        return "".join(pieces) + text[done:]
