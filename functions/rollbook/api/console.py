"""The console's two files: a page that holds its styles and icon, and one bundle of scripts."""

import base64
import hashlib
import json
from string import Template
from urllib.parse import quote, urlsplit

from rollbook.api.files import fingerprint, read

BUNDLE = "console/bundle/console.js"
_STYLES = "console/bundle/console.css"
_LOADER = "console/shell/loader.js"


def lasting_name(bundle: str) -> str:
    """It changes whenever the bundle does, so a browser may keep what it names for ever."""
    return f"console/bundle/{fingerprint(bundle)}.js"


def page(systems: object) -> str:
    """It holds the systems too, which saves a request: they change only with a release."""
    return Template(read("console/shell/index.html")).substitute(
        bundle=f"./web/{lasting_name(read(BUNDLE))}",
        icon=f"data:image/svg+xml,{quote(read('console/shell/icon.svg'))}",
        styles=read(_STYLES),
        systems=json.dumps(systems).replace("<", "\\u003c"),  # Or a title could end the element.
        loader=read(_LOADER),
    )


def content_security_policy(feed_url: str) -> str:
    feed = urlsplit(feed_url)
    rules = {
        "default-src": "'none'",
        "script-src": f"'self' {_hash_of(_LOADER)}",
        "style-src": _hash_of(_STYLES),
        "img-src": "data:",
        "connect-src": f"'self' {feed.scheme}://{feed.netloc}" if feed_url else "'self'",
        "base-uri": "'none'",
        "form-action": "'none'",
        "frame-ancestors": "'none'",
        # Trusted Types with no policy: the browser itself refuses to parse any string as markup.
        "require-trusted-types-for": "'script'",
        "trusted-types": "'none'",
    }
    return "; ".join(f"{name} {allowed}" for name, allowed in rules.items())


def _hash_of(name: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(read(name).encode()).digest()).decode()}'"
