"""Looking things up: the list of tables and figures, the glossary's anchors, and the search."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from html import escape, unescape
from pathlib import Path

from docutils.nodes import make_id
from nbformat import NotebookNode

from distress.publishing.sources import cells

EXHIBITS, GLOSSARY = "tables_and_figures", "glossary"

_EXHIBIT = re.compile(
    r'<figure class="exhibit (?P<kind>\w+)[^>]* id="(?P<anchor>[^"]+)">.*?<figcaption>'
    r"(?:<strong>(?P<number>[^<]+)\.</strong> )?(?P<caption>[^<]*)",
    re.DOTALL,
)
_TERM = re.compile(r"(?m)^[^\s:#].*(?=\n: )")


@dataclass(frozen=True)
class Place:
    """A table, figure or term. A search for one of its `names` leads with it."""

    page: str
    anchor: str
    names: list[str]
    title: str
    source: str
    text: str = ""


def exhibits_of(notebook: NotebookNode, page: str, source: str) -> list[Place]:
    """A page's tables and figures, led by those that the paper numbers."""
    shown = (output.data.get("text/html", "") for output in cells.displays(notebook))
    found = [exhibit for html in shown for exhibit in _EXHIBIT.finditer(html)]
    places = []
    for exhibit in sorted(found, key=_order):
        kind = "Table" if exhibit["kind"] == "tabular" else "Figure"
        caption, words = unescape(exhibit["caption"]), exhibit["anchor"].replace("-", " ")
        name = exhibit["number"] or re.sub(r"(?<=\d) (?=\d)", ".", words)
        title = exhibit["number"] or f"{kind}: {name}"
        places.append(Place(page, exhibit["anchor"], [name], title, source, caption))
    return places


def list_exhibits(sections: Mapping[str, list[Place]]) -> str:
    """Markdown that lists the exhibits under each heading, with how each caption begins."""
    parts = []
    for heading, places in sections.items():
        items = "".join(
            f'<li><a href="{place.page}.html#{place.anchor}">{escape(place.title)}</a>. '
            f"{escape(_first_sentence(place.text))}</li>"
            for place in places
        )
        if items:
            parts.append(f'## {heading}\n\n<ul class="exhibits mathjax_ignore">{items}</ul>\n')
    return "\n".join(parts)


def anchor_terms(glossary: str) -> tuple[str, list[Place]]:
    """The glossary with an anchor, such as ``term-me-c``, on each term; and those terms."""
    places: list[Place] = []

    def anchor(term: re.Match[str]) -> str:
        names = [name for part in re.split(r"[·,()]", term[0]) if (name := part.strip())]
        first = make_id(f"term {names[0] if names else ''}")
        taken = {place.anchor for place in places}
        name = f"{first}-{len(places)}" if first in taken else first
        places.append(Place(GLOSSARY, name, names, term[0], "Glossary"))
        link = f'<a class="headerlink" href="#{name}" title="Link to this term">#</a>'
        return f'<span id="{name}"></span>{term[0]}{link}'

    return _TERM.sub(anchor, glossary), places


def extend_search(file: Path, places: Iterable[Place]) -> None:
    """Add the places to Sphinx's index for ``search.js``, and each word without its accents."""
    call, _, argument = file.read_text(encoding="utf-8").partition("(")
    index = json.loads(argument.removesuffix(")"))
    for words in (index["terms"], index["titleterms"]):
        for word in list(words):
            # Sphinx keeps the words that a page has lost since the last build.
            if words[word] == []:
                del words[word]
        for word in list(words):
            if (plain := _without_accents(word)) != word:
                words[plain] = sorted({*_pages(words, plain), *_pages(words, word)})
    index["places"] = [asdict(place) for place in places]
    file.write_text(f"{call}({json.dumps(index, separators=(',', ':'))})", encoding="utf-8")


def _order(exhibit: re.Match[str]) -> tuple[bool, bool, list[int]]:
    number = [int(part) for part in re.findall(r"\d+", exhibit["number"] or "")]
    return not number, exhibit["kind"] != "tabular", number


def _first_sentence(caption: str) -> str:
    return re.split(r"(?<=[.?!]) (?=[A-Z])", " ".join(caption.split()), maxsplit=1)[0]


def _without_accents(word: str) -> str:
    letters = unicodedata.normalize("NFD", word)
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))


def _pages(words: Mapping[str, int | list[int]], word: str) -> list[int]:
    pages = words.get(word, [])
    return [pages] if isinstance(pages, int) else pages
