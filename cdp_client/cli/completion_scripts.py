"""`--show-completion` and `--install-completion`. The scripts hold no list that could go stale."""

from __future__ import annotations

import os
import shlex
from pathlib import Path

from cdp_client.cli.completion import SHELLS
from cdp_client.errors import InvalidInputError
from cdp_client.util.files import FileKind, replace_file, starting_with

_SCRIPTS = {
    "bash": """\
_cdp_complete() {
    local typed=${COMP_WORDS[COMP_CWORD]} word
    [[ $typed == = ]] && typed=
    COMPREPLY=()
    while IFS= read -r word; do
        if [[ $word == :files ]]; then
            compopt -o filenames 2>/dev/null
            while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen -f -- "$typed")
        else
            COMPREPLY+=("$word")
        fi
    done < <("${COMP_WORDS[0]/#\\~/$HOME}" __complete "${COMP_WORDS[@]:1:COMP_CWORD-1}" "$typed" \\
        2>/dev/null)
}
complete -F _cdp_complete cdp
""",
    "zsh": """\
_cdp_complete() {
    local -a offered
    offered=(${(f)"$(${~words[1]} __complete "${(@)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
    if [[ $offered[1] == :files ]]; then
        compset -P '--*='
        _files
    else
        compadd -a offered
    fi
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _cdp_complete cdp
""",
    "fish": """\
function __cdp_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l program $words[1]
    set -e words[1]
    set -l offered ($program __complete $words "$typed" 2>/dev/null)
    if test "$offered" = :files
        __fish_complete_path (string replace -r -- '^--[a-z-]+=' '' "$typed")
    else
        string join \\n -- $offered
    end
end
complete -c cdp -f -a '(__cdp_complete)'
""",
}


def show(arguments: list[str]) -> str:
    return _SCRIPTS[_shell(arguments)]


def install(arguments: list[str]) -> str:
    """Write the script where the shell will read it, and say so."""
    shell, home = _shell(arguments), Path.home()
    if shell == "fish":
        script = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config")
        script, startup = script / "fish/completions/cdp.fish", None
    else:
        script = Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share")
        script /= f"ax-cdp-client/completion.{shell}"
        startup = Path((shell == "zsh" and os.environ.get("ZDOTDIR")) or home, f".{shell}rc")
    # Another program may be called cdp too.
    ours = starting_with(b"_cdp_complete() {", b"function __cdp_complete\n")
    replace_file(script, _SCRIPTS[shell].encode(), FileKind("our completion script", ours))
    try:
        if startup is not None:
            _read_at_start(script, startup)
    except OSError as error:
        raise InvalidInputError(
            f"{error.filename} cannot be written: {error.strerror}.",
            hint=f"Have your shell read the output of `cdp --show-completion {shell}` instead.",
        ) from None
    read_by = f", which {startup} reads" if startup else ""
    return f"Installed {shell} completion in {script}{read_by}. It works in new terminals."


def _read_at_start(script: Path, startup: Path) -> None:
    name = shlex.quote(str(script))
    line = os.fsencode(f"[ ! -f {name} ] || source {name}")
    with open(startup, "a+b") as file:
        file.seek(0)
        if line not in file.read().splitlines():
            file.write(b"\n" + line + b"\n")


def _shell(arguments: list[str]) -> str:
    shell = " ".join(arguments) or Path(os.environ.get("SHELL", "")).stem
    if shell not in SHELLS:
        raise InvalidInputError(
            f"There is no completion for {shell!r}." if shell else "Your shell is not known.",
            hint=f"Name one of {', '.join(SHELLS)}, as in `cdp --show-completion bash`.",
        )
    return shell
