"""Reading and rewriting the cells of a notebook."""

import json
import re
import textwrap
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.validator import iter_validate

from distress.studies.chapter import assignments, read_percent

Change = Callable[[str], str]

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
SETTINGS_COMMENT = "# Settings: `...` stands for the value in brackets. Yours wins over `quick`."


def read_source(file: Path) -> NotebookNode:
    """A ``py:percent`` file as a notebook."""
    notebook = read_percent(file)
    notebook.metadata = nbformat.from_dict({"kernelspec": KERNEL, "papermill": {}})
    for cell in notebook.cells:
        cell.metadata.setdefault("tags", [])
    return notebook


def read_notebook(file: Path) -> NotebookNode | None:
    """A saved notebook, or None if it is missing or damaged."""
    try:
        text = file.read_text(encoding="utf-8")
        stored = json.loads(text)
        if not isinstance(stored, dict) or any(iter_validate(stored, version=4)):
            return None
        notebook = nbformat.reads(text, as_version=4)
    except (OSError, ValueError, TypeError):
        return None
    whole = "papermill" in notebook.metadata and all("tags" in c.metadata for c in notebook.cells)
    return notebook if whole else None


def markdown_cell(source: str, *tags: str) -> NotebookNode:
    return nbformat.v4.new_markdown_cell(source, metadata={"tags": list(tags)})


def code_cell(source: str, *tags: str) -> NotebookNode:
    return nbformat.v4.new_code_cell(source, metadata={"tags": list(tags)})


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def tagged(cell: NotebookNode, *tags: str) -> bool:
    """Whether the cell has any of the tags."""
    return any(tag in cell.metadata.tags for tag in tags)


def displays(notebook: NotebookNode) -> Iterator[NotebookNode]:
    """The outputs that hold text, a table or a picture."""
    for cell in code_cells(notebook):
        yield from (output for output in cell.outputs if "data" in output)


def rewrite(notebook: NotebookNode, *, markdown: Change = str, html: Change = str) -> None:
    """Change all the Markdown in a notebook, typed or computed, and all the HTML that it shows."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = markdown(cell.source)
    for output in displays(notebook):
        for kind, change in (("text/markdown", markdown), ("text/html", html)):
            if kind in output.data:
                output.data[kind] = change(output.data[kind])


def headings(cell: NotebookNode) -> list[re.Match[str]]:
    """The cell's headings, each with the groups ``level`` and ``text``."""
    # Fenced code is matched too, so that a comment in it is not taken for a heading.
    pattern = r"(?ms)^```.*?^```|^(?P<level>#+) (?P<text>[^\n]+)"
    text = cell.source if cell.cell_type == "markdown" else ""
    return [found for found in re.finditer(pattern, text) if found["level"]]


def table_name(output: NotebookNode) -> str | None:
    """The name of the table that an output shows, if it shows one."""
    return output.metadata.get("exhibit") if "text/csv" in output.data else None


def end_of_introduction(cells: list[NotebookNode]) -> int:
    """The position of the first cell that begins a section."""
    levels = ([found["level"] for found in headings(cell)] for cell in cells)
    return next((i for i, each in enumerate(levels) if each and each[0] != "#"), len(cells))


def opening_heading(notebook: NotebookNode) -> str:
    """The heading of the cells tagged ``opening``; empty if there is none."""
    opening = (cell for cell in notebook.cells if tagged(cell, "opening"))
    return next((found["text"] for cell in opening for found in headings(cell)), "")


def opening_first(notebook: NotebookNode) -> None:
    """Move the cells tagged ``opening`` above the first section. They sum up, so they run last."""
    opening = [cell for cell in notebook.cells if tagged(cell, "opening")]
    rest = [cell for cell in notebook.cells if not tagged(cell, "opening")]
    place = end_of_introduction(rest)
    notebook.cells = [*rest[:place], *opening, *rest[place:]]


def title(notebook: NotebookNode) -> str:
    return next((found["text"] for cell in notebook.cells for found in headings(cell)), "")


def list_settings(notebook: NotebookNode, meanings: Mapping[str, str]) -> None:
    """Add to the parameters cell each setting that it lacks, with its meaning.

    They are left unset, as ``...``: a value there would win over ``quick``.
    """
    for cell in (cell for cell in notebook.cells if tagged(cell, "parameters")):
        declared, lines = dict(assignments(cell.source)), []
        for name, meaning in meanings.items():
            if name not in declared:
                lines += [*(f"# {line}" for line in textwrap.wrap(meaning, 76)), f"{name} = ..."]
        if lines:
            cell.source = "\n".join([cell.source, "", SETTINGS_COMMENT, "", *lines])
        return


def merge_parameters(notebook: NotebookNode) -> None:
    """Write the injected values into the parameters cell, leaving one cell to read and edit."""
    values: Mapping[str, Any] = notebook.metadata.papermill.get("parameters", {})
    notebook.cells = [cell for cell in notebook.cells if not tagged(cell, "injected-parameters")]
    for cell in notebook.cells:
        if tagged(cell, "parameters"):
            # Python's parser counts columns in bytes.
            lines = cell.source.encode().splitlines()
            for name, old in reversed(assignments(cell.source)):
                if name in values:
                    first, last = old.lineno - 1, old.end_lineno or old.lineno
                    before = lines[first][: old.col_offset]
                    after = lines[last - 1][old.end_col_offset :]
                    lines[first:last] = [before + repr(values[name]).encode() + after]
            added = values.keys() - dict(assignments(cell.source)).keys()
            lines += [f"{name} = {values[name]!r}".encode() for name in values if name in added]
            cell.source = b"\n".join(lines).decode()


def serialise(notebook: NotebookNode) -> str:
    """The text of its file. The cells are numbered in order, so equal notebooks are equal files."""
    for position, cell in enumerate(notebook.cells):
        cell.id = f"cell-{position}"
    for count, cell in enumerate(code_cells(notebook), start=1):
        cell.execution_count = count
        for output in cell.outputs:
            if "execution_count" in output:
                output.execution_count = count
    return nbformat.v4.writes(notebook) + "\n"
