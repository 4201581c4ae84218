"""Every model's predictions under a protocol: tune, fit what was chosen, and tabulate."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import redirect_stdout
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from distress.datasets import Dataset
from distress.execution.cache import Tables
from distress.execution.keys import key_of
from distress.execution.parallel import parallel_map, process_count

from .entries import Entry
from .fitting import Candidate, Output, Task, fit_task
from .metrics import LOSSES, as_measured, measure
from .protocol import Protocol
from .schedule import Schedule, Test
from .tuning import Fold

RECORDS = "records of "
# Runs that differ only in their seed share one cleaning, and so one process, this many at a time.
MOST_RERUNS = 10


class Predictor:
    """Runs a schedule, fitting no candidate twice on one fold."""

    def __init__(
        self, data: Dataset, entries: Mapping[str, Entry], protocol: Protocol, schedule: Schedule
    ) -> None:
        firm = data.firm if protocol.by_firm else None
        if firm is not None and not pd.api.types.is_numeric_dtype(firm):
            # Models get the firms as an array, and converting pandas' text for each fit is slow.
            names = firm.array[np.unique(data.firm_numbers, return_index=True)[1]]
            coded = pd.Categorical.from_codes(data.firm_numbers, pd.Index(names, object))
            firm = pd.Series(coded, firm.index)
        self.data = replace(data, firm=firm)
        self.entries, self.protocol, self.schedule = entries, protocol, schedule
        self.settings = {name: entry.settings for name, entry in entries.items()}
        self.outputs: dict[Fold, dict[Candidate, Output]] = defaultdict(dict)

    def run(self, jobs: int) -> dict[str, Tables]:
        """Each model's tables."""
        tests = self.schedule.tests
        tuned = [name for name in self.entries if len(self.settings[name]) > 1]
        fixed = [Candidate(name, 0) for name in self.entries if name not in tuned]
        tried = [Candidate(name, n) for name in tuned for n in range(len(self.settings[name]))]
        first = [(t, fold, tried) for t in tests if not t.half for fold in t.choice.tuning]
        first += [(test, fold, fixed) for test in tests for fold in _fits(test)]
        self._fit(first, "fitting", jobs)

        merits = {name: [self._merits(name, test) for test in tests] for name in self.entries}
        self._fit(
            (
                (test, fold, [_best(name, merits[name][i]) for name in tuned])
                for i, test in enumerate(tests)
                for fold in _fits(test)
            ),
            "fitting the chosen",
            jobs,
        )
        return {name: self._tables(name, merits[name]) for name in self.entries}

    def _fit(
        self, wanted: Iterable[tuple[Test, Fold, list[Candidate]]], label: str, jobs: int
    ) -> None:
        owner: dict[Fold, Test] = {}
        groups: dict[tuple[Fold, str], dict[Candidate, None]] = defaultdict(dict)
        cleaning = {
            name: _identity(_cleaning(e, self.protocol)) for name, e in self.entries.items()
        }
        for test, fold, candidates in wanted:
            owner.setdefault(fold, test)
            for candidate in candidates:
                if candidate not in self.outputs[fold]:
                    groups[fold, cleaning[candidate.name]][candidate] = None
        # With few folds, cleaning again costs less than an idle core does.
        few = 1 < process_count(jobs) > len(groups) / 4
        tasks = [
            self._task(owner[fold], fold, part)
            for (fold, _), candidates in groups.items()
            for part in (self._by_kind(candidates) if few else [list(candidates)])
        ]
        reruns: dict[object, list[Task]] = defaultdict(list)
        for task in tasks:
            rows = task.fold.train, task.fold.test, task.fold.validation, task.cleaning_rows
            same = *map(id, rows), *task.candidates
            reruns[id(task) if _is_random(task.clean) else same].append(task)
        batches = [
            same[start : start + MOST_RERUNS]
            for same in reruns.values()
            for start in range(0, len(same), MOST_RERUNS)
        ]
        # Starting with the longest keeps every core busy to the end.
        batches.sort(key=lambda b: -len(b) * len(b[0].fold.train) * len(b[0].candidates))
        calls = [
            (self.data, {name: self.entries[name] for name, _ in batch[0].candidates}, batch)
            for batch in batches
        ]
        for batch, done in zip(batches, parallel_map(_fit_reruns, calls, label, jobs), strict=True):
            for task, outputs in zip(batch, done, strict=True):
                self.outputs[task.fold] |= outputs

    def _by_kind(self, candidates: Iterable[Candidate]) -> list[list[Candidate]]:
        kinds = defaultdict(list)
        for candidate in candidates:
            model = self.entries[candidate.name].model
            kinds[type(model) if hasattr(model, "fit_together") else candidate.name].append(
                candidate
            )
        return list(kinds.values())

    def _task(self, test: Test, fold: Fold, candidates: list[Candidate]) -> Task:
        unlabelled = np.empty(0, dtype=np.intp)
        remembers = any(_remembers(self.entries[name].model) for name, _ in candidates)
        if remembers and self.schedule.splitter.by_time and self.data.year is not None:
            year = self.data.year.to_numpy()
            unlabelled = np.setdiff1d(np.flatnonzero(year <= year[fold.test].max()), fold.train)
        clean = _cleaning(self.entries[candidates[0].name], self.protocol)
        rows = fold.train if self.protocol.clean_on == "training" else test.sample
        return Task(fold, clean, rows, unlabelled, candidates, test.half > 0)

    def _merits(self, name: str, test: Test) -> np.ndarray:
        """Each candidate's measure on the rows that choose, turned so that higher is better."""
        merits, folds = np.full(len(self.settings[name]), np.nan), test.choice.tuning
        if len(merits) == 1 or not folds:
            return merits
        rows = np.concatenate([f.test if f.validation is None else f.validation for f in folds])
        kept = slice(None) if test.included is None else test.included[rows]
        y, by = self.data.y.to_numpy()[rows][kept], self.entries[name].by
        for number in range(len(merits)):
            outputs = (self.outputs[fold][Candidate(name, number)] for fold in folds)
            parts = zip(*(output.validation or output.test for output in outputs), strict=True)
            score, flagged = (np.concatenate(part)[kept] for part in parts)
            kind, output = as_measured(by, y, score, flagged)
            merits[number] = measure(kind, y, output)
        return -merits if by in LOSSES else merits

    def _tables(self, name: str, merits: list[np.ndarray]) -> Tables:
        columns: dict[str, dict[str, list[np.ndarray]]] = defaultdict(lambda: defaultdict(list))
        rows: dict[str, list[dict[str, object]]] = {"fits": [], "tuning": []}
        records, sign = defaultdict(list), -1 if self.entries[name].by in LOSSES else 1
        for test, merit in zip(self.schedule.tests, merits, strict=True):
            chosen, choice = _best(name, merit), test.choice
            output = self.outputs[choice.final][chosen]
            for column, values in output.test._asdict().items():
                columns["test"][column].append(values)
            if choice.calibration:
                tuned = self.outputs[choice.calibration][chosen]
                columns["test"]["tuned_score"].append(tuned.test.score)
                columns["validation"]["score"].append((tuned.validation or tuned.test).score)
            if test.half:
                continue
            where = {"repeat": test.repeat, "split": test.split}
            kept = {key: getattr(output, key) for key in ("is_probability", "rows", "seconds")}
            rows["fits"].append(where | {"candidate": chosen.number} | kept)
            for number, value in enumerate(merit):
                about = where | {"candidate": number, "chosen": number == chosen.number}
                rows["tuning"].append(about | {"value": sign * value})
                fitted = self.outputs[choice.final].get(Candidate(name, number))
                if fitted and (number == chosen.number or choice.final in choice.tuning):
                    for table, frame in fitted.records.items():
                        records[RECORDS + table].append((about, frame))
        return (
            {
                table: pd.DataFrame({key: np.concatenate(parts) for key, parts in found.items()})
                for table, found in columns.items()
            }
            | {table: pd.DataFrame(found) for table, found in rows.items()}
            | {table: _stacked(found) for table, found in records.items()}
        )


def layout(data: Dataset, schedule: Schedule) -> Tables:
    """The rows behind every model's tables, in the same order, and the kind of interval."""
    y, year = data.y.to_numpy(), None if data.year is None else data.year.to_numpy()

    def about(side: str, rows: np.ndarray | None) -> dict[str, object]:
        rows = np.empty(0, dtype=np.intp) if rows is None else rows
        known = rows[:0] if year is None else year[rows]
        span = "–".join(map(str, sorted({known.min(), known.max()}))) if len(known) else ""
        return {f"{side}_rows": len(rows), f"{side}_failures": y[rows].sum(), f"{side}_years": span}

    splits, tested, validated = [], [], []
    for test in schedule.tests:
        final, inner = test.choice.final, test.choice.calibration
        splits.append(
            {"repeat": test.repeat, "split": test.split, "half": test.half}
            | about("train", final.train)
            | about("validation", (inner or final).validation)
            | about("test", final.test)
        )
        tested.append(final.test)
        validated.append(
            final.test[:0] if not inner or inner.validation is None else inner.validation
        )
    design = {
        "method": schedule.method,
        "overlap": schedule.overlap,
        "by_time": schedule.splitter.by_time,
        "split": str(schedule.splitter),
        "test_share": np.mean([len(t.choice.final.test) / len(t.sample) for t in schedule.tests]),
    }
    return {
        "design": pd.DataFrame([design]),
        "splits": pd.DataFrame(splits),
        "test": pd.DataFrame({"row": np.concatenate(tested)}),
        "validation": pd.DataFrame({"row": np.concatenate(validated)}),
    }


def _stacked(parts: list[tuple[dict[str, Any], pd.DataFrame]]) -> pd.DataFrame:
    """The frames one below the other, each with its own values in some further columns."""
    about, frames = zip(*parts, strict=True)
    beside = pd.DataFrame(about).take(np.repeat(range(len(frames)), list(map(len, frames))))
    return pd.concat(frames, ignore_index=True).assign(**beside.reset_index(drop=True))


def _fit_reruns(
    data: Dataset, entries: Mapping[str, Entry], tasks: list[Task]
) -> list[dict[Candidate, Output]]:
    kept: dict[str, Any] = {}
    # What a model prints as it learns must not end up in a page.
    with redirect_stdout(sys.stderr):
        return [fit_task(data, entries, task, kept) for task in tasks]


def _is_random(cleaning: Any) -> bool:
    return cleaning is not None and any("random_state" in name for name in cleaning.get_params())


def _fits(test: Test) -> list[Fold]:
    return [fold for fold in (test.choice.final, test.choice.calibration) if fold]


def _best(name: str, merits: np.ndarray) -> Candidate:
    return Candidate(name, int(np.argmax(np.nan_to_num(merits, nan=-np.inf))))


def _cleaning(entry: Entry, protocol: Protocol) -> object:
    return protocol.clean if isinstance(entry.clean, str) else entry.clean


def _identity(cleaning: object) -> str:
    """The same for equal cleanings, so that their models share one fit of it."""
    return key_of(cleaning) or str(id(cleaning))


def _remembers(model: object) -> bool:
    parts = [model, *getattr(model, "get_params", dict)().values()]
    return any(hasattr(part, "remember") for part in parts)
