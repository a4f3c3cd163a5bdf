"""Where two JSON values differ."""

import json


def differences(old, new, *, may_grow=False, ignoring=(), at=""):
    """With `may_grow`, an object may have gained fields."""
    options = {"may_grow": may_grow, "ignoring": ignoring}
    if isinstance(old, dict) and isinstance(new, dict):
        if not may_grow:
            yield from (f"{at}/{name} is new" for name in new if name not in old)
        for name in old:
            if name not in new:
                yield f"{at}/{name} is gone"
            elif name not in ignoring:
                yield from differences(old[name], new[name], **options, at=f"{at}/{name}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for place, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, **options, at=f"{at}/{place}")
    elif json.dumps(old) != json.dumps(new):  # Stricter than `!=`, to which `True` is 1.
        yield f"{at} was {old!r:.80}, and is {new!r:.80}"
