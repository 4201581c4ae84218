"""A reader's own firms, from their file to a data set."""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from distress.errors import DistressError

from ..dataset import Dataset
from ..sources import file_sha256
from .audit import check_classes, check_leaks, without_copies
from .files import Paths, find_files, read_sheet
from .keys import read_keys
from .layout import Sheet
from .limits import within_memory
from .options import Options
from .predictors import Use, decide
from .spelling import quoted


@within_memory()
def read_table(path: Paths, **options: Any) -> Dataset:
    """Read a table of firms, one row for each firm or firm-year.

    Numbers become predictors, and categories become columns of 0 and 1. Identifiers and dates are
    left out. The result's `columns_read` and `notes` say what became of every column and of each
    row that was dropped. The limit is 60 million cells, in up to 2 million rows and 2,000 columns.

    Parameters
    ----------
    path : str, path or list of them
        A CSV, ARFF, Excel, OpenDocument, Parquet or Stata file. Several files, or a folder of
        them, are read as one table.
    **options
        The command line's options for a file, with underscores for hyphens and a list for one that
        may be repeated: `target`, which is required, `positive`, `year`, `firm`, `label_means`
        and the others that ``distress run --help`` lists.

    Raises
    ------
    DistressError
        If the file is unusable or ambiguous. The message names the cause and the remedy.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from distress.datasets import load
    >>> sample = load("textbook")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "firms.csv")
    ...     sample.X.assign(ST=sample.y).to_csv(path, sep=";", decimal=",")
    ...     read_table(path, target="ST", positive=1)
    Dataset('firms.csv': 132 rows, 66 distressed, 24 indicators)
    """
    asked = Options.parse(options)
    if not asked.target:
        raise DistressError("Name the column that marks distressed firms with --target.")
    files = find_files(path)
    name = files[0].name + (f" and {len(files) - 1} more" if files[1:] else "")
    sheet = read_sheet(files, asked.target, asked)
    if sheet.cells.empty:
        sheet.find(asked.target, "Check --target.")
        raise DistressError(f"{name} has a header and no rows. Export it again.")

    sheet, keys, uses = read_keys(sheet, asked)
    uses |= decide(sheet, [column for column in sheet.cells if column not in uses], keys, asked)
    uses = {column: uses[column] for column in sheet.cells}
    X = _predictors(uses)
    check_leaks(uses, keys, sheet.named(asked.keep, "--keep"))
    if "firm" not in keys:
        sheet = without_copies(sheet, X, keys["label"], asked.repeats)
        if len(sheet.cells) < len(X):
            X, keys = X.loc[sheet.cells.index], keys.loc[sheet.cells.index]
            check_classes(keys)
    if sheet.guessed_encoding:
        note = (
            f"The text was read as {sheet.guessed_encoding}. If names look wrong, give --encoding."
        )
        sheet = replace(sheet, notes=(*sheet.notes, note))

    keys, notes = keys.reset_index(drop=True), sheet.notes
    capital = _intellectual_capital(sheet, asked, uses)
    del sheet  # before the figures are copied into one block
    pa.default_memory_pool().release_unused()
    return Dataset(
        name,
        X.reset_index(drop=True).copy(),
        keys["label"].astype(int),
        year=keys["year"].astype(int) if "year" in keys else None,
        firm=keys.get("firm"),
        horizon=asked.horizon or 1,
        sha256=_sha256(files),
        notes=notes,
        intellectual_capital=capital,
        columns_read=_record(uses, asked),
        failure_rate=asked.failure_rate,
    )


def _sha256(files: list[Path]) -> str:
    hashes = [file_sha256(file) for file in files]
    return hashlib.sha256("".join(hashes).encode()).hexdigest() if files[1:] else hashes[0]


def _record(uses: dict[str, Use], options: Options) -> pd.DataFrame:
    """The table of columns. Its `attrs` tell `read_new_firms` how each was read."""
    rows = [(name, use.use, use.reason) for name, use in uses.items()]
    record = pd.DataFrame(rows, columns=["column", "use", "reason"])
    record.attrs = {
        "forms": {name: use.form for name, use in uses.items()},
        "options": {name: getattr(options, name) for name in ("missing", "keep", "decimal")},
    }
    return record


def _predictors(uses: dict[str, Use]) -> pd.DataFrame:
    made = [(name, values) for use in uses.values() for name, values in use.predictors.items()]
    if not made:
        raise DistressError(
            "No column is left to predict from: the others are identifiers, dates, text or "
            "constant. Add columns of figures."
        )
    names = pd.Index([name for name, _ in made])
    if names.has_duplicates:
        raise DistressError(
            f"{quoted(names[names.duplicated()][0])} names both a column and a category of "
            "another. Rename one of them, or --drop it."
        )
    return pd.DataFrame(dict(made), copy=False)


def _intellectual_capital(sheet: Sheet, options: Options, uses: dict[str, Use]) -> tuple[str, ...]:
    columns = dict.fromkeys(sheet.named(options.intellectual_capital, "--intellectual-capital"))
    for column in columns:
        if not uses[column].predictors:
            raise DistressError(
                f"Column {quoted(column)} is no predictor ({uses[column].reason.rstrip('.')}). "
                "Take it out of --intellectual-capital."
            )
    return tuple(name for column in columns for name in uses[column].predictors)
