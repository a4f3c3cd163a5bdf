"""Roll requests from a file."""

from typing import BinaryIO

from rollbook.cli.saved_file import SavedFile
from rollbook.client.shapes import Json


def read_requests(file: BinaryIO) -> list[Json]:
    """One request, a list of them, or a batch: `{"rolls": [...]}`."""
    saved = SavedFile.read(file)
    document = saved.as_json()
    if isinstance(document, dict):
        document = document["rolls"] if document.keys() == {"rolls"} else [document]
    if not (document and isinstance(document, list) and all(type(it) is dict for it in document)):
        raise saved.fault("It must hold a roll request, as a JSON object, or a list of them.")
    return document
