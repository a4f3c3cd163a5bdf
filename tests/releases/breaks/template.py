"""Breaks in the template's parameters, outputs and handlers."""

from math import inf

from cfnlint.decode import cfn_yaml


def template_breaks(old, new):
    then, now = (cfn_yaml.load(str(version.source / "template.yaml")) for version in (old, new))
    for section in ("Parameters", "Outputs"):
        yield from (f"{section}: {it} is gone" for it in then[section] if it not in now[section])
    for name, parameter in now["Parameters"].items():
        before = then["Parameters"].get(name)
        if "Default" not in parameter and (before is None or "Default" in before):
            yield f"Parameters: {name} needs a default"
        if before and _is_narrower(parameter, before):
            yield f"Parameters: {name} takes fewer values"
    yield from (f"No function has the handler {it}" for it in _handlers(then) - _handlers(now))


def _is_narrower(new, old):
    allowed = new.get("AllowedValues")
    return (
        new["Type"] != old["Type"]
        or new.get("AllowedPattern") not in (None, old.get("AllowedPattern"))
        or (allowed and any(value not in allowed for value in old.get("AllowedValues", [None])))
        or any(new.get(least, -inf) > old.get(least, -inf) for least in ("MinValue", "MinLength"))
        or any(new.get(most, inf) < old.get(most, inf) for most in ("MaxValue", "MaxLength"))
    )


def _handlers(template):
    resources = template["Resources"].values()
    return {
        it["Properties"]["Handler"] for it in resources if "Handler" in it.get("Properties", ())
    }
