import os
import subprocess

import pytest

from cdp_client.cli.completion import FILES, candidates
from cdp_client.ops import OPERATIONS


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("sna", ["snapshot"]),
        ("bat", ["batch"]),
        ("snapshot --fr", ["--from"]),
        ("snapshot --from ", [FILES]),
        ("snapshot --timeout 3 ", [FILES]),
        ("click e1 --button m", ["middle"]),
        ("click e1 --button=m", ["--button=middle"]),
        ("click ", []),
        ("scroll --json d", ["down"]),
        ("upload e1 a.txt ", [FILES]),
        ("mcp --secrets", ["--secrets-file"]),
        ("mcp --allow-dir ", [FILES]),
        ("nonsense ", []),
    ],
)
def test_candidates(line, expected):
    assert candidates(line.split(" ")) == expected


def test_every_command_completes():
    assert all("--help" in candidates([name, "--"]) for name in OPERATIONS)


def test_installed_in_bash(cdp, tmp_path):
    (tmp_path / "my list.txt").touch()
    (tmp_path / ".bashrc").write_text("MINE=kept")
    home = {"HOME": str(tmp_path), "XDG_DATA_HOME": "", "SHELL": "/bin/bash"}
    cdp("--install-completion", env=home)
    once = (tmp_path / ".bashrc").read_text()
    cdp("--install-completion", env=home)
    assert (tmp_path / ".bashrc").read_text() == once
    script = """
        source .bashrc; echo $MINE
        tab() {
            COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
            $(complete -p cdp | cut -d' ' -f3); echo "${COMPREPLY[*]}"
        }
        tab cdp snap; tab cdp snapshot --from my; tab cdp click e1 --button =
    """
    path = f"{os.path.dirname(cdp.path)}{os.pathsep}{os.environ['PATH']}"
    out = subprocess.check_output(
        ["bash", "-c", script], cwd=tmp_path, env={"PATH": path}, text=True
    )
    assert out.splitlines() == ["kept", "snapshot", "my list.txt", "left right middle"]
