"""JupyterLab through the command line, judged by the files that it writes."""

import json

import pytest

from tests.apps.jupyter_lab import jupyter_lab
from tests.cli.harness import until

DEFINITION = "def double(n):\n    return 2 * n"
CELL = r"textbox .*\[multiline\]"


@pytest.mark.timeout(300)
def test_a_notebook_is_written_run_and_renamed_and_a_terminal_lists_it(user, tmp_path):
    home, files = tmp_path / "home", tmp_path / "files"
    home.mkdir()
    files.mkdir()

    def do(*arguments):
        return user(*arguments, "--timeout", 60)

    with jupyter_lab(home, files) as url:
        do("open", url)
        do("click", user.ref('button "Python 3'))
        user.see(r"\| Idle")

        do("fill", user.ref(CELL), DEFINITION)
        do("press", "Shift+Enter")
        do("type", user.ref(CELL, 1), "double(21)")
        do("press", "Shift+Enter")
        user.see('text: "42"')

        # The first save asks for a name.
        do("follow", "File", "Save Notebook")
        do("fill", user.ref('textbox "File name"'), "answer.ipynb")
        do("click", user.ref('button "Rename'))

        do("follow", "File", "New", "Terminal")
        do("type", user.ref('textbox "Terminal'), "echo *.ipynb >> listing.txt\n")
        listing = files / "listing.txt"
        assert until(lambda: listing.exists() and listing.read_text()) == "answer.ipynb\n"

    first, second, _ = json.loads((files / "answer.ipynb").read_text())["cells"]
    assert ("".join(first["source"]), first["execution_count"]) == (DEFINITION, 1)
    assert second["source"] == ["double(21)"]
    assert second["outputs"][0]["data"]["text/plain"] == ["42"]
