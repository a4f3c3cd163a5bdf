"""The README and the manual, read as Markdown."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
RUNNABLE = ("sh", "python", "js")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def _tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def scripts(page):
    """By language, in order of appearance: its blocks as one script, on the page's own lines."""
    found = {}
    for token in _tokens(page):
        if token.type == "fence" and (language := token.info.strip()) in RUNNABLE:
            script = found.get(language, "")
            found[language] = (
                script + "\n" * (token.map[0] + 1 - script.count("\n")) + token.content
            )
    return found


def broken_links(page):
    broken = []
    for link in links(page):
        parts = urlsplit(link)
        if parts.scheme or parts.netloc:
            continue
        target = page.parent / unquote(parts.path) if parts.path else page
        needs_anchor = parts.fragment and target.suffix == ".md"
        if not target.exists() or (
            needs_anchor and unquote(parts.fragment) not in _anchors(target)
        ):
            broken.append(link)
    return broken


def links(page):
    for block in _tokens(page):
        for token in block.children or [block]:
            if token.type in ("link_open", "image"):
                yield token.attrs.get("href") or token.attrs.get("src", "")
            elif token.type.startswith("html"):
                yield from re.findall(r'\b(?:href|src|srcset)="([^"]+)"', token.content)


@cache
def _anchors(page):
    """As GitHub makes them from headings."""
    seen, anchors = Counter(), set()
    for opening, heading in pairwise(_tokens(page)):
        if opening.type == "heading_open":
            words = "".join(it.content for it in heading.children if it.type != "html_inline")
            slug = re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-")
            anchors.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
            seen[slug] += 1
    return anchors
