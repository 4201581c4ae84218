"""The files that a page opens or imports, so that a change to one runs the page again."""

import contextlib
import functools
import hashlib
import os
import site
import sys
import time
from pathlib import Path
from typing import Any

from distress.locations import DATA, PACKAGE, cache_folder
from distress.studies.chapter import DATA_READ

_opened: set[str] = set()
_started = time.time()


def watch() -> None:
    """From now on, note each file that Python opens and each folder that it lists."""

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_CREAT):
            return
        if event in ("open", "os.listdir", "os.scandir", "sqlite3.connect"):
            path = arguments[0]
            # Imports list the folders of sys.path.
            searched = event == "os.listdir" and (
                path in sys.path or path in (".", str(Path.cwd()))
            )
            if isinstance(path, str | os.PathLike) and not searched:
                _opened.add(os.fsdecode(path))

    sys.addaudithook(note)


def states() -> dict[str, str | None]:
    """The state of all that was opened or imported, apart from libraries and the system."""
    imported = (
        getattr(module, "__dict__", {}).get("__file__") for module in [*sys.modules.values()]
    )
    paths = _opened | {file for file in imported if isinstance(file, str)}
    # A file that was saved while the page ran may have been read as it was before.
    return {
        path: None if _saved_since_the_start(path) else state(path)
        for path in paths
        if _can_change_the_page(path)
    }


def _can_change_the_page(name: str) -> bool:
    if "__pycache__" in name or name.endswith(DATA_READ):
        return False
    # Most are the libraries' thousands of modules, which share a few folders.
    folder, file = os.path.split(name)
    is_module = file.endswith((".py", ".so")) and not Path(name).is_symlink()
    path = _prefixes(folder)[0] + file if is_module else os.path.realpath(name) + os.sep
    if path.startswith(_prefixes(DATA)):
        return True
    if path.startswith(_prefixes(PACKAGE)):
        # Imports list its folders, but a new module counts only once it is imported.
        return Path(name).is_file()
    libraries = sys.prefix, sys.base_prefix, site.getusersitepackages()
    return not path.startswith(_prefixes(*libraries, cache_folder(), "/proc", "/sys"))


@functools.cache
def _prefixes(*folders: str | Path) -> tuple[str, ...]:
    return tuple(os.path.realpath(folder) + os.sep for folder in folders)


def _saved_since_the_start(name: str) -> bool:
    return Path(name).is_file() and _started < Path(name).stat().st_mtime <= time.time()


def state(name: str) -> str:
    """A hash of a file's content or of a folder's names; empty if there is neither."""
    path = Path(name)
    with contextlib.suppress(OSError):
        if path.is_dir():
            return hashlib.sha256(repr(sorted(e.name for e in path.iterdir())).encode()).hexdigest()
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return ""
