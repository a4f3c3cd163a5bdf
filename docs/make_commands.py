"""Writes reference/commands.md from the command line's own help."""

import inspect

import click

from docs.markdown import DOCS, in_code, table, write
from rollbook.cli.filters import scope_options
from rollbook.cli.main import main
from rollbook.cli.operating import deployment_options
from rollbook.cli.request_flags import record_options, request_options
from rollbook.cli.session import connected, idempotency_option, json_option

OPENING = """# Commands

<!-- `make docs` writes this page from the commands' own help. -->

This page lists every command of `rollbook`, with its arguments and options.
`rollbook COMMAND --help` prints the same, often with examples. For a tour, read
[the guide](../guides/command-line.md).

`SEQ` stands for an entry's number. You can give a campaign's key or a character by
[its id or its name](command-line.md#names). [Rolls on the command line](command-line-rolls.md)
explains `NOTATION`, `GAME` and `SHEET`."""

SHARED = {
    "Connection": connected(json=False),
    "Admin connection": connected(admin=True, json=False),
    "JSON": json_option,
    "Idempotency": idempotency_option,
    "What to roll": request_options,
    "What to record": record_options,
    "Filters": scope_options,
    "Deployment": deployment_options,
}
"""The options that many commands take, under the heading where each set is listed once."""


def commands_in(context):
    """The context of each command that can be run, which a group such as `keys` cannot."""
    group = context.command
    for name in group.list_commands(context):
        inner = click.Context(group.get_command(context, name), context, name)
        yield from commands_in(inner) if isinstance(inner.command, click.Group) else [inner]


def option_row(option, context):
    notes = [option.help or ""]
    # A path's default depends on the machine.
    if option.show_default and not isinstance(option.type, click.Path):
        notes.append(f"The default is `{option.default}`.")
    if isinstance(option.type, click.IntRange):
        notes.append(f"It takes {option.type.min:,} to {option.type.max:,}.")
    if option.required:
        notes.append("Required.")
    if option.multiple and "Repeatable." not in notes[0]:
        notes.append("Repeatable.")
    if option.envvar:
        names = [option.envvar] if isinstance(option.envvar, str) else option.envvar
        notes.append(f"Also read from {in_code(names)}.")
    return f"`{option.get_help_record(context)[0]}`", " ".join(notes)


def option_rows(context):
    options = (it for it in context.command.params if isinstance(it, click.Option))
    return [option_row(option, context) for option in options]


def rows_added_by(decorator):
    return option_rows(click.Context(click.command("empty")(decorator(lambda: None))))


def description(command):
    """Its help without the examples, which click marks with a backspace."""
    paragraphs = inspect.cleandoc(command.help).split("\n\n")
    return " ".join(" ".join(it.split()) for it in paragraphs if not it.startswith("\b"))


def link(heading):
    return f"[{heading}](#{heading.lower().replace(' ', '-')})"


def name_of(context):
    return context.command_path.partition(" ")[2]


def section_of(context, shared):
    command, rows = context.command, option_rows(context)
    taken = [heading for heading, theirs in shared.items() if set(theirs) <= set(rows)]
    own = [row for row in rows if not any(row in shared[heading] for heading in taken)]
    arguments = [piece for it in command.params for piece in it.get_usage_pieces(context)]
    yield f"### {name_of(context)}"
    yield f"`{' '.join([context.command_path, *arguments])}`"
    yield description(command)
    if own:
        yield table(["Option", "Meaning"], own)
    if taken:
        yield f"Shared options: {', '.join(map(link, taken))}."


def pages():
    """The text that each file should have."""
    contexts = list(commands_in(click.Context(main, info_name="rollbook")))
    shared = {heading: rows_added_by(decorator) for heading, decorator in SHARED.items()}
    parts = [OPENING, "## The commands", ", ".join(link(name_of(it)) for it in contexts) + "."]
    for context in contexts:
        parts += section_of(context, shared)
    parts.append("## Shared options")
    for heading, rows in shared.items():
        parts += [f"### {heading}", table(["Option", "Meaning"], rows)]
    return {DOCS / "reference/commands.md": "\n\n".join(parts) + "\n"}


if __name__ == "__main__":
    write(pages())
