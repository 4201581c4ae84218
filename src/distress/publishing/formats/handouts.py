"""Notebooks to take away: the full one, and the student's without solutions."""

import copy
import re
from urllib.parse import quote

from docutils.nodes import make_id
from nbformat import NotebookNode

from distress.publishing.sources import cells

from .exercises import Cells, replace_solutions, without_solutions
from .launch import Repository
from .links import BIBLIOGRAPHY, References, retarget


def handout(
    page: NotebookNode,
    references: References,
    *,
    site: str | None,
    student: bool = False,
    as_executed: bool = False,
) -> str:
    """The text of a notebook that needs nothing but Jupyter to be read.

    Links to other pages lead to the address `site`, or become plain text if that is None. Unless
    it is wanted `as_executed`, the injected parameters are merged into the parameters cell.
    """
    notebook = without_solutions(page) if student else copy.deepcopy(page)
    if not as_executed:
        cells.merge_parameters(notebook)
    replace_solutions(notebook, _labelled)

    cited: set[str] = set()
    anchors = _anchors(notebook)

    def from_notebook(target: str) -> str | None:
        if target.startswith(f"{BIBLIOGRAPHY}.html#"):
            cited.add(target.partition("#")[2])
            return "#References"
        return anchors.get(target) if target.startswith("#") else site and site + target

    retarget(notebook, from_notebook)
    _point_to_opening(notebook)
    if cited:
        notebook.cells.append(cells.markdown_cell(f"## References\n\n{references.listing(cited)}"))
    for output in cells.displays(notebook):
        output.data.pop("text/csv", None)
        if {"text/markdown", "text/plain"} <= output.data.keys():
            output.data["text/plain"] = output.data["text/markdown"]
    return cells.serialise(notebook)


def explain_setup(notebook: NotebookNode, repository: Repository | None) -> None:
    """Say, above a chapter's parameters cell, how to install the package and to run quickly."""
    how = (
        f"Install it with `pip install {repository.requirement}`."
        if repository
        else "Get a copy of the book's repository, and run `pip install .` in its folder."
    )
    text = (
        "**To run this notebook** you need the book's package, `distress`, which is not on PyPI. "
        f"{how} For a faster run with smaller settings, set `quick = True` in the next cell."
    )
    for place, cell in enumerate(notebook.cells):
        if cells.tagged(cell, "parameters"):
            notebook.cells.insert(place, cells.markdown_cell(text))
            return


def _point_to_opening(notebook: NotebookNode) -> None:
    """A notebook runs from the top, so its summary cannot stand there as it does on the page."""
    if heading := cells.opening_heading(notebook):
        text = f"For the outcome first, go to [{heading}]({_anchor(heading)}). "
        text += "It runs after the study."
        titled = (i for i, cell in enumerate(notebook.cells, start=1) if cells.headings(cell))
        notebook.cells.insert(next(titled), cells.markdown_cell(text))


def _labelled(solution: Cells) -> Cells:
    return [cells.markdown_cell("*Solution*", "solution"), *solution]


def _anchors(notebook: NotebookNode) -> dict[str, str]:
    """Where each anchor of the web page leads in Jupyter, which has anchors for headings alone."""
    anchors: dict[str, str] = {}
    section = None
    for cell in notebook.cells:
        for heading in cells.headings(cell):
            section = _anchor(heading["text"])
            anchors.setdefault(f"#{make_id(heading['text'])}", section)
        shown = (each.get("data", {}) for each in cell.get("outputs", ()))
        texts = [data.get(kind, "") for data in shown for kind in ("text/html", "text/markdown")]
        for name in re.findall(r'<\w[^<>]* id="([^"]+)"', "".join([cell.source, *texts])):
            if section:
                anchors.setdefault(f"#{name}", section)
    return anchors


def _anchor(heading: str) -> str:
    return "#" + quote(re.sub(r"[*`]", "", heading).strip().replace(" ", "-"), safe="?:,'")
