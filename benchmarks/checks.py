"""The project's own checks, on a fresh clone: setting up and compiling are counted in `.ci/run`."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .harness import Timing


def comparisons() -> Iterator[Timing]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "clone")
        subprocess.run(["git", "clone", "--quiet", Path(__file__).parents[1], folder], check=True)
        yield Timing(work=".ci/run", command=[".ci/run"], folder=folder, seconds=600)
        yield Timing(work="make test", command=["make", "test"], folder=folder, seconds=180)
