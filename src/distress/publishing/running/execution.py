"""Executing a page with papermill, unless nothing that decides its outputs has changed."""

import contextlib
import functools
import hashlib
import importlib.metadata
import io
import json
import logging
import re
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
import papermill
from jupyter_core.utils import ensure_event_loop
from nbformat import NotebookNode
from papermill.parameterize import parameterize_notebook

from distress.errors import DistressError
from distress.execution.cache import write_whole
from distress.execution.keys import hash_files
from distress.locations import PACKAGE, cache_folder
from distress.publishing.sources.cells import code_cell, code_cells, read_source, tagged
from distress.publishing.terminal import say

from . import files_read, reporting
from .kernels import Kernel
from .reporting import ERROR, FILES_READ, PREDICTIONS

OUTPUTS = "outputs.json"
Files = dict[str, bytes]

# Papermill logs that it found no code formatter, and repeats the errors that it raises.
logging.getLogger("papermill").addHandler(logging.NullHandler())


class Executed(NamedTuple):
    """A page with its outputs and, if it ran a study that made any, its file of predictions."""

    notebook: NotebookNode
    predictions: bytes | None


@dataclass(frozen=True)
class Page:
    """A page, and all that decides its outputs besides the files that it reads.

    Attributes
    ----------
    source : Path
    parameters : mapping
        What papermill injects.
    shown : mapping
        The parameters as the notebook records them: without this machine's paths. ``jobs`` is
        never recorded, as it changes nothing.
    inputs : object
        Describes whatever else the page shows.
    """

    source: Path
    parameters: Mapping[str, Any]
    shown: Mapping[str, Any]
    inputs: object

    def cached(self) -> Executed | None:
        """The page from the cache, unless that is damaged or a file that it read has changed."""
        try:
            with zipfile.ZipFile(self._stored) as archive:
                read = json.loads(archive.read(FILES_READ))
                if any(files_read.state(file) != read[file] for file in read):
                    return None
                files = {name: archive.read(name) for name in archive.namelist()}
        except (EOFError, KeyError, OSError, zipfile.BadZipFile, zlib.error):
            return None
        return self._with_outputs(files)

    def execute(self, jobs: int = 1) -> Executed:
        """Run the page in a kernel of its own, with so many processes if it takes ``jobs``."""
        parameters = {**self.parameters, **({"jobs": jobs} if "jobs" in self.parameters else {})}
        stored, packed = self._stored, io.BytesIO()
        files = _run(self.source, parameters)
        with zipfile.ZipFile(packed, "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content, zipfile.ZIP_DEFLATED * (name == OUTPUTS), 1)
        with contextlib.suppress(OSError):
            write_whole(stored, packed.getvalue())
        return self._with_outputs(files)

    @functools.cached_property
    def _notebook(self) -> NotebookNode:
        return read_source(self.source)

    @property
    def _code(self) -> list[NotebookNode]:
        return code_cells(self._notebook)

    @property
    def _recorded(self) -> dict[str, Any]:
        return {name: value for name, value in self.shown.items() if name != "jobs"}

    @property
    def _stored(self) -> Path:
        decisive = [cell.source for cell in self._code], self._recorded, self.inputs, environment()
        key = hashlib.sha256(repr(decisive).encode()).hexdigest()
        return cache_folder() / "notebooks" / f"{self.source.stem}-{key[:32]}.zip"

    def _with_outputs(self, files: Files) -> Executed:
        """The outputs go beside today's prose, so that an edit to the prose needs no kernel."""
        notebook, ran = self._notebook, nbformat.from_dict(json.loads(files[OUTPUTS]))
        for cell, outputs in zip(self._code, ran.outputs, strict=True):
            cell.outputs = [output for output in outputs if output.get("name") != "stderr"]
            warned = "".join(output.text for output in outputs if output.get("name") == "stderr")
            for line in dict.fromkeys(warned.splitlines()):
                say(f"Warning from {self.source.name}: {line}")
        notebook.metadata.language_info = ran.language_info
        notebook.metadata.papermill.version = papermill.__version__
        if self._recorded:
            notebook = parameterize_notebook(notebook, self._recorded)
        return Executed(notebook, files.get(PREDICTIONS))


def _run(source: Path, parameters: dict[str, Any]) -> Files:
    with tempfile.TemporaryDirectory() as scratch:
        folder, notebook = Path(scratch), read_source(source)
        first, last = (code_cell(reporting.cell(f, folder), "added") for f in ("start", "finish"))
        notebook.cells = [first, *code_cells(notebook), last]
        try:
            # Jupyter makes an event loop for each thread, and never closes it.
            with contextlib.closing(ensure_event_loop(prefer_selector_loop=True)):
                executed = papermill.execute_notebook(
                    notebook,
                    None,
                    parameters,
                    progress_bar=sys.stderr.isatty() and {"desc": source.stem, "leave": False},
                    kernel_manager_class=Kernel,
                    shutdown_kernel="immediate",
                )
        except papermill.PapermillExecutionError as error:
            explained = (folder / ERROR).is_file() and (folder / ERROR).read_text(encoding="utf-8")
            raise DistressError(explained or _failure(source, error)) from None
        except RuntimeError as error:
            raise DistressError(
                f"Python stopped in {source.name} ({error}). If memory ran out, try --jobs 1."
            ) from None
        left = (folder / name for name in (FILES_READ, PREDICTIONS))
        files = {file.name: file.read_bytes() for file in left if file.is_file()}
    own = (cell for cell in executed.cells if not tagged(cell, "added", "injected-parameters"))
    outputs = [cell.outputs for cell in own]
    ran = {"outputs": outputs, "language_info": executed.metadata.language_info}
    return files | {OUTPUTS: json.dumps(ran).encode()}


def _failure(source: Path, error: papermill.PapermillExecutionError) -> str:
    log, where = cache_folder() / "errors" / f"{source.stem}.txt", ""
    with contextlib.suppress(OSError):
        write_whole(log, re.sub(r"\x1b\[[\d;]*m", "", "\n".join(error.traceback)).encode())
        where = f" The traceback is in {log}"
    return (
        f"{source.name} failed in the cell that begins `{error.source.splitlines()[0]}` "
        f"({error.ename}: {error.evalue}).{where}"
    )


@functools.cache
def environment() -> tuple[str, str, list[str]]:
    """Where this package is, and the version of everything installed."""
    installed = sorted(f"{d.name} {d.version}" for d in importlib.metadata.distributions())
    return str(PACKAGE), sys.version, installed


@functools.cache
def package_code() -> str:
    """A hash of all this package's modules."""
    return hash_files(PACKAGE.rglob("*.py"))
