"""The commands against their budgets. Nothing is cached but the parsed data and compiled code."""

import shutil
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path

from distress.publishing.sources.book import find_book

from .harness import Timing

DISTRESS = shutil.which("distress", path=sysconfig.get_path("scripts")) or "distress"


def comparisons() -> Iterator[Timing]:
    with tempfile.TemporaryDirectory() as scratch:
        folder, compiled = Path(scratch), {"NUMBA_CACHE_DIR": str(Path(scratch, "compiled"))}

        def timing(arguments: str, work: str = "", **budget: float) -> Timing:
            command, work = [DISTRESS, *arguments.split()], work or f"distress {arguments}"
            return Timing(work=work, command=command, folder=folder, variables=compiled, **budget)

        def afresh(arguments: str, work: str = "", **budget: float) -> Timing:
            for part in ("_build", "cache/studies", "cache/notebooks", "cache/sites"):
                shutil.rmtree(folder / part, ignore_errors=True)
            return timing(arguments, work, **budget)

        timing("init book").run()
        folder /= "book"
        yield timing("--help", seconds=0.3)
        yield afresh("build --quick", "distress build --quick, just after installing")
        yield afresh("build --quick", seconds=30)
        yield afresh("build", seconds=240, gigabytes=2)
        with (folder / "chapters" / "cart_bpn.py").open("a", encoding="utf-8") as chapter:
            chapter.write("\n# %% [markdown]\n# One more sentence.\n")
        yield timing("build", "distress build, after editing one chapter's prose", seconds=5)
        for name in find_book().chapters:
            yield afresh(f"run {name} --quick", seconds=8)
        for name in ("ensemble_svm", "cart_bpn"):
            yield afresh(f"sweep {name} --quick --seeds 1-30", seconds=60)

        key = folder / "_build/sweeps/cart_bpn/results/cart_bpn/sweep.csv"
        header, *lines = key.read_text(encoding="utf-8").splitlines(keepends=True)
        for seed in range(1, 31):
            own = (line for line in lines if line.startswith(f"{seed},"))
            (folder / f"student{seed}.csv").write_text(header + "".join(own), encoding="utf-8")
        handed_in = " ".join(f"student{seed}.csv" for seed in range(1, 31))
        marking = f"mark {key.relative_to(folder)} {handed_in} --save marks.csv"
        yield timing(marking, "distress mark, 30 students")
