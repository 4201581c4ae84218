"""From files in any of the formats to one sheet of text cells."""

import lzma
import struct
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from distress.errors import DistressError

from .layout import HEAD_ROWS, Sheet, names_column, sheet_from_columns, sheet_from_rows
from .limits import check_size, rows_allowed
from .options import Options
from .spelling import folded, quoted, some
from .text_files import TEXT_SUFFIXES, UNPACKERS, read_text

Paths = str | PathLike[str] | Sequence[str | PathLike[str]]


def find_files(given: Paths) -> list[Path]:
    """The files named, and the tables in the folders named, each once."""
    files: dict[Path, Path] = {}
    for name in [given] if isinstance(given, str | PathLike) else given:
        path = Path(name).expanduser()
        if not path.exists():
            raise DistressError(f"There is no file {path}. Check the path.")
        # Systems and spreadsheets leave hidden files and locks beside the real ones.
        inside = sorted(path.glob("[!.~]*.*"))
        tables = [file for file in inside if file.suffix.lower() in FORMATS and file.is_file()]
        for file in tables or [path]:
            if file.is_dir() or file.suffix.lower() not in FORMATS:
                problem = "holds no table" if file.is_dir() else "is not"
                raise DistressError(
                    f"{file} {problem} in a known format. Save it as one of {', '.join(FORMATS)}."
                )
            files.setdefault(file.resolve(), file)
    if not files:
        raise DistressError("The list of files is empty. Name at least one.")
    return list(files.values())


def read_sheet(files: list[Path], known_column: str, options: Options) -> Sheet:
    """The rows of all the files, under the header that names the column `known_column`."""
    if len(files) == 1:
        return _read(files[0], known_column, options)
    distinct = len({file.name for file in files}) == len(files)
    sheets: dict[str, Sheet] = {}
    for file in files:
        name = file.name if distinct else str(file)
        try:
            sheets[name] = sheet = _read(file, known_column, options)
        except DistressError as error:
            raise DistressError(f"In {name}: {error}") from error
        check_size(rows=sum(len(s.cells) for s in sheets.values()), columns=sheet.cells.shape[1])
    return _stacked(sheets, options)


def _stacked(sheets: dict[str, Sheet], options: Options) -> Sheet:
    """A column that only some files have would tell a model which file a row came from."""
    spelling: dict[str, str] = {}
    parts = {}
    for name, sheet in sheets.items():
        same = {column: spelling.setdefault(folded(column), column) for column in sheet.cells}
        cells = (
            sheet.cells if len(set(same.values())) < len(same) else sheet.cells.rename(columns=same)
        )
        parts[name] = cells.set_axis(cells.index.astype("str") + f" of {name}")
    whole = replace(
        max(sheets.values(), key=lambda sheet: sheet.separator),
        cells=pd.concat(parts.values()).fillna(""),
        notes=tuple(f"In {name}: {note}" for name, s in sheets.items() for note in s.notes),
    )
    unwanted = {folded(part) for name in options.drop for part in (name, *name.split(","))}
    for name, part in parts.items():
        lacking = [c for c in whole.cells if c not in part and folded(c) not in unwanted]
        if lacking := [column for column in lacking if (whole.cells[column] != "").any()]:
            raise DistressError(
                f"{name} lacks {some(lacking)}, which another file has. Files are read one below "
                "the other: give them the same columns, or --drop those."
            )
    return whole


def _read(path: Path, known_column: str, options: Options) -> Sheet:
    check_size(unpacked_bytes=path.stat().st_size)
    try:
        return FORMATS[path.suffix.lower()](path, known_column, options)
    except (DistressError, MemoryError):
        raise
    except PermissionError as error:
        raise DistressError(f"{path} cannot be opened. Close it, or check its rights.") from error
    except DAMAGE as error:
        raise DistressError(
            f"{path.name} is damaged, or is not a {path.suffix} file ({quoted(error)}). "
            "Open it and save it again as CSV or .xlsx."
        ) from error


def _workbook(path: Path, known_column: str, options: Options) -> Sheet:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            check_size(unpacked_bytes=sum(member.file_size for member in archive.infolist()))
    with CalamineWorkbook.from_path(path) as workbook:
        worksheet = _worksheet(workbook, known_column, options.sheet)
        check_size(rows=worksheet.height, columns=worksheet.width)
        return sheet_from_rows(_rows(worksheet), known_column, options.header_row)


def _worksheet(workbook: CalamineWorkbook, known_column: str, sheet: str | None) -> CalamineSheet:
    names = [s.name for s in workbook.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    if sheet is not None:
        fitting = [name for name in names if folded(name) == folded(sheet)]
        if not fitting:
            raise DistressError(
                f"There is no sheet {quoted(sheet)}. Give --sheet one of {some(names)}."
            )
        return workbook.get_sheet_by_name(fitting[0], load_merged_cells=False)
    worksheets = [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    tables = [
        worksheet
        for worksheet in worksheets
        if names_column(list(islice(_rows(worksheet), HEAD_ROWS)), known_column)
    ]
    if len(tables) > 1:
        raise DistressError(
            f"The sheets {some([table.name for table in tables])} all have a column "
            f"{quoted(known_column)}. Choose one with --sheet."
        )
    return max(tables or worksheets, key=lambda worksheet: worksheet.height)


def _rows(worksheet: CalamineSheet) -> Iterator[list[str]]:
    for row in worksheet.iter_rows() if worksheet.height else ():
        yield [str(cell).removesuffix(".0") if type(cell) is float else str(cell) for cell in row]


def _parquet(path: Path, _known_column: str, _options: Options) -> Sheet:
    with pq.ParquetFile(path) as file:
        check_size(rows=file.metadata.num_rows, columns=len(file.schema_arrow))
        names, columns = file.schema_arrow.names, file.read().columns
    # Each column's figures are freed as its text is made.
    return sheet_from_columns(names, [_as_text(columns.pop(0)) for _ in names])


def _stata(path: Path, _known_column: str, _options: Options) -> Sheet:
    with pd.read_stata(path, iterator=True) as file:
        names = list(file.variable_labels())
        # Labels that several values share would lose the values, and pandas refuses them.
        for labels in file.value_labels().values():
            if len(set(labels.values())) < len(labels):
                labels.clear()
        frame = file.read(nrows=rows_allowed(len(names)) + 1)
    check_size(rows=len(frame), columns=len(names))
    # Value labels may cover only some of a column's values, leaving words among numbers.
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("category"), "string"))
    return sheet_from_columns(names, [_as_text(pa.array(frame[name])) for name in names])


def _as_text(column: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    if pa.types.is_nested(column.type):
        return pa.array(map(str, column.to_pylist()), pa.large_string())
    return column.cast(pa.large_string()).fill_null("")


FORMATS = {
    **dict.fromkeys([*TEXT_SUFFIXES, *UNPACKERS], read_text),
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"], _workbook),
    ".parquet": _parquet,
    ".dta": _stata,
}
DAMAGE = (
    *(CalamineError, pa.ArrowException, struct.error, zipfile.BadZipFile),
    *(lzma.LZMAError, zlib.error, EOFError, NotImplementedError),
    *(OSError, StopIteration, ValueError),
)
