"""What a chapter exports to its folder of results."""

import io
from pathlib import Path

import pandas as pd
from nbformat import NotebookNode

from distress.execution.cache import write_whole
from distress.exhibits.downloads import MIME_TYPE, Download, unpack
from distress.publishing.running.runs import RUN_COLUMNS, run_of
from distress.publishing.sources.cells import displays, table_name

from .latex import booktabs


def save_tables(notebook: NotebookNode, folder: Path) -> None:
    """Write the files of a notebook's tables and figures to `folder`. Claims gain their run."""
    for output in displays(notebook):
        for download in downloads(output, folder.name):
            content = download.content
            if download.file == "claims.csv" and (run := run_of(notebook)):
                columns = {column: run[column] for column in RUN_COLUMNS}
                content = from_text(as_text(content).assign(**columns))
            write_whole(folder / download.file, content)


def downloads(output: NotebookNode, page: str) -> list[Download]:
    """The files of the table or figure that an output shows, if it shows one."""
    files = unpack(output.data)
    if name := table_name(output):
        # The first edition's notebooks hold one file for a table, and none for a figure.
        shown, *fuller = files or [Download("CSV", f"{name}.csv", output.data["text/csv"].encode())]
        latex = booktabs(output.data["text/html"], f"{page}:{name}")
        files = [shown, Download("LaTeX", f"{name}.tex", latex.encode()), *fuller]
    return files


def drop_downloads(notebook: NotebookNode) -> None:
    """Leave in each output only what it shows."""
    for output in displays(notebook):
        output.data.pop(MIME_TYPE, None)
        output.data.pop("text/csv", None)


def as_text(csv: bytes) -> pd.DataFrame:
    """A table whose cells are kept to the letter."""
    return pd.read_csv(io.BytesIO(csv), dtype=str, keep_default_na=False)


def from_text(table: pd.DataFrame) -> bytes:
    """The file that :func:`as_text` would read as this table."""
    return table.to_csv(index=False, lineterminator="\n").encode()
