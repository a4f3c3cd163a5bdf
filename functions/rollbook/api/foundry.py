"""The Foundry VTT module as one deployment serves it: the bundle, with its address filled in."""

import json
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from rollbook.api.files import FOLDER

MANIFEST_PATH = "/plugins/foundry/module.json"
ZIP_PATH = "/plugins/foundry/module.zip"

_BUNDLE = FOLDER / "bundle" / "foundry"
_MANIFEST = _BUNDLE / "module.json"


def manifest(address: str) -> str:
    module = json.loads(_MANIFEST.read_bytes()) | {
        "manifest": address + MANIFEST_PATH,
        "download": address + ZIP_PATH,
        "flags": {"rollbook": {"address": address}},
    }
    return json.dumps(module, indent=2) + "\n"


def zipped(address: str) -> bytes:
    """The files have no dates, so a release and an address always give the same bytes."""
    files = {it: it.read_bytes() for it in sorted(_BUNDLE.rglob("*.*")) if it.suffix != ".sha256"}
    files[_MANIFEST] = manifest(address).encode()
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for path, content in files.items():
            member = ZipInfo(path.relative_to(_BUNDLE).as_posix())
            member.external_attr = 0o100644 << 16  # Or only whoever unpacks it could read it.
            archive.writestr(member, content, ZIP_DEFLATED)
    return buffer.getvalue()
