import os
import subprocess

import pytest

from cdp_client.cli.completion import complete
from cdp_client.cli.fields import COMMANDS


@pytest.fixture
def candidates(monkeypatch, capsys):
    def ask(line):
        monkeypatch.setenv("_CDP_COMPLETE", "complete_bash")
        monkeypatch.setenv("COMP_WORDS", f"cdp {line}")
        monkeypatch.setenv("COMP_CWORD", str(len(line.split(" "))))
        assert complete() == 0
        return capsys.readouterr().out.split()

    return ask


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("sna", ["snapshot"]),
        ("bat", ["batch"]),
        ("--ver", ["--version"]),
        ("snapshot --fr", ["--from"]),
        ("snapshot --from ", []),  # The shell then offers files.
        ("click e1 --button m", ["middle"]),
        ("click e1 --button=m", ["middle"]),
        ("click ", []),
        ("scroll --json d", ["down"]),
        ("mcp --secrets", ["--secrets-file"]),
    ],
)
def test_candidates(candidates, line, expected):
    assert candidates(line) == expected


def test_every_command_completes(candidates):
    assert all("--help" in candidates(f"{name} --") for name in COMMANDS)


def test_installed_in_bash(cdp, tmp_path):
    (tmp_path / ".bashrc").write_text("MINE=kept")
    home = {"HOME": str(tmp_path), "SHELL": "/bin/bash"}
    cdp("--install-completion", env=home)
    once = (tmp_path / ".bashrc").read_text()
    cdp("--install-completion", env=home)
    assert (tmp_path / ".bashrc").read_text().strip() == once.strip()
    script = """
        source .bashrc; echo $MINE
        tab() {
            COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
            $(complete -p cdp | cut -d' ' -f5) cdp; echo "${COMPREPLY[*]}"
        }
        tab cdp snap; tab cdp click e1 --button ""; complete -p cdp
    """
    path = f"{os.path.dirname(cdp.path)}{os.pathsep}{os.environ['PATH']}"
    out = subprocess.check_output(
        ["bash", "-c", script], cwd=tmp_path, env=os.environ | {"PATH": path}, text=True
    )
    assert out.splitlines() == [
        "kept",
        "snapshot",
        "left right middle",
        "complete -o default -F _cdp_completion cdp",
    ]
