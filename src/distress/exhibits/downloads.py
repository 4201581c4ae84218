"""The files that an exhibit offers. They travel in its cell's output until a build saves them."""

import base64
import gzip
import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv

MIME_TYPE = "application/vnd.distress.downloads+json"
FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass(frozen=True)
class Download:
    """A file for ``results/CHAPTER``, and the words that link to it."""

    label: str
    file: str
    content: bytes


def pack(downloads: Iterable[Download]) -> dict[str, Any]:
    """The downloads as part of a cell's output."""
    files = [[each.label, each.file, base64.b64encode(each.content).decode()] for each in downloads]
    return {MIME_TYPE: {"files": files}}


def unpack(data: Mapping[str, Any]) -> list[Download]:
    """The downloads that :func:`pack` put in a cell's output."""
    files = data[MIME_TYPE]["files"] if MIME_TYPE in data else []
    return [Download(label, file, base64.b64decode(content)) for label, file, content in files]


def defuse(value: Any) -> Any:
    """The value, marked as text if a spreadsheet would take it for a formula."""
    risky = isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS)
    return f"'{value}" if risky else value


def to_csv(frame: pd.DataFrame) -> str:
    """CSV in which no text can be taken for a formula by a spreadsheet."""
    safe = frame.map(defuse).rename(columns=defuse)
    return safe.to_csv(index=False, float_format="%.10g", lineterminator="\n")


def compressed_csv(table: pd.DataFrame) -> bytes:
    """A long table as gzipped CSV: exact numbers, no formulas, and equal bytes for equal tables."""
    columns = {name: _arrow_column(column) for name, column in table.items()}
    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=1, mtime=0) as file:
        pyarrow.csv.write_csv(pa.table(columns), file)
    return packed.getvalue()


def _arrow_column(column: pd.Series) -> pa.Array:
    if pd.api.types.is_numeric_dtype(column):
        return pa.array(column)
    codes, values = pd.factorize(column)
    words = pa.array([str(defuse(value)) for value in values], pa.string())
    return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), words)
