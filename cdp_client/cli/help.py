"""Help, written by typer from the operations' definitions."""

from __future__ import annotations

import inspect

import typer

from cdp_client.cli.fields import Field, all_fields
from cdp_client.cli.own_commands import OWN_COMMANDS, batch_fields
from cdp_client.ops import OPERATIONS, load_operation

_SUMMARY = "Drive Chromium, CEF and Electron through the accessibility tree."


def overview() -> str:
    """The help for `cdp` itself."""
    commands = {name: load_operation(name).description for name in OPERATIONS} | OWN_COMMANDS
    width = max(map(len, commands))
    rows = "".join(
        "  {:<{}}  {}\n".format(name, width, text.partition("\n")[0])
        for name, text in commands.items()
    )
    return (
        f"Usage: cdp COMMAND [OPTIONS]\n\n  {_SUMMARY}\n\nCommands:\n{rows}\n"
        "Options:\n"
        "  --install-completion [SHELL]  Install completion for bash, zsh or fish.\n"
        "  --show-completion [SHELL]     Print its script instead.\n"
        "  -V, --version                 Show the version.\n"
        "  -h, --help                    Show this help.\n\n"
        "Try `cdp open example.com`, `cdp snapshot`, then `cdp click REF` with a ref from it.\n"
        "`cdp COMMAND --help` shows a command's options."
    )


def command_help(name: str) -> str:
    def declaration() -> None:
        """Typer reads a command's parameters from a function's signature."""

    if name == "batch":
        description, fields = OWN_COMMANDS[name], batch_fields()
    else:
        operation = load_operation(name)
        description, fields = operation.description, all_fields(operation)
    parameters = [_parameter(field) for field in fields]
    declaration.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    declaration.__annotations__ = {each.name: each.annotation for each in parameters}
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command(name, help=description)(declaration)
    command = typer.main.get_command(app)
    context = typer.Context(command, info_name=f"cdp {name}", help_option_names=[])
    # Typer is told that every argument is text, which is not worth showing.
    return command.get_help(context).replace(" <str>", " " * 6)


def _parameter(field: Field) -> inspect.Parameter:
    is_flag = field.type is bool
    default = ... if field.required else None if field.repeats or is_flag else field.default
    shared = {
        "help": field.description,
        "metavar": "|".join(field.choices) or field.shape["metavar"],
        "envvar": field.shape["env"],
    }
    if field.shape["positional"]:
        shared["metavar"] = (shared["metavar"] or field.label) + "..." * field.repeats
        declared = typer.Argument(default, **shared)
    else:
        declared = typer.Option(default, *field.spellings, **shared)
    return inspect.Parameter(
        field.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=declared,
        annotation=bool if is_flag else list[str] if field.repeats else str,
    )
