"""From executed notebooks to everything that a build writes: results, notebooks and the site."""

import contextlib
import copy
import importlib.metadata
import io
import itertools
import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from jupyter_book.sphinx import build_sphinx
from nbformat import NotebookNode

from distress.errors import DistressError
from distress.execution.cache import write_whole
from distress.locations import BOOK
from distress.publishing.output.results import drop_downloads, save_tables
from distress.publishing.sources import cells
from distress.publishing.sources.book import FRONT_PAGE, Book, copy_file, file_entries
from distress.publishing.sources.conditions import select_passages
from distress.publishing.sources.terms import defined_terms
from distress.publishing.terminal import say
from distress.studies.study import find_study

from . import pages
from .exercises import number_tasks
from .handouts import explain_setup, handout
from .launch import find_repository
from .links import BIBLIOGRAPHY, References, relink, relink_markdown
from .lookup import (
    EXHIBITS,
    GLOSSARY,
    Place,
    anchor_terms,
    exhibits_of,
    extend_search,
    list_exhibits,
)
from .pdf import PDF, print_book
from .slides import datasets_judged, slide_deck
from .verdict_links import place_verdicts
from .workspace import HTML, SOURCES, workspace

MATHJAX = ("sphinx-mathjax-offline", "sphinx-mathjax-offline/static/mathjax/tex-svg-full.js")


class Site:
    """The whole book if `notebooks` has the front page, and otherwise a site of those pages alone.

    Every page is in one folder, whatever the folder of its source, so that links are short.
    """

    def __init__(self, book: Book, notebooks: Mapping[str, NotebookNode], out: Path) -> None:
        self.book, self.notebooks, self.out, self.html = book, notebooks, out, out / "html"
        self.references = References(book.folder / "book" / "references.bib")
        self.repository = find_repository(book)
        self.whole = FRONT_PAGE in notebooks
        self.names = list(book.entries) if self.whole else [FRONT_PAGE, *notebooks, BIBLIOGRAPHY]
        self.title, self.author = book.config["title"], str(book.config.get("author") or "")
        self.exhibits = self._exhibits()
        self.terms: list[Place] = []

    def write(self, *, pdf: bool = False) -> None:
        """Write ``html``, ``notebooks`` and ``results``. A warning from Sphinx is an error."""
        sources = {"_toc.yml": yaml.safe_dump(self._toc()).encode()}
        for name in self.names:
            if name in self.notebooks:
                sources[f"{name}.ipynb"] = cells.serialise(self._publish(name)).encode()
            else:
                sources[f"{name}.md"] = self._markdown(name).encode()
        static = self.book.folder / "book" / "_static"
        for file in filter(Path.is_file, static.rglob("*")):
            sources[file.relative_to(static.parent).as_posix()] = file.read_bytes()
        with workspace(sources, (self._layout(sources), pdf)) as folder:
            self._run_sphinx(folder / SOURCES, folder / HTML, pdf)
            _copy_tree(folder / HTML, self.html)
        exhibits = itertools.chain(*self.exhibits.values())
        extend_search(self.html / "searchindex.js", [*self.terms, *exhibits])
        package, script = MATHJAX
        mathjax = importlib.metadata.distribution(package).locate_file(script)
        copy_file(Path(str(mathjax)), self.html / "_static" / "mathjax" / "tex-svg-full.js")
        # Only what the pages offer: predictions are large, and name the reader's firms.
        for pattern in ("*.csv", "*.tex", "*.pdf"):
            _copy_tree(self.out / "results", self.html / "results", pattern)
        if pdf:
            print_book(self.html, self.names, self.title, self.author)

    def _layout(self, sources: Mapping[str, bytes]) -> object:
        """What reaches beyond its own page: settings, styles, titles and embedded pictures."""
        shared = [sources[name] for name in sources if name.startswith("_")]
        texts = (sources[name].decode() for name in sources if name.endswith(".md"))
        pages = [
            *([cells.markdown_cell(t)] for t in texts),
            *(n.cells for n in self.notebooks.values()),
        ]
        headings = (found for page in pages for cell in page for found in cells.headings(cell))
        first = [next((h[0] for cell in page for h in cells.headings(cell)), "") for page in pages]
        titles = first, [found[0] for found in headings if found["level"] == "#"]
        shown = (each.data for page in self.notebooks.values() for each in cells.displays(page))
        pictures = [data[kind] for data in shown for kind in data if kind.startswith("image/")]
        # The teacher's copy has a folder of its own, or the two would undo each other's work.
        return self.book.config, shared, titles, pictures, self.out.name

    def _markdown(self, name: str) -> str:
        if name == FRONT_PAGE:
            listed = "".join(
                f"- [{cells.title(n)}]({page}.html)\n" for page, n in self.notebooks.items()
            )
            return (
                f"# {self.title}\n\nThis folder holds the pages that you ran.\n\n"
                f"{listed}\n`distress build` makes the whole book.\n"
            )
        text = self._resolve(name, self.book.source(name).read_text(encoding="utf-8"))
        text = relink_markdown(text, partial(self._link_prefix, name))
        if name == GLOSSARY:
            text, self.terms = anchor_terms(text)
        elif name == EXHIBITS:
            text += f"\n{list_exhibits(self.exhibits)}"
        elif name == BIBLIOGRAPHY:
            text += f"\n{self.references.listing()}\n"
        return text

    def _exhibits(self) -> dict[str, list[Place]]:
        """The tables and figures of each paper, and then of each other page."""
        sections: dict[str, list[Place]] = {}
        executed = [name for name in self.names if name in self.notebooks]
        for name in sorted(executed, key=self.book.is_chapter, reverse=True):
            heading = cells.title(self.notebooks[name]) or name
            if self.book.is_chapter(name):
                paper = self.notebooks[name].metadata.get("paper") or find_study(name).paper
                heading = f"{paper}: {heading}"
            places = exhibits_of(self.notebooks[name], name, heading)
            sections.setdefault(heading, []).extend(places)
        return sections

    def _resolve(self, name: str, text: str) -> str:
        """Markdown with its citations resolved, and without the passages about absent pages."""
        try:
            return self.references.resolve(select_passages(text, {*self.book.entries, *self.names}))
        except DistressError as error:
            raise DistressError(f"In {self.book.source(name).name}: {error}") from None

    def _link_prefix(self, name: str, target: str) -> str | None:
        """Nothing before a link to a page of this site; None, for plain text, if it is absent."""
        page = target.removesuffix("-slides")
        if page in (*self.names, "search"):
            return ""
        folders = self.book.folder, BOOK
        if page not in self.book.entries and not any(any(f.glob(f"*/{page}.*")) for f in folders):
            say(f"Warning from {self.book.source(name).name}: there is no page {target}.html.")
        return None

    def _publish(self, name: str) -> NotebookNode:
        """Write the files that go with a page, and return the page."""
        notebook = copy.deepcopy(self.notebooks[name])
        number_tasks(notebook)
        place_verdicts(notebook)
        cells.rewrite(notebook, markdown=partial(self._resolve, name))
        relink(notebook, partial(self._link_prefix, name))
        save_tables(notebook, self.out / "results" / name)
        page = pages.save_drawings(notebook, self.html)
        cells.opening_first(page)
        drop_downloads(notebook)
        if is_chapter := self.book.is_chapter(name):
            explain_setup(notebook, self.repository)
        local = handout(notebook, self.references, site="../html/", as_executed=True)
        _write(self.out / "notebooks" / f"{name}.ipynb", local)
        if not is_chapter:
            return pages.web_page(page, name, {})

        buttons = {
            "Student notebook": f"notebooks/{name}-student.ipynb",
            "Full notebook": f"notebooks/{name}.ipynb",
            "Slides": f"{name}-slides.html",
        }
        student = handout(notebook, self.references, site="../html/", student=True)
        _write(self.out / buttons["Student notebook"], student)
        if self.repository:
            notebook.cells.insert(0, self.repository.install_cell())
            buttons["Binder"] = self.repository.binder(name)
            buttons["Colab"] = self.repository.colab(name)
        for label, is_student in (("Student notebook", True), ("Full notebook", False)):
            site = self.book.address or None
            download = handout(notebook, self.references, site=site, student=is_student)
            _write(self.html / buttons[label], download)
        data = datasets_judged(self.out / "results" / name / "claims.csv")
        terms = defined_terms(self.book)
        deck = slide_deck(page, name, self.title, self.author, datasets=data, terms=terms)
        _write(self.html / buttons["Slides"], deck)
        return pages.web_page(page, name, buttons)

    def _toc(self) -> dict[str, Any]:
        if not self.whole:
            chapters = [{"file": name} for name in self.names[1:]]
            return {"format": "jb-book", "root": FRONT_PAGE, "chapters": chapters}
        toc = copy.deepcopy(self.book.toc)
        for holder, key in file_entries(toc):
            holder[key] = Path(holder[key]).stem
        return toc

    def _run_sphinx(self, sources: Path, html: Path, pdf: bool) -> None:
        settings: dict[str, Any] = {"external_toc_path": "_toc.yml", "latex_individualpages": False}
        if pdf:
            footer = self.book.config["sphinx"]["config"]["html_theme_options"].get(
                "extra_footer", ""
            )
            link = f'<p><a href="{PDF}">The whole book as a PDF</a></p>'
            settings["html_theme_options"] = {"extra_footer": link + footer}
        log = io.StringIO()
        with contextlib.redirect_stderr(log), contextlib.redirect_stdout(log):
            outcome: object = build_sphinx(
                sources,
                html,
                noconfig=True,
                path_config=self.book.folder / "_config.yml",
                confoverrides=settings,
                quiet=True,
                warningiserror=True,
                keep_going=True,
            )
        if isinstance(outcome, KeyboardInterrupt):
            raise outcome
        if outcome:
            said = re.sub(rf"\x1b\[[\d;]*m|{re.escape(str(sources))}.", "", log.getvalue())
            raise DistressError(f"The pages did not build cleanly: {said}")


def _write(file: Path, text: str) -> None:
    write_whole(file, text.encode())


def _copy_tree(source: Path, target: Path, pattern: str = "*") -> None:
    for file in source.rglob(pattern):
        if file.is_file():
            copy_file(file, target / file.relative_to(source))
