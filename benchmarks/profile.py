"""Where the processor's time goes in a build, as py-spy samples it."""

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import SimpleNamespace

SAMPLES_PER_SECOND = 10
# A sample counts for the first part whose pattern is anywhere in its stack.
PARTS = {
    "Importing libraries": r"_find_and_load",
    "Solving and scoring SVMs": r"svm/solver/",
    "Boosting around the SVMs": r"svm/adasvm_tw",
    "The XGBoost library": r"xgboost/",
    "Back-propagation": r"networks/backprop",
    "Our binned trees": r"trees/(binned_trees|tree_sum)",
    "Cleaning and selecting": r"distress/features/",
    "Other models": r"\b(_fit|score_rows) \(\S*evaluation/fitting",
    "Measures and intervals": r"evaluation/(uncertainty|metrics)",
    "Splitting, copying and caching": r"evaluation/engine",
    "Drawing": r"matplotlib/",
    "Loading data": r"distress/datasets/",
    "Sphinx and the downloads": r"publishing/(formats|output)/",
    "The rest": "",
}


def comparisons() -> Iterator[SimpleNamespace]:
    full, quick = _profile(), _profile("--quick")
    for part in PARTS:
        row = {"part": part, "full_seconds": full[part], "quick_seconds": quick[part]}
        yield SimpleNamespace(run=partial(dict, row))


def _profile(*options: str) -> Counter[str]:
    with tempfile.TemporaryDirectory() as scratch:
        stacks = Path(scratch, "stacks")
        spy = f"py-spy record --subprocesses --nonblocking --format raw --rate {SAMPLES_PER_SECOND}"
        build = [sys.executable, "-m", "distress", "build", *options]
        cache = {"DISTRESS_CACHE": str(Path(scratch, "cache"))}
        command = [*spy.split(), "--output", stacks, "--", *build]
        subprocess.run(command, cwd=scratch, env=os.environ | cache, check=True)
        return seconds_by_part(stacks)


def seconds_by_part(stacks: Path) -> Counter[str]:
    seconds: Counter[str] = Counter()
    for line in stacks.read_text(encoding="utf-8", errors="ignore").splitlines():
        if found := re.fullmatch(r"(.*) (\d+)", line):
            stack = re.sub(r'process \d+:".*?";', "", found[1])
            part = next(part for part, pattern in PARTS.items() if re.search(pattern, stack))
            seconds[part] += int(found[2]) / SAMPLES_PER_SECOND
    return seconds
