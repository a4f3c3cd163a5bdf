"""Prints, as JSON, click's description of the installed `rollbook` command."""

import json
from importlib.metadata import entry_points

import click

main = entry_points(group="console_scripts")["rollbook"].load()
with click.Context(main, **main.context_settings) as context:
    print(json.dumps(main.to_info_dict(context), default=str))
