"""What the scripts that write the manual's tables share. Each has a `pages()`, for `write`."""

from pathlib import Path

DOCS = Path(__file__).parent


def table(heading, rows, align="---"):
    lines = [heading, [align] * len(heading), *rows]
    return "\n".join(f"| {' | '.join(map(_cell, cells))} |" for cells in lines)


def _cell(value):
    return " ".join(str(value).split()).replace("|", "\\|")


def in_code(names):
    return ", ".join(f"`{name}`" for name in names)


def filled(page, sections):
    """The text of a page, with each section between its `<!-- name -->` and `<!-- end -->`."""
    text = page.read_text(encoding="utf-8")
    for name, section in sections.items():
        before, marked, rest = text.partition(f"<!-- {name} -->\n")
        if not marked:
            raise LookupError(f"{page.name} has no place marked <!-- {name} -->.")
        text = before + marked + f"\n{section}\n\n" + rest[rest.index("<!-- end -->") :]
    return text


def write(pages):
    for path, text in pages.items():
        path.write_text(text, encoding="utf-8", newline="\n")
