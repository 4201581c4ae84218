"""Every estimator and chapter at its usual number of rows, and at ten times that.

Each runs in a process of its own, so its seconds include about two for starting Python.
"""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from sklearn.datasets import make_classification

from distress import datasets, models

from .harness import Timing

# Each estimator with its usual rows and its share of failures.
ESTIMATORS = {
    "EnsembleSVM": (240, 0.5),
    "ResampledBagging": (7000, 0.05),
    "ConsensusClassifier": (7000, 0.05),
    "CART": (460, 0.5),
    "BackPropNetwork": (460, 0.5),
    "CartBPN": (460, 0.5),
    "RbfSVC": (4000, 0.17),
    "AdaSVMTW": (4000, 0.17),
    "EarlyWarning": (65_000, 0.01),
}
CHAPTERS = {
    "classics": 53_000,
    "ensemble_svm": 240,
    "imbalanced_ensembles": 10_500,
    "cart_bpn": 6800,
    "smote_adasvm_tw": 70_000,
    "head_to_head": 77_000,
}
YEARS = 17


def comparisons() -> Iterator[Timing]:
    root = Path(__file__).parents[1]
    for name, (usual, _) in ESTIMATORS.items():
        for rows in (usual, 10 * usual):
            command = [sys.executable, "-m", __name__, name, str(rows)]
            limit = {"gigabytes": 2} if rows == 40_000 else {}
            yield Timing(work=f"{name}, {rows:,} rows", command=command, folder=root, **limit)
    with tempfile.TemporaryDirectory() as scratch:
        for chapter, usual in CHAPTERS.items():
            for rows in (usual, 10 * usual):
                options = _save_firms(rows, Path(scratch, "firms.parquet"))
                command = [sys.executable, "-m", "distress", "run", chapter, "--quick", *options]
                work = f"distress run {chapter} --quick, {rows:,} rows"
                limit = {"gigabytes": 1.5} if rows >= 700_000 else {}
                yield Timing(work=work, command=command, folder=Path(scratch), **limit)
                if limit:
                    shutil.rmtree(Path(scratch, "cache"))
                    alone = [*command, "--jobs", "1"]
                    yield Timing(work=f"{work}, --jobs 1", command=alone, folder=Path(scratch))


def _save_firms(rows: int, file: Path) -> list[str]:
    """Write simulated firms as a reader's file, and give the options that read it."""
    dated = rows > 20_000
    imbalance = 100 if dated else 20 if rows > 5000 else 3
    panel = datasets.simulate_panel(firms=rows // YEARS + 1, years=YEARS, imbalance=imbalance)
    keys = {"Year": panel.year, "Code": panel.firm} if dated else {}
    panel.X.assign(Failed=panel.y, **keys).head(rows).to_parquet(file)
    options = ["--data", str(file), "--target", "Failed"]
    options += ["--failure-rate", "0.02"] * (imbalance < 20)
    return [*options, "--year", "Year", "--firm", "Code"] if dated else options


def _fit_and_score(name: str, rows: int) -> None:
    healthy = 1 - ESTIMATORS[name][1]
    X, y = make_classification(rows, 20, n_informative=8, weights=[healthy], random_state=1)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    getattr(models, name)().fit(X, y).predict(X)


if __name__ == "__main__":
    _fit_and_score(sys.argv[1], int(sys.argv[2]))
