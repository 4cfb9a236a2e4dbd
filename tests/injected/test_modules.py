"""What the type checker cannot see of the page scripts: their order, their timers, their names."""

import ast
import re
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
PACKAGE = CHECKOUT / "cdp_client"
ENTRIES = [PACKAGE / "injected" / name for name in ("page.js", "recorder.js")]
MODULES = sorted(PACKAGE.glob("*/js/*.js"))


def imports_of(script):
    paths = re.findall(r'(?:\bfrom|^import) "(\..+)";$', script.read_text("utf-8"), re.MULTILINE)
    return {(script.parent / path).resolve() for path in paths}


IMPORTS = {script: imports_of(script) for script in MODULES + ENTRIES}


def test_every_module_is_imported():
    assert set().union(*IMPORTS.values()) == set(MODULES)


def test_imports_make_no_cycle():
    assert len(list(TopologicalSorter(IMPORTS).static_order())) == len(IMPORTS)


def test_imports_follow_the_order_of_the_python():
    settings = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))
    [top_down] = [
        contract["layers"]
        for contract in settings["tool"]["importlinter"]["contracts"]
        if contract.get("containers") == ["cdp_client"]
    ]
    depth = {module: top_down.index(module.parents[1].name) for module in MODULES}
    upward = [(a, b) for a in MODULES for b in IMPORTS[a] if depth[b] < depth[a]]
    assert upward == []


def test_only_timers_js_uses_the_windows_timers():
    """Any other timer or frame would be taken for work that the page has put off."""
    timers = re.compile(r"\b(setTimeout|setInterval|requestAnimationFrame)\b")
    users = [script for script in IMPORTS if timers.search(script.read_text("utf-8"))]
    assert users == [PACKAGE / "tab" / "js" / "timers.js"]


def names_called_from_python():
    """The names given to `World`'s methods, directly or by way of a function that passes one on."""
    files = [file for file in PACKAGE.rglob("*.py") if file.parent.name != "protocol"]
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8")))]
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]
    senders = set()

    def is_sender(target):
        if isinstance(target, ast.Attribute) and target.attr in {"call", "begin", "start", "post"}:
            return re.search(r"(world|^w|^self)$", ast.unparse(target.value))
        return getattr(target, "attr", getattr(target, "id", "")) in senders

    def is_name(argument):
        is_text = isinstance(argument, ast.Constant) and isinstance(argument.value, str)
        return is_text or getattr(argument, "id", "") in {"name", "function"}

    def sent(nodes):
        for call in nodes:
            if isinstance(call, ast.Call):
                # The second is for `callback(world.post, "name")`.
                targets = [call.func, *(a for a in call.args[:1] if isinstance(a, ast.Attribute))]
                if any(map(is_sender, targets)):
                    yield from list(filter(is_name, call.args))[:1]

    def passes_a_name_on(function):
        own = {argument.arg for argument in function.args.args}
        return any(getattr(name, "id", "") in own for name in sent(ast.walk(function)))

    while more := {function.name for function in functions if passes_a_name_on(function)} - senders:
        senders |= more
    texts = (name.value for name in sent(nodes) if isinstance(name, ast.Constant))
    return {text for text in texts if text.isidentifier()}


@pytest.mark.slow
def test_the_entry_point_lists_what_python_calls():
    table = ENTRIES[0].read_text("utf-8").partition("const functions = {")[2].partition("};")[0]
    listed = set(re.findall(r"^  (\w+)[,:]", table, re.MULTILINE))
    assert listed == names_called_from_python()
