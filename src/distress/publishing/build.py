"""Building the book, or one chapter of it."""

import os
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from distress.errors import DistressError
from distress.execution.cache import write_whole
from distress.execution.keys import hash_files
from distress.execution.parallel import process_count
from distress.exhibits.text import listing

from .formats.exercises import without_solutions
from .formats.launch import find_repository
from .formats.pdf import PDF, find_browser
from .formats.site import Site
from .output.folder import EXECUTED, TEACHER, WITHHELD, Output, note_origin
from .output.results import save_tables
from .running.execution import Executed, Page
from .running.outline import Outline
from .running.reporting import PREDICTIONS
from .running.runs import run_of
from .running.schedule import execute_alone, execute_pages
from .sources.book import FRONT_PAGE, Book
from .sources.cells import read_notebook
from .sources.parameters import Request, page_parameters
from .terminal import say


def build_book(
    book: Book,
    request: Request,
    out: Path,
    *,
    pdf: bool = False,
    require_real_data: bool = False,
    withhold: bool | None = None,
) -> Path:
    """Execute every page and write the book to `out`. Returns the page to open.

    Unless `withhold` says otherwise, solutions are withheld if they were in the last build there.
    """
    pages = [name for name in book.notebooks if name not in (FRONT_PAGE, *book.chapters)]
    if pdf:
        find_browser()
    chapters = {name: Outline.of(book, name, request) for name in book.chapters}
    for name, chapter in chapters.items():
        if require_real_data and chapter.missing:
            raise DistressError(
                f"{name} needs {listing(chapter.missing)}, which could not be found. "
                "Run `distress data` to see why, or set DISTRESS_DATA to a folder of local copies."
            )
    output = open_output(book, out, book.notebooks, withhold)
    # What the chapters could not download, another page should not wait for.
    offline = {"offline": True} if any(c.missing for c in chapters.values()) else {}
    found = [os.environ.get("DISTRESS_DATA"), *(c.data_used for c in chapters.values())]
    others = {name: other_page(book, name, request, found, **offline) for name in pages}
    executed = _execute(book, chapters, others)
    with output.replacing() as draft:
        notebooks = _unpack(executed, draft)
        _publish(
            book, notebooks, draft, front=request, pdf=pdf, withhold=output.withholds(withhold)
        )
    return out / "html" / f"{FRONT_PAGE}.html"


def build_chapter(
    book: Book, name: str, request: Request, out: Path, *, withhold: bool | None = None
) -> Path:
    """Execute one chapter and put it in `out`, beside whatever was built there before."""
    chapters = {name: Outline.of(book, name, request)}
    if name not in book.chapters and _holds_the_book(out):
        raise DistressError(
            f"{name} is not in _toc.yml, so it cannot join the book in {out}. "
            "List it there, or choose another folder with --out."
        )
    output = open_output(book, out, [name], withhold)
    _earlier_pages(book, name, out)
    executed = _execute(book, chapters, {})
    with output.replacing() as draft:
        earlier = _earlier_pages(book, name, out)
        for page in earlier.keys() - {name}:
            output.carry_over(f"results/{page}/{PREDICTIONS}", draft)
        fresh, front = _unpack(executed, draft), None
        if FRONT_PAGE in earlier:
            values = earlier.pop(FRONT_PAGE).metadata.papermill.get("parameters", {})
            front = Request(values, values.get("quick", False))
            say(f"{name} replaces its earlier run in the book in {out}.")
        pdf, withhold = f"html/{PDF}" in output.written(), output.withholds(withhold)
        _publish(book, earlier | fresh, draft, front=front, pdf=pdf, withhold=withhold)
    return out / "html" / f"{name}.html"


def other_page(book: Book, name: str, request: Request, inputs: object, **here: object) -> Page:
    """A page that is not a chapter. `here` holds parameters that go unrecorded."""
    offered = {**request.values, "quick": request.quick}
    parameters = page_parameters(book, name, {**offered, "jobs": 1, **here})
    shown = {key: offered[key] for key in offered if key in parameters}
    return Page(book.source(name), parameters, shown, inputs)


def open_output(book: Book, out: Path, pages: list[str], withhold: bool | None = None) -> Output:
    """The output folder, checked now for mistakes that would otherwise show after the studies."""
    find_repository(book)
    output = Output(out)
    files = [f"html/{FRONT_PAGE}.html", *(f"notebooks/{name}.ipynb" for name in pages)]
    if output.withholds(withhold):
        files += [f"{TEACHER}/{file}" for file in files]
        say(f"Solutions are withheld. The copy that has them goes to {out / TEACHER}.")
    output.check_free(files)
    return output


def _holds_the_book(out: Path) -> bool:
    return (out / EXECUTED / f"{FRONT_PAGE}.ipynb").is_file()


def _earlier_pages(book: Book, name: str, out: Path) -> dict[str, NotebookNode]:
    """The pages in `out` that chapter `name` is to join."""
    pages = [*book.entries, *([] if _holds_the_book(out) else book.unlisted_chapters)]
    files = {page: out / EXECUTED / f"{page}.ipynb" for page in pages}
    earlier = {page: notebook for page, file in files.items() if (notebook := read_notebook(file))}
    if _holds_the_book(out):
        for page in set(book.notebooks) - {*earlier, name}:
            raise DistressError(
                f"The book in {out} lacks a sound copy of {page}. Run `distress build` first."
            )
    return earlier


def _execute(
    book: Book, chapters: dict[str, Outline], others: dict[str, Page]
) -> dict[str, Executed]:
    for chapter in chapters.values():
        for line in chapter.announcements:
            say(line)
    processes = min((process_count(chapter.jobs) for chapter in chapters.values()), default=1)
    # The later chapters take longest, and the other pages fill the cores at the end.
    pages = {name: chapters[name].page(book.source(name)) for name in reversed(chapters)}
    executed = execute_pages(pages | others, processes, chapters)
    for name, chapter in chapters.items():
        chapter.add_to(executed[name].notebook)
    return {name: executed[name] for name in (*chapters, *others)}


def _unpack(executed: dict[str, Executed], draft: Path) -> dict[str, NotebookNode]:
    """Save the predictions, and give the notebooks."""
    for name, page in executed.items():
        if page.predictions:
            write_whole(draft / "results" / name / PREDICTIONS, page.predictions)
    return {name: page.notebook for name, page in executed.items()}


def _publish(
    book: Book,
    notebooks: dict[str, NotebookNode],
    draft: Path,
    *,
    front: Request | None,
    pdf: bool,
    withhold: bool,
) -> None:
    say("Writing the pages and the PDF" if pdf else "Writing the pages")

    def public(notebook: NotebookNode) -> NotebookNode:
        return without_solutions(notebook) if withhold else notebook

    for name, notebook in notebooks.items():
        save_tables(public(notebook), draft / "results" / name)
    if front:
        results = draft / "results"
        tables = [(folder.name, hash_files(folder.glob("*.csv"))) for folder in results.glob("*")]
        page = other_page(book, FRONT_PAGE, front, sorted(tables), results=str(results))
        notebooks = {FRONT_PAGE: execute_alone(page).notebook, **notebooks}
    for name, notebook in notebooks.items():
        write_whole(draft / EXECUTED / f"{name}.ipynb", nbformat.v4.writes(notebook).encode())
        if not book.is_chapter(name):
            note_origin(draft, name, "the book")
        elif run := run_of(notebook):
            note_origin(draft, name, run["data_id"])
    Site(book, {name: public(each) for name, each in notebooks.items()}, draft).write(pdf=pdf)
    if withhold:
        write_whole(draft / WITHHELD, b"")
        Site(book, notebooks, draft / TEACHER).write(pdf=pdf)
