"""Check the flags of `cdp mcp`, and read what they name."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from cdp_client.config.launch_settings import Launch, LaunchSettings
from cdp_client.config.load import Config
from cdp_client.config.mcp_flags import GROUPS, McpFlags
from cdp_client.config.settings import Settings
from cdp_client.errors import InvalidInputError
from cdp_client.mcp.address import Address, read_address
from cdp_client.mcp.allow_list import AllowedOrigin, AllowList
from cdp_client.util.files import checked_path
from cdp_client.util.text import decode_text, printable, quote
from cdp_client.wire.endpoint import parse_endpoint

_NAME = re.compile(r"[A-Za-z_][\w.-]*", re.ASCII)


@dataclass(frozen=True)
class Options:
    settings: Settings
    launch: Launch
    groups: frozenset[str]
    allow_list: AllowList
    secrets: dict[str, str]
    trace: Path | None = None
    #: With none, it serves on standard input and output.
    address: Address | None = None


def read_options(given: McpFlags, config: Config | None = None) -> Options:
    config = config or Config()
    settings = Settings(
        cdp=given.cdp,
        header=given.header,
        timeout=given.timeout,
        test_id_attribute=given.test_id_attribute,
    )
    if settings.cdp is not None:
        parse_endpoint(settings.cdp)
    proxy = os.environ.get("CDP_PROXY") if settings.cdp is None else None
    defaults = LaunchSettings.among({**config.values, **({"proxy": proxy} if proxy else {})})
    launch = Launch(given, defaults).resolved("")
    if device := launch.given.device:  # Only to begin with, as the `emulate` tool may change it.
        launch = Launch(replace(launch.given, device=None), replace(launch.defaults, device=device))
    chosen = launch.chosen(attaching=settings.cdp is not None)
    _check_launch_files(chosen)
    files = [Path(os.path.expanduser(name)) for name in given.secrets_file]
    secrets = {name: value for file in files for name, value in _secrets_in(file).items()}
    secrets |= {name: _variable(name) for name in given.secret}
    # An empty list must not mean "anywhere".
    origins = [AllowedOrigin.parse(text) for text in _listed(given.allowed_origins)]
    if given.allowed_origins and not origins:
        raise InvalidInputError("--allowed-origins is empty.", hint="Name one, or leave it out.")
    trace = None if given.trace is None else checked_path(given.trace)
    logins = [Path(path) for path in (chosen.profile, chosen.storage_state) if path]
    hidden = [*files, *logins, *([] if trace is None else [trace])]
    hidden += [file.path for file in config.files if file.is_trusted]  # It may hold a token.
    allow_list = AllowList([*map(_folder, given.allow_dir)], origins, hidden=hidden)
    groups = _groups(_listed(given.tools))
    address = read_address(given.port, given.host, _listed(given.allowed_hosts))
    return Options(settings, launch, groups, allow_list, secrets, trace, address)


def _check_launch_files(chosen: LaunchSettings) -> None:
    """Now, for the user to see. The browser starts at an agent's first call."""
    if chosen.storage_state:
        from cdp_client.contexts.storage import read_state

        read_state(chosen.storage_state)
    if chosen.extension:
        from cdp_client.launcher.extensions import checked_extensions

        checked_extensions(chosen.extension)


def _listed(values: tuple[str, ...]) -> list[str]:
    return [word for value in values for word in re.split(r"[,;\s]+", value) if word]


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
