import pytest

OLD = "def old():\n    return 1\n\nprint(old())"
# Typed key by key, this would be indented, and its brackets closed.
CODE = 'def f(a):\n    if a["x"]:\n\treturn (1,\n\n  2  \nelse:\n'
LONG = "\n".join(f"  line_{number} = (" for number in range(600))


@pytest.mark.parametrize("app", ["monaco", "monaco#textarea", "codemirror5", "codemirror6", "ace"])
def test_a_code_editor(user, serve_app, app):
    name, _, mode = app.partition("#")
    user("open", f"{serve_app(name)}#{mode}")
    snapshot = user.see(r"textbox.*def old\(\):\\n    return 1\\n\\nprint")
    assert snapshot.count("return") == 1
    assert "partial" not in snapshot
    editor = user.ref("textbox")
    assert user("get", "value", editor) == OLD + "\n"

    assert "f(x)" in user("type", editor, " # f(x)")
    assert user.state("text()") == OLD + " # f(x)"
    user("click", editor)
    for text in (CODE, "", LONG):
        user("fill", editor, text)
        assert user.state("text()") == text

    user.see(r"textbox.*\[partial\].*line_599")
    assert "only the part" in user.cdp("get", "value", editor).stderr
    user("fill", editor, "(")
    assert user.state("text()") == "("


@pytest.mark.parametrize(
    ("app", "wrap"),
    [
        ("monaco", "editor.updateOptions({ wordWrap: 'on' })"),
        ("monaco#textarea", "editor.updateOptions({ wordWrap: 'on' })"),
        ("monaco", "editor.updateOptions({ wordWrap: 'on', lineNumbers: 'off' })"),
        ("ace", "editor.setOption('wrap', true)"),
    ],
)
def test_a_wrapped_line_is_one_line(user, serve_app, app, wrap):
    name, _, mode = app.partition("#")
    user("open", f"{serve_app(name)}#{mode}")
    user.state(f"void {wrap}")
    editor = user.ref("textbox")
    # Without line numbers, only a break at a space can be told from the end of a line.
    word = "x" * (9 if "lineNumbers" in wrap else 400)
    text = f"first\n    {'some words, ' * 30}end\n{word}\n  last {'one ' * 60}."
    user("fill", editor, text)
    user("scroll", "top", "--target", editor)
    assert user("get", "value", editor) == text + "\n"


def test_a_find_bar_hides_none_of_monaco(user, serve_app):
    user("open", serve_app("monaco"))
    editor = user.ref("textbox")
    user("click", editor)
    user("press", "ControlOrMeta+f")
    user("fill", user.ref('textbox "Find"'), "old")
    assert "partial" not in user.see("of 2")
    user("scroll", "up", "--target", editor)
    assert "partial" not in user.see("of 2")
    assert user("get", "value", editor) == OLD + "\n"


def test_one_undrawn_line_makes_monaco_partial(user, serve_app):
    user("open", serve_app("monaco"))
    user.see("def old")
    user.state("editor.setScrollTop(editor.getTopForLineNumber(2))")
    user.see(r"textbox.*\[partial\]")


def test_tiptap(user, serve_app):
    user("open", serve_app("tiptap"))
    snapshot = user.see('heading "Plan"')
    assert (snapshot.count("listitem"), snapshot.count("draft")) == (2, 1)
    editor = user.ref("textbox")
    user("type", editor, " of it")
    assert user.state("text()").endswith("End of it")
    for text in ("One\n\n  Three", "# Not a **heading**", ""):
        user("fill", editor, text)
        paragraphs = "".join(f"<p>{line}</p>" for line in text.split("\n"))
        assert user.state("editor.getHTML()") == paragraphs


def test_a_terminal(user, serve_app):
    user("open", serve_app("xterm"))
    terminal = user.ref(r"textbox.*\$")
    assert 'It showed "echo Hi there"' in user("type", terminal, "echo Hi there\n")
    assert user.see(r"textbox.*\$ echo Hi there\\ndone").count("echo") == 1
    user("click", terminal)
    user("type", terminal, "login\n")
    user.see("Password:")
    assert "did not show the text" in user("type", terminal, "unseen\n")
    assert user.state("commands") == ["echo Hi there", "login", "unseen"]
