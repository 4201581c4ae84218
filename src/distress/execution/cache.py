"""Finished work, kept so that a rerun costs nothing and is never stale."""

import contextlib
import functools
import io
import uuid
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO, ParamSpec, TypeVar

import pandas as pd

from distress.locations import cache_folder

from .keys import key_of

Tables = dict[str, pd.DataFrame]
P = ParamSpec("P")
T = TypeVar("T", bound=pd.DataFrame | Tables)


def cached(compute: Callable[P, T]) -> Callable[P, T]:
    """Keep a function's table, or its tables by name, under its arguments and its code.

    An argument given as ``jobs=`` does not count. Indexes are not kept.
    """

    @functools.wraps(compute)
    def from_cache(*args: P.args, **kwargs: P.kwargs) -> T:
        key = key_of(
            compute, args, {name: kwargs[name] for name in sorted(kwargs.keys() - {"jobs"})}
        )
        if (tables := load(key)) is None:
            found = compute(*args, **kwargs)
            tables = store(key, found if isinstance(found, dict) else {"": found})
        return tables.get("", tables)

    return from_cache


def load(key: str | None) -> Tables | None:
    """The tables stored under `key`, if they are there whole."""
    try:
        return _unpack(_file(key).read_bytes()) if key else None
    except (OSError, zipfile.BadZipFile):
        return None


def store(key: str | None, tables: Tables) -> Tables:
    """Keep the tables if there is a key, and give them as :func:`load` would."""
    if not key:
        return {name: table.reset_index(drop=True) for name, table in tables.items()}
    packed = _pack(tables)
    # A cache that cannot be written costs time on the next run, and nothing else.
    with contextlib.suppress(OSError):
        write_whole(_file(key), packed)
    return _unpack(packed)


@contextlib.contextmanager
def whole_file(file: Path) -> Iterator[BinaryIO]:
    """Open a file so that other processes, and any run after a kill, see all of it or none."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("wb") as stream:
            yield stream
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(file: Path, content: bytes) -> None:
    """Write `content` as a :func:`whole_file`."""
    with whole_file(file) as stream:
        stream.write(content)


def _file(key: str) -> Path:
    return cache_folder() / "studies" / f"{key}.zip"


def _pack(tables: Tables) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, table in tables.items():
            archive.writestr(f"{name}.parquet", table.to_parquet(index=False, use_dictionary=False))
    return packed.getvalue()


def _unpack(packed: bytes) -> Tables:
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return {
            name.removesuffix(".parquet"): pd.read_parquet(io.BytesIO(archive.read(name)))
            for name in archive.namelist()
        }
