"""The flags of `cdp mcp`."""

from __future__ import annotations

import argparse
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from cdp_client.errors import InvalidInputError
from cdp_client.mcp.allow_list import AllowList, Origin
from cdp_client.mcp.tool_list import GROUPS
from cdp_client.ops.settings import Settings
from cdp_client.util.proxy import parse_proxy
from cdp_client.util.text import decode_text, printable, quote
from cdp_client.wire.endpoint import parse_endpoint

_NAME = re.compile(r"[A-Za-z_][\w.-]*", re.ASCII)


@dataclass(frozen=True)
class Options:
    settings: Settings
    headed: bool
    proxy: str | None
    groups: frozenset[str]
    allow_list: AllowList
    secrets: dict[str, str]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized"):
            # Only the options are repeated: an unquoted header leaves its token here.
            message = " ".join(["Not understood:", *re.findall(r" (--[a-z-]+)", message)])
        raise InvalidInputError(message, hint="Run `cdp mcp --help` to see what it takes.")


def parser() -> argparse.ArgumentParser:
    made = _Parser(
        prog="cdp mcp",
        description="Serve the browser to an MCP client over standard input and output.",
        allow_abbrev=False,
        add_help=False,
    )

    def repeatable(flag: str, metavar: str, text: str) -> None:
        made.add_argument(flag, metavar=metavar, help=text, action="append", default=[])

    made.add_argument("--cdp", metavar="ENDPOINT", help="Attach to a running browser (CDP_URL).")
    repeatable("--header", "NAME:VALUE", "A header for a hosted endpoint. Repeatable.")
    made.add_argument("--headed", action="store_true", help="Launch the browser with a window.")
    made.add_argument("--proxy", metavar="PROXY", help="Launch it behind this proxy (CDP_PROXY).")
    made.add_argument(
        "--timeout", type=float, metavar="SECONDS", help="Allowed for each step (CDP_TIMEOUT)."
    )
    repeatable("--tools", "GROUPS", f"More tools, with commas: {', '.join(GROUPS)}, or all.")
    repeatable("--allow-dir", "FOLDER", "A folder whose files may be read and written. Repeatable.")
    repeatable(
        "--allowed-origins",
        "ORIGINS",
        "All that pages may reach, with commas: https://example.com, *.example.com, localhost:*.",
    )
    repeatable("--secret", "NAME", "An environment variable to fill by name, unseen. Repeatable.")
    repeatable("--secrets-file", "FILE", "A file of more secrets, as NAME=VALUE lines.")
    made.add_argument("-h", "--help", action="store_true", help="Show this help.")
    return made


def read_options(arguments: list[str]) -> Options | None:
    """What the flags ask for, or None if that is help."""
    given = parser().parse_args(arguments)
    if given.help:
        return None
    settings = Settings(
        cdp=given.cdp if given.cdp is not None else os.environ.get("CDP_URL") or None,
        header=tuple(given.header),
        timeout=given.timeout if given.timeout is not None else _timeout_from_environment(),
    )
    if settings.cdp is not None:
        parse_endpoint(settings.cdp)
        if given.headed or given.proxy:
            raise InvalidInputError(
                "--headed and --proxy are for a browser that cdp launches, not for an endpoint.",
                hint="Leave them out, or --cdp and CDP_URL.",
            )
    proxy = settings.proxy(given.proxy)
    if proxy is not None:
        parse_proxy(proxy)
    files = [Path(os.path.expanduser(name)) for name in given.secrets_file]
    secrets = {name: value for file in files for name, value in _secrets_in(file).items()}
    secrets |= {name: _variable(name) for name in given.secret}
    # An empty list must not mean "anywhere".
    origins = [Origin.parse(text) for text in _listed(given.allowed_origins)]
    if given.allowed_origins and not origins:
        raise InvalidInputError("--allowed-origins is empty.", hint="Name one, or leave it out.")
    allow_list = AllowList([*map(_folder, given.allow_dir)], origins, hidden=files)
    groups = _groups(_listed(given.tools))
    return Options(settings, given.headed, proxy, groups, allow_list, secrets)


def _listed(values: list[str]) -> list[str]:
    return [word for value in values for word in re.split(r"[,;\s]+", value) if word]


def _timeout_from_environment() -> float | None:
    text = os.environ.get("CDP_TIMEOUT")
    try:
        return float(text) if text else None
    except ValueError:
        raise InvalidInputError(
            f"CDP_TIMEOUT cannot be {text!r}.", hint="Give a number of seconds."
        ) from None


def _groups(names: list[str]) -> frozenset[str]:
    for name in names:
        if name not in (*GROUPS, "all"):
            raise InvalidInputError(
                f"There is no group of tools called {quote(name)}.",
                hint=f"Give any of {', '.join(GROUPS)}, or all.",
            )
    # Raw commands get round every limit, so they are only ever asked for by name.
    return frozenset(names) | (GROUPS.keys() - {"raw"} if "all" in names else set())


def _folder(text: str) -> Path:
    if not text or not os.path.isdir(os.path.expanduser(text)):
        raise InvalidInputError(
            f"--allow-dir {quote(text)} is not a folder.", hint="Name one that exists."
        )
    return Path(os.path.expanduser(text))


def _variable(name: str) -> str:
    if not os.environ.get(name, "").strip():
        # The name is not repeated: with `--secret $PASSWORD` it is the secret itself.
        raise InvalidInputError(
            "An environment variable that --secret names is not set, or is empty.",
            hint="Set it in the server's `env`, and give its name without a $.",
        )
    return os.environ[name]


def _secrets_in(file: Path) -> dict[str, str]:
    try:
        text = decode_text(file.read_bytes())
    except (OSError, ValueError) as error:
        raise InvalidInputError(
            f"{printable(str(file))} cannot be read: {getattr(error, 'strerror', 'not text')}.",
            hint="Check the path given to --secrets-file.",
        ) from None
    found = {}
    for number, line in enumerate(re.split(r"\r?\n", text), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        name, _, value = map(str.strip, line.strip().removeprefix("export ").partition("="))
        if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
            value = value[1:-1]
        if not _NAME.fullmatch(name) or not value.strip():
            raise InvalidInputError(
                f"Line {number} of {printable(str(file))} is not NAME=VALUE.",
                hint="Write one secret to a line, as in PASSWORD=swordfish.",
            )
        found[name] = value
    return found
