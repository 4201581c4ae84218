"""A chapter's source: its parameters, and the cells that make its results."""

import ast
import functools
import json
import traceback
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import jupytext
import nbformat
from nbformat import NotebookNode

from distress.errors import DistressError

STUDY_TAG = "study"
# A parameter that names a pickle of the reader's data, so that a build reads their file once.
DATA_READ = "_data_read"


@dataclass(frozen=True)
class ChapterSource:
    """What is needed of a chapter's file to run its study without its page.

    Attributes
    ----------
    file : str
        Its name.
    parameters : mapping
        The values in its parameters cell.
    cells : tuple of str
        The code of its cells that are tagged ``study``, which decide its verdicts.
    """

    file: str
    parameters: Mapping[str, Any]
    cells: tuple[str, ...]

    @classmethod
    def read(cls, file: Path) -> Self:
        """Read a chapter, refusing one that cannot be run."""
        cells = tagged_code(file, STUDY_TAG)
        if not cells:
            raise DistressError(
                f"{file.name} has no cell tagged `{STUDY_TAG}`. If it is from the first edition, "
                "CHANGELOG.md says how to upgrade your copy; nothing in it has been changed."
            )
        return cls(file.name, declared_parameters(file), tuple(cells))

    def execute(self, names: Mapping[str, Any]) -> dict[str, Any]:
        """Run the cells, with `names` over the parameters, and give all that they define.

        Nothing is shown, so a cell's closing expression is left out.
        """
        defined = {
            "__name__": "chapter",
            "print": lambda *_, **__: None,
            **self.parameters,
            **names,
        }
        for cell in self.cells:
            try:
                code = ast.parse(cell)
                if code.body and isinstance(code.body[-1], ast.Expr):
                    del code.body[-1]
                exec(compile(code, self.file, "exec"), defined)
            except (DistressError, MemoryError):
                raise
            except Exception as error:
                frames = traceback.extract_tb(error.__traceback__)
                at = next((f.lineno for f in frames if f.filename == self.file), None)
                line = cell.splitlines()[(at or getattr(error, "lineno", 0) or 1) - 1].strip()
                hint = f" Tag `{STUDY_TAG}` the cell that defines it." * isinstance(
                    error, NameError
                )
                raise DistressError(
                    f"{self.file} failed at `{line}` ({type(error).__name__}: {error}).{hint}"
                ) from error
        return defined


def read_percent(file: Path) -> NotebookNode:
    """A ``py:percent`` file as a notebook."""
    return nbformat.from_dict(json.loads(_parsed(file.read_text(encoding="utf-8"))))


@functools.lru_cache(maxsize=64)  # A build reads each page several times.
def _parsed(text: str) -> str:
    return json.dumps(jupytext.reads(text, fmt="py:percent"))


def tagged_code(file: Path, tag: str) -> list[str]:
    """The source of each code cell with this tag."""
    cells = (cell for cell in read_percent(file).cells if cell.cell_type == "code")
    return [cell.source for cell in cells if tag in cell.metadata.get("tags", ())]


def declared_parameters(file: Path) -> dict[str, Any]:
    """The names and values in a page's parameters cell."""
    try:
        found = assignments("\n".join(tagged_code(file, "parameters")))
        return {name: ast.literal_eval(value) for name, value in found}
    except (SyntaxError, ValueError):
        raise DistressError(
            f"The parameters cell of {file.name} must hold plain values, such as `seed = 0`."
        ) from None


def assignments(source: str) -> list[tuple[str, ast.expr]]:
    """Each name that the code assigns to, with its value."""
    found = []
    for statement in ast.parse(source).body:
        match statement:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
            ):
                found.append((name, value))
    return found
