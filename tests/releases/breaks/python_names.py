"""Breaks in the public Python names, as griffe finds them."""

import griffe

PUBLIC = [
    "rollbook.api.lambda_handlers.odds",
    "rollbook.api.lambda_handlers.read",
    "rollbook.api.lambda_handlers.write",
    "rollbook.client",
    "rollbook.inputs.fields",
    "rollbook.inputs.model",
    "rollbook.proof.canonical",
    "rollbook.proof.chain",
    "rollbook.proof.keyring",
    "rollbook.proof.signing",
    "rollbook.proof.stream",
    "rollbook.refusals",
    "rollbook.rules.chance",
    "rollbook.rules.dice",
    "rollbook.rules.game",
    "rollbook.rules.pool",
    "rollbook.rules.registry",
    "rollbook.rules.request",
    "rollbook.rules.sheet",
    "rollbook.rules.successes",
    "rollbook.rules.ways",
    "rollbook.rules.wording",
]
"""Modules, without their submodules, and single names. compatibility.md has the same list."""


def python_breaks(old, new):
    offered = load(old)
    _mark_public(offered)
    return [
        f"{breakage.obj.path}: {breakage.kind.value.lower()}{_parameter_of(breakage)}"
        for breakage in griffe.find_breaking_changes(offered, load(new))
    ]


def load(version):
    return griffe.load("rollbook", search_paths=[version.package.parent], allow_inspection=False)


def _mark_public(module):
    """Left alone, griffe takes every module without an underscore to be public."""
    for member in module.members.values():
        is_module = not member.is_alias and member.is_module
        if any(f"{name}.".startswith(f"{member.path}.") for name in PUBLIC):
            member.public = True
            if is_module:
                _mark_public(member)
        elif is_module or module.path not in PUBLIC:
            member.public = False


def _parameter_of(breakage):
    value = breakage.old_value or breakage.new_value
    return f" ({value.name})" if isinstance(value, griffe.Parameter) else ""
