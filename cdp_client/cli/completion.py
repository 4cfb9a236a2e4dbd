"""Shell completion, which typer does."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from typer import _completion_shared as scripts
from typer import completion
from typer.core import TyperCommand, TyperGroup

from cdp_client.cli.fields import COMMANDS
from cdp_client.cli.typer_commands import typer_command
from cdp_client.errors import InvalidInputError

_VARIABLE = "_CDP_COMPLETE"
# Where typer puts each shell's script, in the home folder.
_SCRIPTS = {
    "bash": ".bash_completions/cdp.sh",
    "zsh": ".zfunc/_cdp",
    "fish": ".config/fish/completions/cdp.fish",
}


class _Commands(TyperGroup):
    """Loads only the commands that are asked for."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> TyperCommand | None:
        return typer_command(cmd_name) if cmd_name in COMMANDS else None


def complete() -> int:
    """Print what may come next on the command line that the shell has put in the environment."""
    completion.get_completion_inspect_parameters()  # Registers the shells.
    program = _Commands(name="cdp", params=typer_command("").params, add_help_option=False)
    return completion.shell_complete(program, {}, "cdp", _VARIABLE, os.environ[_VARIABLE])


def script(shell: str) -> str:
    return scripts.get_completion_script(
        prog_name="cdp", complete_var=_VARIABLE, shell=_checked(shell)
    )


def install(shell: str) -> str:
    """Write the script where the shell will read it, and say so."""
    shell = _checked(shell)
    path = Path.home() / _SCRIPTS[shell]
    instead = f"Have your shell read the output of `cdp --show-completion {shell}` instead."
    try:
        # Another program may be called cdp too.
        if path.exists() and b"_cdp_complete" not in path.read_bytes().lower():
            raise InvalidInputError(
                f"{path} exists and is not our completion script, so it was not replaced.",
                hint=instead,
            )
        scripts.install(shell, "cdp", _VARIABLE)
    except (OSError, UnicodeError) as error:
        raise InvalidInputError(f"Completion cannot be installed: {error}.", hint=instead) from None
    return f"Installed {shell} completion in {path}. It works in new terminals."


def _checked(shell: str) -> str:
    shell = shell or Path(os.environ.get("SHELL", "")).stem
    if shell not in _SCRIPTS:
        raise InvalidInputError(
            f"There is no completion for {shell!r}." if shell else "Your shell is not known.",
            hint=f"Name one of {', '.join(_SCRIPTS)}, as in `cdp --show-completion bash`.",
        )
    return shell
