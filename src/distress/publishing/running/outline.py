"""All that a build needs to know of a chapter. It is cached, so that a rebuild loads no data."""

import contextlib
import functools
import gzip
import hashlib
import os
import pickle
import tempfile
import zlib
from pathlib import Path
from typing import Any, Self

from nbformat import NotebookNode
from pydantic import BaseModel

from distress.datasets.registry import catalogue
from distress.datasets.sources import failed_downloads, locate_all
from distress.errors import DistressError
from distress.execution.cache import write_whole
from distress.execution.keys import hash_files
from distress.exhibits.text import listing
from distress.locations import DATA, cache_folder, temporary_folder
from distress.publishing.sources import cells
from distress.publishing.sources.book import Book
from distress.publishing.sources.parameters import Chapter, Request, prepare
from distress.studies.chapter import DATA_READ
from distress.studies.study import find_study

from .execution import Page, environment, package_code
from .runs import how_to_repeat, identify, without_folders


class Outline(BaseModel):
    """A chapter whose parameters have been checked and whose data have been found."""

    parameters: dict[str, Any]
    shown: dict[str, Any]
    data_used: str
    missing: list[str]
    announcements: list[str]
    jobs: int
    paper: str
    run: dict[str, Any]
    settings: dict[str, str]
    how_to_repeat: str

    @classmethod
    def of(cls, book: Book, name: str, request: Request) -> Self:
        """From the cache, unless it rests on a reader's files or a download could change it."""
        book.check_chapter(name)
        with contextlib.suppress(EOFError, OSError, ValueError, zlib.error):
            stored = _stored(book.source(name), request)
            return cls.model_validate_json(gzip.decompress(stored.read_bytes()))
        chapter = prepare(book, name, request)
        outline, plan, shared = cls._made(chapter, request), chapter.plan, chapter.shared
        if plan.datasets[0].kind == "user":
            handed = Path(tempfile.mkdtemp(dir=temporary_folder()), DATA_READ)
            with handed.open("wb") as file:
                pickle.dump(plan.datasets[0], file, protocol=5)
            outline.parameters[DATA_READ] = str(handed)
        elif not shared.own_models and (shared.offline or not plan.missing):
            with contextlib.suppress(OSError, ValueError):
                if cls.model_validate_json(text := outline.model_dump_json()) == outline:
                    write_whole(_stored(book.source(name), request), gzip.compress(text.encode()))
        return outline

    def page(self, source: Path) -> Page:
        return Page(source, self.parameters, self.shown, (self.run["study_id"], self.data_used))

    def add_to(self, notebook: NotebookNode) -> None:
        """Have the notebook record its run, its settings and the command to repeat it."""
        notebook.metadata.run, notebook.metadata.paper = self.run, self.paper
        cells.list_settings(notebook, self.settings)
        notebook.cells.append(cells.markdown_cell(self.how_to_repeat))

    @classmethod
    def _made(cls, chapter: Chapter, request: Request) -> Self:
        plan, shown = chapter.plan, dict(chapter.injected)
        for key in ("dataset", "own_models"):
            if files := shown.get(key):
                shown[key] = without_folders(files) if isinstance(files, list) else Path(files).name
        # All that a page can show of the data.
        run = {"seed": chapter.shared.seed, **identify(plan)}
        read = [d.columns_read is not None and d.columns_read.to_csv() for d in plan.datasets]
        used = run["data_id"], plan.missing, [(d.sha256, d.notes) for d in plan.datasets], read
        return cls(
            parameters=chapter.injected | {"jobs": 1} | ({"offline": True} if plan.missing else {}),
            shown=shown,
            data_used=hashlib.sha256(repr(used).encode()).hexdigest(),
            missing=list(plan.missing),
            announcements=announcements(chapter),
            jobs=chapter.shared.jobs,
            paper=find_study(plan.chapter).paper,
            run=run,
            settings=type(plan.settings).meanings(),
            how_to_repeat=how_to_repeat(chapter, request),
        )


def announcements(chapter: Chapter) -> list[str]:
    """What to say if a chapter has to do without its own data."""
    plan = chapter.plan
    if not plan.missing:
        return []
    bundled = plan.datasets[0].name == find_study(plan.chapter).fallback
    used = ("the bundled data set " if bundled else "") + listing(d.name for d in plan.datasets)
    causes = [failed_downloads[name] for name in plan.missing if name in failed_downloads]
    return [f"{plan.chapter}: using {used}; not at hand: {listing(plan.missing)}.", *causes]


def _stored(source: Path, request: Request) -> Path:
    code = [(c.source, c.metadata.tags) for c in cells.code_cells(cells.read_source(source))]
    files = [file for file in DATA.rglob("*") if file.is_file()]
    for name in catalogue():
        with contextlib.suppress(DistressError):
            files += [found.path for found in locate_all(name, offline=True)]
    data = _hash(tuple((file, file.stat().st_mtime_ns) for file in files))
    decisive = code, request, data, os.environ.get("DISTRESS_DATA"), package_code(), environment()
    key = hashlib.sha256(repr(decisive).encode()).hexdigest()
    return cache_folder() / "notebooks" / f"{source.stem}-{key[:32]}.json.gz"


@functools.lru_cache(maxsize=1)  # once for all the chapters, unless one downloads something
def _hash(files: tuple[tuple[Path, int], ...]) -> str:
    return hash_files(file for file, _ in files)
