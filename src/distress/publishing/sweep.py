"""A sweep's table and page, in a folder of their own so that no book is disturbed."""

from pathlib import Path

import pandas as pd

from distress.errors import DistressError
from distress.execution.cache import write_whole
from distress.execution.keys import hash_files
from distress.exhibits.downloads import to_csv
from distress.exhibits.text import count
from distress.studies.sweep import parse_seeds, sweep

from .build import open_output, other_page
from .formats.site import Site
from .output.folder import note_origin
from .output.results import as_text, from_text
from .running.outline import announcements
from .running.runs import identify
from .running.schedule import execute_alone
from .sources.book import Book
from .sources.parameters import Request, prepare
from .terminal import say

PAGE = "sweep"


def build_sweep(
    book: Book, name: str, request: Request, seeds: str, out: Path, scheduler: str | None = None
) -> tuple[Path, Path]:
    """Run a chapter's study under the listed seeds. Returns the CSV and the page to open."""
    chosen = parse_seeds(seeds)
    if "seed" in request.values:
        raise DistressError("A sweep takes its seeds from --seeds. Leave out -p seed.")
    chapter = prepare(book, name, request)
    folder, table = out / "sweeps" / name, Path("results", name, "sweep.csv")
    output = open_output(book, folder, [PAGE])
    for line in announcements(chapter):
        say(line)
    jobs = chapter.shared.processes
    claims = sweep(chapter.plan, chosen, jobs=jobs, scheduler=scheduler, progress=True)
    run = identify(chapter.plan)
    with output.replacing() as draft:
        rows = as_text(to_csv(claims.assign(**run)).encode())
        # Only unedited rows of the very same study are added to; Output keeps any others.
        if output.unedited(table.as_posix()):
            earlier = as_text((folder / table).read_bytes())
            if set(earlier.get("study_id", ())) == {run["study_id"]}:
                rows = _with_earlier_seeds(rows, earlier)
        write_whole(draft / table, from_text(rows))
        for results in (name, PAGE):
            note_origin(draft, results, run["study_id"])
        changed = chapter.plan.settings.changed()
        about = Request({"chapter": name, "settings": changed}, chapter.plan.settings.is_quick)
        inputs = hash_files([draft / table])
        page = other_page(book, PAGE, about, inputs, results=str(draft / "results"))
        Site(book, {PAGE: execute_alone(page).notebook}, draft).write()
    return folder / table, folder / "html" / f"{PAGE}.html"


def _with_earlier_seeds(rows: pd.DataFrame, earlier: pd.DataFrame) -> pd.DataFrame:
    others = earlier[~earlier["seed"].isin(rows["seed"])]
    if not others.empty:
        say(
            f"Adding to the {count(others['seed'].nunique(), 'other seed')} in this folder's sweep."
        )
    both = pd.concat([others, rows])
    return both.sort_values("seed", key=lambda seeds: seeds.map(int), kind="stable")
