"""CORS, for plugins that call from a browser. Tokens are not cookies, so any origin is safe."""

from collections.abc import Sequence

REQUEST_HEADERS = ("Authorization", "Content-Type", "Idempotency-Key", "Rollbook-As")
EXPOSED_HEADERS = ("Idempotent-Replayed", "Location", "Retry-After", "X-Request-Id")
PREFLIGHT_SECONDS = 7200


def preflight_headers(methods: Sequence[str]) -> dict[str, str]:
    return {
        "Access-Control-Allow-Methods": ", ".join(methods),
        "Access-Control-Allow-Headers": ", ".join(REQUEST_HEADERS),
        "Access-Control-Max-Age": str(PREFLIGHT_SECONDS),
    }


def read_origins(setting: str) -> list[str]:
    """From a list with commas. An `Origin` header never ends in a slash."""
    return [origin.rstrip("/") for origin in setting.lower().replace(",", " ").split()]


def cors_headers(allowed_origins: Sequence[str], origin: str | None) -> dict[str, str]:
    exposed = {"Access-Control-Expose-Headers": ", ".join(EXPOSED_HEADERS)}
    if "*" in allowed_origins:
        return {"Access-Control-Allow-Origin": "*", **exposed}
    if origin and origin in allowed_origins:
        return {"Access-Control-Allow-Origin": origin, "Vary": "Origin", **exposed}
    return {"Vary": "Origin"}
