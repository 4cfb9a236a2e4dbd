"""Reads the schema that a running browser serves at /json/protocol."""

import http.client
import ipaddress
import urllib.error
import urllib.request
from urllib.parse import SplitResult, urlsplit

from protocol_gen import schema
from protocol_gen.errors import GeneratorError

_TIMEOUT_S = 10
_HTTP_SCHEMES = {"http": "http", "https": "https", "ws": "http", "wss": "https"}


def fetch_domains(endpoint: str) -> list[schema.Domain]:
    """`endpoint` is a port, host:port, or an http(s) or ws(s) URL."""
    url = protocol_url(endpoint)
    shown = url._replace(query="").geturl()  # The query may hold a token.
    proxies: dict[str, str] | None = {} if _is_loopback(url.hostname or "") else None
    opener = urllib.request.build_opener(urllib.request.ProxyHandler(proxies))
    try:
        with opener.open(url.geturl(), timeout=_TIMEOUT_S) as response:
            document = response.read()
    except urllib.error.HTTPError as error:
        cause = f"HTTP {error.code}"
    except OSError as error:
        cause = str(getattr(error, "reason", error))
    except (http.client.HTTPException, ValueError) as error:
        cause = type(error).__name__
    else:
        return schema.parse(document, shown)
    raise GeneratorError(
        f"Could not read {shown} ({cause}). "
        "Start the browser with --remote-debugging-port=PORT and give that port."
    )


def protocol_url(endpoint: str) -> SplitResult:
    if endpoint.isdigit():
        endpoint = f"localhost:{endpoint}"
    try:
        url = urlsplit(endpoint if "://" in endpoint else f"http://{endpoint}")
        has_port = url.port is not None or "://" in endpoint
        usable = has_port and url.scheme in _HTTP_SCHEMES and url.hostname and not url.username
    except ValueError:
        usable = False
    if not usable:
        raise GeneratorError(
            "That is not an endpoint. Give a port, host:port, or an http(s) or ws(s) URL "
            "without a user name."
        )
    prefix = url.path.partition("/devtools/")[0].partition("/json")[0].rstrip("/")
    return url._replace(
        scheme=_HTTP_SCHEMES[url.scheme], path=f"{prefix}/json/protocol", fragment=""
    )


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
