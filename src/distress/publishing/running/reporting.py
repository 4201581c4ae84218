"""What a kernel leaves in a folder for the build, besides the outputs of its page."""

import json
from pathlib import Path
from typing import Any

from distress.errors import explain
from distress.execution.parallel import dismiss_workers

from . import files_read

ERROR, FILES_READ, PREDICTIONS = "error.txt", "files_read.json", "predictions.csv.gz"


def cell(function: str, folder: Path) -> str:
    """Code that calls one of the functions below, and defines no name."""
    module = f"__import__('importlib').import_module('{__name__}')"
    return f"{module}.{function}({str(folder)!r}, globals())"


def start(folder: str, names: dict[str, Any]) -> None:
    """Run before the page's own cells."""

    def note_error(ran: Any) -> None:
        error = ran.error_in_exec
        # For a missing file, the cell that opened it says more than the message alone.
        message = "" if isinstance(error, OSError | None) else explain(error)
        Path(folder, ERROR).write_text(message or "", encoding="utf-8")

    names["get_ipython"]().events.register("post_run_cell", note_error)
    files_read.watch()


def finish(folder: str, names: dict[str, Any]) -> None:
    """Run after them."""
    dismiss_workers()
    if getattr(result := names.get("result"), "comparisons", None):
        from distress.exhibits.downloads import compressed_csv

        Path(folder, PREDICTIONS).write_bytes(compressed_csv(result["predictions"]))  # type: ignore[index]
    Path(folder, FILES_READ).write_text(json.dumps(files_read.states()), encoding="utf-8")
