"""URLs as people type them, and URLs made safe to show."""

from __future__ import annotations

import re
from urllib.parse import unquote, urlsplit

from cdp_client.errors import InvalidInputError

MASK = "***"

_NETWORK_SCHEMES = frozenset({"http", "https"})
_OTHER_SCHEMES = frozenset(
    {"about", "blob", "chrome", "chrome-extension", "data", "devtools", "edge", "file"}
    | {"qrc", "view-source"}
)
_NEVER_PAGES = frozenset({"javascript", "mailto", "tel", "ws", "wss", "ftp"})
_LOCAL_SUFFIXES = (".localhost", ".local", ".internal", ".test")
_URL_HINT = "Give a URL such as https://example.com, example.com or localhost:3000."

_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):", re.IGNORECASE)
_AUTHORITY = re.compile(
    r"(?:[^/?#@\s]+@)?(?P<host>\[[0-9a-fA-F:.]+\]|[\w-]+(?:\.[\w-]+)*\.?)"
    r"(?::(?P<port>[0-9]{1,5}))?(?=[/?#]|\Z)"
)
_IPV4 = re.compile(r"[0-9]{1,3}(?:\.[0-9]{1,3}){3}")

_PASSWORD = re.compile(r"(://[^/?#:]*:)[^/?#]+@")
_PARAMETER_NAME = re.compile(r"[?&#;]([^?&#;=]+)=(?=[^&#])")
_VALUE_END = re.compile(r"[&#]|\Z")
_CAMEL_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")
_SECRET_NAME = re.compile(
    r"(?:pass(?:word|wd|phrase|code)|token|secret|credentials?|signature|authorization"
    r"|(?:api|access|secret|private|auth|signing|subscription|session|license)[^a-z]?key"
    r"|sess(?:ion)?[^a-z]?id|password[^a-z]?confirm(?:ation)?"
    r"|(?<![a-z])(?:pass|pwd|auth|jwt|otp|sig|bearer))[^a-z]*\Z"
)


def normalize_url(text: str) -> str:
    """Complete an address as typed: https for public names, http for local ones and IPs."""
    url = text.strip()
    if not url:
        raise InvalidInputError("The URL is empty.", hint=_URL_HINT)
    found = _SCHEME.match(url)
    scheme = found[1].lower() if found else ""
    if scheme in _NETWORK_SCHEMES:
        return _checked(url)
    if found and scheme not in _NEVER_PAGES:
        rest = url[found.end() :]
        if rest.startswith("//") and set(scheme) <= set("https"):
            raise _refusal(url, f"its scheme {scheme!r} looks like a misspelt http or https")
        # Embedded hosts register schemes of their own, such as app://.
        if rest.startswith("//") or (scheme in _OTHER_SCHEMES and not _is_port(rest)):
            return url
    if scheme in _NEVER_PAGES:
        raise _refusal(url, f"a tab cannot show {scheme}: URLs")
    return _checked(f"{_scheme_for(url)}://{url}")


def _is_port(rest: str) -> bool:
    return re.match(r"[0-9]+(?:[/?#]|\Z)", rest) is not None


def _scheme_for(address: str) -> str:
    found = _AUTHORITY.match(address)
    if not found:
        raise _refusal(address, "it does not start with a scheme or a host name")
    host, port = found["host"].lower().rstrip("."), found["port"]
    is_ip = host.startswith("[") or _IPV4.fullmatch(host) is not None
    if not is_ip and host.rpartition(".")[2].isdigit():
        raise _refusal(address, "its host is neither a name nor an IP address")
    if "." not in host and not is_ip and host != "localhost" and port is None:
        raise _refusal(address, "it has no scheme, domain or port")
    if port is not None:
        return "https" if int(port) in (443, 8443) else "http"
    return "http" if is_ip or host == "localhost" or host.endswith(_LOCAL_SUFFIXES) else "https"


def _checked(url: str) -> str:
    try:
        parts = urlsplit(url)
        host, _ = parts.hostname, parts.port
    except ValueError:
        raise _refusal(url, "its host or port is malformed") from None
    if not host or any(character.isspace() for character in host):
        raise _refusal(url, "it has no valid host name")
    return url


def _refusal(text: str, reason: str) -> InvalidInputError:
    shown = redact_url(text) if "://" in text else redact_url(f"://{text}")[3:]
    return InvalidInputError(f"{shown!r} is not a URL to open: {reason}.", hint=_URL_HINT)


def redact_url(url: str) -> str:
    """Mask the userinfo password, and the parameters whose names say that they are secret."""
    if "@" in url:
        url = _PASSWORD.sub(rf"\1{MASK}@", url)
    if "=" not in url:
        return url
    pieces: list[str] = []
    done = 0
    for parameter in _PARAMETER_NAME.finditer(url):
        if parameter.start() >= done and is_secret_name(parameter[1]):
            pieces += (url[done : parameter.end()], MASK)
            end = _VALUE_END.search(url, parameter.end())
            done = end.start() if end else len(url)
    return "".join(pieces) + url[done:]


def is_secret_name(name: str) -> bool:
    # Only the end of a name decides: `csrf_token` is a secret and `token_type` is not.
    words = _CAMEL_HUMP.sub("_", unquote(name[-64:])).lower()
    return _SECRET_NAME.search(words) is not None
