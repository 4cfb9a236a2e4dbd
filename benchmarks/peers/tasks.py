"""Ten steps in a real application, and the check of what the application then holds."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.request import ProxyHandler, Request, build_opener

from tests.apps.django_admin import PASSWORD, USER, django_admin
from tests.apps.jupyter_lab import jupyter_lab


@dataclass(frozen=True)
class Step:
    action: Literal["click", "fill", "select", "press"]
    role: str = ""
    # How the name begins, or "" for a control that has none.
    name: str = ""
    value: str = ""
    # Text that the page shows once the step has had its effect.
    shows: str = ""
    # Among the controls with this role and name.
    nth: int = 0


@dataclass
class Task:
    url: str
    # Text that the page shows once it has loaded.
    shows: str
    steps: list[Step]


class Django:
    """Log in and add a book."""

    name = "Django's admin"

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @contextmanager
    def serving(self) -> Iterator[Django]:
        with django_admin(self._folder) as self._url:
            yield self

    def _query(self, statement: str) -> list[tuple]:
        with closing(sqlite3.connect(next(self._folder.glob("*/db")))) as database, database:
            return database.execute(statement).fetchall()

    @contextmanager
    def task(self) -> Iterator[Task]:
        yield Task(
            self._url + "library/book/",
            "Username:",
            [
                Step("fill", "textbox", "Username:", USER, shows=USER),
                Step("fill", "textbox", "Password:", PASSWORD),
                Step("click", "button", "Log in", shows="Select book to change"),
                Step("click", "link", "Add book", shows="Summary:"),
                Step("fill", "textbox", "Title:", "Glaciers", shows="Glaciers"),
                Step("select", "combobox", "Binding:", "Hardback", shows="Hardback"),
                Step("click", "checkbox", "In stock"),
                Step("click", "combobox", "", shows="Author 07"),
                Step("click", "option", "Author 07", shows="Author 07"),
                Step("click", "button", "Save", shows="was added successfully"),
            ],
        )
        added = self._query("SELECT title, binding, in_stock, author_id FROM library_book")[3:]
        assert added == [("Glaciers", "h", 1, 7)], added
        self._query("DELETE FROM library_book WHERE title = 'Glaciers'")
        self._query("DELETE FROM django_session")


class Jupyter:
    """Make a notebook, run two cells, and save it under a new name."""

    name = "JupyterLab"

    def __init__(self, folder: Path) -> None:
        self._home, self._files = folder / "home", folder / "files"
        self._runs = 0

    @contextmanager
    def serving(self) -> Iterator[Jupyter]:
        self._home.mkdir()
        self._files.mkdir()
        with jupyter_lab(self._home, self._files) as url:
            self._origin, self._query = url.split("/lab")
            yield self

    def _ask(self, method: str, path: str) -> bytes:
        request = Request(f"{self._origin}/api/{path}{self._query}", method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=30) as reply:
            return reply.read()

    @contextmanager
    def task(self) -> Iterator[Task]:
        self._runs += 1
        yield Task(
            f"{self._origin}/lab/workspaces/run{self._runs}{self._query}",
            "Markdown File",
            [
                Step("click", "button", "Python 3", shows="| Idle"),
                Step("fill", "textbox", "", "half = 617", shows="617"),
                Step("press", value="Shift+Enter", shows="[1]"),
                Step("fill", "textbox", "", "half * 2", shows="half", nth=1),
                Step("press", value="Shift+Enter", shows="1234"),
                Step("click", "menuitem", "File", shows="Save Notebook"),
                Step("click", "menuitem", "Save Notebook", shows="Rename file"),
                Step("fill", "textbox", "File name", "answer.ipynb", shows="answer.ipynb"),
                Step("click", "button", "Rename", shows="answer.ipynb"),
                Step("click", "tab", "Running Terminals and Kernels", shows="Shut Down All"),
            ],
        )
        notebook = self._files / "answer.ipynb"
        first, second, _ = json.loads(notebook.read_text())["cells"]
        assert (first["source"], second["source"]) == (["half = 617"], ["half * 2"])
        assert second["outputs"][0]["data"]["text/plain"] == ["1234"]
        for session in json.loads(self._ask("GET", "sessions")):
            self._ask("DELETE", f"sessions/{session['id']}")
        notebook.unlink()
