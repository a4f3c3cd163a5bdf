"""Breaks in the command line's commands, options and arguments, and in environment variables."""

import json
import re

from tests.releases.versions import PROGRAMS


def command_line_breaks(old, new):
    now = commands(new)
    for command, parameters in commands(old).items():
        if command not in now:
            yield f"{command} is gone"
            continue
        for name, parameter in parameters.items():
            faults = _faults(parameter, now[command][name]) if name in now[command] else ["is gone"]
            yield from (f"{command}: {name} {fault}" for fault in faults)
        for name, parameter in now[command].items():
            if parameter["required"] and not parameters.get(name, {}).get("required"):
                yield f"{command}: {name} is newly required"


def variable_breaks(old, new):
    """Some are read outside click, so this only looks for their names in the code."""
    documented = _variables_in(old.source.glob("docs/**/*.md"), r"\b(ROLLBOOK_\w+)")
    read = _variables_in(new.package.rglob("*.py"), r'"(ROLLBOOK_\w+)"')
    return [f"{name} is no longer read" for name in sorted(documented - read)]


def commands(version):
    """Each command, as in `rollbook keys list`, with its parameters by flag or by place."""
    main = json.loads(version.run("python", PROGRAMS / "describe_commands.py"))
    return dict(_flattened("rollbook", main))


def _flattened(name, command):
    arguments = [it for it in command["params"] if it["param_type_name"] == "argument"]
    options = [it for it in command["params"] if it["param_type_name"] == "option"]
    by_place = {f"argument {place}": it for place, it in enumerate(arguments, 1)}
    by_flag = {flag: it for it in options for flag in it["opts"] + it["secondary_opts"]}
    yield name, by_place | by_flag
    for word, inner in command.get("commands", {}).items():
        yield from _flattened(f"{name} {word}", inner)


def _faults(old, new):
    if old.get("is_flag") != new.get("is_flag") or new["nargs"] not in (old["nargs"], -1):
        yield "takes another number of values"
    if old["multiple"] and not new["multiple"]:
        yield "can no longer be repeated"
    if old["default"] and old["default"] != new["default"]:
        yield f"no longer defaults to {old['default']}"
    yield from (f"no longer reads {it}" for it in _variables(old) if it not in _variables(new))
    if _is_narrower(new["type"], old["type"]):
        yield "takes fewer values"


def _is_narrower(new, old):
    if new["param_type"] == "String":
        return False
    if (old["param_type"], new["param_type"]) == ("File", "Path"):
        return new["exists"] or not (new["file_okay"] and new["allow_dash"])
    return (
        new["param_type"] != old["param_type"]
        or not set(old.get("choices", ())) <= set(new.get("choices", ()))
        or (new.get("min") is not None and (old["min"] is None or new["min"] > old["min"]))
        or (new.get("max") is not None and (old["max"] is None or new["max"] < old["max"]))
    )


def _variables(parameter):
    names = parameter["envvar"] or []
    return [names] if isinstance(names, str) else names


def _variables_in(files, pattern):
    return {name for file in files for name in re.findall(pattern, file.read_text("utf-8"))}
