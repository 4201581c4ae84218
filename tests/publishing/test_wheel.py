import subprocess
import sys
import venv
import zipfile

import pytest

from distress.locations import BOOK
from distress.publishing.sources.book import Book

pytestmark = pytest.mark.slow

IMPORT_ALL = """\
import importlib, pkgutil, distress
for module in pkgutil.walk_packages(distress.__path__, "distress."):
    if module.name != "distress.__main__":
        importlib.import_module(module.name)
"""


def test_the_wheel_works_outside_the_checkout(command, jupyter_book, tmp_path, monkeypatch):
    """Needs a package index: the environment gets only what the wheel asks for."""
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # or each import compiles again
    home = tmp_path / "a reader"
    venv.create(home / "env", with_pip=True)
    python = home / "env" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    pip = [python, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", home, BOOK], check=True)
    (wheel,) = home.glob("*.whl")
    pinned = ["--constraint", BOOK / "requirements.lock"]
    subprocess.run([*pip, "install", "--no-compile", *pinned, wheel], check=True)

    def distress(*arguments, cwd=home):
        return command(*arguments, cwd=cwd, python=python, DISTRESS_CACHE=home / "cache")

    assert "site-packages" in distress("data", "--offline").stdout
    distress("run", "ensemble_svm", "--quick", "--offline", "--out", "one")
    assert (home / "one/results/ensemble_svm/claims.csv").is_file()
    # In place of a second build of the whole book: all its sources are there, and all its imports.
    with zipfile.ZipFile(wheel) as archive:
        packed = {name.removeprefix("distress/_book/") for name in archive.namelist()}
    data = (file for file in (BOOK / "data").rglob("*") if file.is_file())
    sources = [*map(Book(BOOK).source, Book(BOOK).entries), *data]
    assert {file.relative_to(BOOK).as_posix() for file in sources} <= packed
    command(cwd=home, python=python, program=("-c", IMPORT_ALL))

    distress("init", "copy")
    toc = "format: jb-book\nroot: book/index\nchapters:\n- file: chapters/ensemble_svm\n"
    (home / "copy/_toc.yml").write_text(toc, encoding="utf-8")
    with (home / "copy/chapters/ensemble_svm.py").open("a", encoding="utf-8") as chapter:
        chapter.write("\n# %% [markdown]\n# A sentence of my own.\n")
    jupyter_book(home / "copy", python=python, DISTRESS_CACHE=home / "cache")
    assert b"A sentence of my own" in (home / "copy/_build/html/ensemble_svm.html").read_bytes()
