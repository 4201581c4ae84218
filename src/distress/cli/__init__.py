"""The ``distress`` command. Each command imports what it needs, so that help comes at once."""

import atexit
import gc
import signal
from pathlib import Path
from typing import Any

import click

from distress.errors import DataUnavailable, DistressError, explain
from distress.publishing.running.kernel_server import start_server

from .mark import mark
from .options import CHAPTER, OFFLINE, RUNNING, SEED, WITHHOLD, request_from
from .reference import reference
from .scoring import fit, score


class OneLineErrors(click.Group):
    """Reports a mistake in one line, with neither a traceback nor the usage text."""

    def invoke(self, ctx: click.Context) -> Any:
        # A polite kill then tidies up as Ctrl-C does.
        previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
        # Imports and pages make millions of objects, and little garbage.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            raise click.UsageError(error.format_message()) from None
        except Exception as error:
            if (message := explain(error)) is None:
                raise
            raise click.ClickException(" ".join(message.split())) from None
        finally:
            signal.signal(signal.SIGTERM, previous)


@click.group(cls=OneLineErrors, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="distress")
def main() -> None:
    """Predicting Corporate Distress: build the book, or rerun its studies.

    In a folder that holds _toc.yml and chapters/, the commands use that copy of the book.
    Set DISTRESS_DATA to a folder of local copies of the data sets to avoid downloads.
    """


@main.command()
@SEED
@RUNNING
@click.option("--pdf", is_flag=True, help="Also print the book as a PDF. Needs Chromium.")
@click.option("--require-real-data", is_flag=True, help="Fail if a real data set is not at hand.")
@WITHHOLD
def build(
    out: Path, pdf: bool, require_real_data: bool, withhold: bool | None, **options: Any
) -> None:
    """Execute every chapter and build the whole book."""
    start_server()
    from distress.publishing.build import build_book
    from distress.publishing.formats.pdf import PDF
    from distress.publishing.sources.book import find_book

    request = request_from(**options)
    page = build_book(
        find_book(), request, out, pdf=pdf, require_real_data=require_real_data, withhold=withhold
    )
    if pdf:
        click.echo(f"The PDF is {page.resolve().with_name(PDF)}")
    _point_to(page)


@main.command()
@SEED
@RUNNING
@CHAPTER
@WITHHOLD
def run(chapter: str, out: Path, withhold: bool | None, **options: Any) -> None:
    """Run one chapter, with another seed, settings or data."""
    from distress.publishing.sources.book import find_book

    book = find_book()
    book.check_chapter(chapter)
    start_server()
    from distress.publishing.build import build_chapter

    _point_to(build_chapter(book, chapter, request_from(**options), out, withhold=withhold))


@main.command()
@click.option("--seeds", required=True, metavar="LIST", help="Such as 0-99 or 1,5,10-12.")
@RUNNING
@CHAPTER
@click.option("--scheduler", metavar="ADDRESS", help="Run the seeds on this Dask cluster.")
def sweep(chapter: str, seeds: str, scheduler: str | None, out: Path, **options: Any) -> None:
    """Run one chapter's study under many seeds."""
    start_server()
    from distress.publishing.sources.book import find_book
    from distress.publishing.sweep import build_sweep

    table, page = build_sweep(find_book(), chapter, request_from(**options), seeds, out, scheduler)
    click.echo(f"The claims under every seed are in {table.resolve()}")
    _point_to(page)


@main.command()
@OFFLINE
def data(offline: bool | None) -> None:
    """List the data sets and where each is; fetch any missing."""
    from distress import datasets

    failed = []
    for name in datasets.NAMES:
        try:
            where = "made by the package"
            if name in datasets.catalogue():
                found = datasets.locate(name, offline=bool(offline), progress=True)
                where = f"{found.origin}: {found.path}"
            checked = datasets.load(name, offline=True)
        except DistressError as reason:
            click.echo(f"{name:<16} not at hand. {reason}")
            if not (offline and isinstance(reason, DataUnavailable)):
                failed.append(name)
        else:
            click.echo(
                f"{name:<16} {len(checked):>6,} rows {checked.failures:>4} failures  {where}"
            )
    if failed:
        raise DistressError(f"Could not get {', '.join(failed)}. Each one's line says what to do.")


@main.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Make an editable copy of the book in DIR."""
    from distress.locations import BOOK
    from distress.publishing.sources.book import Book

    Book(BOOK).copy_to(folder)
    click.echo(f"Edit the book, and run `distress build`, in {folder.resolve()}")


main.add_command(mark)
main.add_command(reference)
main.add_command(fit)
main.add_command(score)


def _point_to(page: Path) -> None:
    click.echo(f"Open {page.resolve()}")
