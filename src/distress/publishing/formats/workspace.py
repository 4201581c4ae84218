"""Sphinx's folder, kept between builds so that it reads and writes only the pages that changed."""

import contextlib
import hashlib
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from filelock import FileLock

from distress.execution.cache import write_whole
from distress.execution.keys import hash_files
from distress.locations import cache_folder, can_write
from distress.publishing.running.execution import environment, package_code

SOURCES, HTML, DOCTREES, SEAL = "sources", "html", ".doctrees", "seal"
MOST_KEPT = 8


@contextlib.contextmanager
def workspace(sources: Mapping[str, bytes], layout: object) -> Iterator[Path]:
    """A folder with these files in ``sources``, and what Sphinx last made of the same `layout`.

    `layout` must hold all that one page can change in another, and whatever would leave a file
    behind: Sphinx looks after neither. Work that failed or was damaged is never built on.
    """
    # The API page shows the package's docstrings.
    decisive = sorted(sources), layout, package_code(), environment()
    with tempfile.TemporaryDirectory() as scratch:
        home = cache_folder().absolute() / "sites"
        home = home if can_write(home) else Path(scratch)
        folder = home / hashlib.sha256(repr(decisive).encode()).hexdigest()[:32]
        home.mkdir(parents=True, exist_ok=True)
        with FileLock(home / "lock"):
            if not (folder / SEAL).is_file() or (folder / SEAL).read_bytes() != _seal(folder):
                shutil.rmtree(folder, ignore_errors=True)
            (folder / SEAL).unlink(missing_ok=True)
            for name, content in sources.items():
                file = folder / SOURCES / name
                if not file.is_file() or file.read_bytes() != content:
                    write_whole(file, content)
                    # Sphinx goes by the files' times, which some systems round.
                    (folder / DOCTREES / f"{file.stem}.doctree").unlink(missing_ok=True)
            # Sphinx spells a link to this in another way if the file is there already.
            for style in folder.glob(f"{HTML}/_static/mystnb.*.css"):
                style.unlink()
            yield folder
            write_whole(folder / SEAL, _seal(folder))
            for old in sorted(home.glob("*/"), key=lambda each: -each.stat().st_mtime)[MOST_KEPT:]:
                shutil.rmtree(old, ignore_errors=True)


def _seal(folder: Path) -> bytes:
    files = (file for part in (HTML, DOCTREES) for file in (folder / part).rglob("*"))
    return hash_files(file for file in files if file.is_file()).encode()
