"""The console, and pages made from its parts: each holds its styles and icon, and has a bundle."""

import base64
import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from string import Template
from urllib.parse import quote, urlsplit

from rollbook.api.files import fingerprint, read
from rollbook.service.context import Service

_LOADER = "console/shell/loader.js"


@dataclass(frozen=True)
class Page:
    bundled_as: str
    """The name in `rollbook/web` of its script and of its styles, without their suffixes."""
    home: str
    """The way from the page to the service's address. Being relative, it keeps any stage."""
    bundle_folder: str
    """The way from the page to where its bundle is served."""

    def bundle(self) -> str:
        return read(f"{self.bundled_as}.js")

    def lasting_name(self) -> str:
        """It changes whenever the bundle does, so a browser may keep what it names for ever."""
        return f"{fingerprint(self.bundle())}.js"

    def html(self, systems: object) -> str:
        """It holds the systems too, which saves a request: they change only with a release."""
        return Template(read("console/shell/index.html")).substitute(
            home=self.home,
            bundle=self.bundle_folder + self.lasting_name(),
            icon=f"data:image/svg+xml,{quote(read('console/shell/icon.svg'))}",
            styles=self._styles(),
            # Escaped, or a title could end the element.
            systems=json.dumps(systems).replace("<", "\\u003c"),
            loader=read(_LOADER),
        )

    def policy(self, service: Service, framed_by: Sequence[str] = ()) -> str:
        """Its Content-Security-Policy."""
        # The feed is given out at the public address, wherever the page was opened.
        feed_url = service.feed_url or service.public_url.replace("http", "ws", 1)
        feed = urlsplit(feed_url)
        rules = {
            "default-src": "'none'",
            "script-src": f"'self' {_hash_of(read(_LOADER))}",
            "style-src": _hash_of(self._styles()),
            "img-src": "data:",
            "connect-src": f"'self' {feed.scheme}://{feed.netloc}" if feed_url else "'self'",
            "base-uri": "'none'",
            "form-action": "'none'",
            "frame-ancestors": " ".join(framed_by) or "'none'",
            # Trusted Types with no policy: the browser refuses to parse any string as markup.
            "require-trusted-types-for": "'script'",
            "trusted-types": "'none'",
        }
        return "; ".join(f"{name} {allowed}" for name, allowed in rules.items())

    def _styles(self) -> str:
        return read(f"{self.bundled_as}.css")


CONSOLE = Page("console/bundle/console", home="./", bundle_folder="./web/console/bundle/")


def _hash_of(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
