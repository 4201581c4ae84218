"""Fitting candidates to one fold, and reading their scores."""

import inspect
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from distress.datasets import Dataset
from distress.errors import DistressError
from distress.execution.seeding import derive_seed

from .entries import Entry, Fitted
from .tuning import Fold


class Candidate(NamedTuple):
    """One setting of one of a comparison's models."""

    name: str
    number: int


class Scored(NamedTuple):
    """A model's score for each row, higher for distress, and whether it flags the row."""

    score: np.ndarray
    flagged: np.ndarray


class Output(NamedTuple):
    """What one fit leaves."""

    test: Scored
    validation: Scored | None
    is_probability: bool
    rows: int
    seconds: float
    records: Mapping[str, pd.DataFrame]


class Task(NamedTuple):
    """Candidates that share a fold and a cleaning.

    Attributes
    ----------
    cleaning_rows : ndarray
        The rows that the cleaning learns from.
    unlabelled : ndarray
        Accounts that were public at the time, for a model that can ``remember`` them.
    is_half : bool
        Whether the fold holds half of the training firms. Nothing is recorded of those.
    """

    fold: Fold
    clean: Any
    cleaning_rows: np.ndarray
    unlabelled: np.ndarray
    candidates: Sequence[Candidate]
    is_half: bool


def fit_task(
    data: Dataset, entries: Mapping[str, Entry], task: Task, kept: dict[str, Any] | None = None
) -> dict[Candidate, Output]:
    """Clean the fold's rows once, then fit and score each candidate.

    Tasks that clean the same rows in the same way may share `kept`, which holds that work.
    """
    fold, kept = task.fold, {} if kept is None else kept
    if task.clean is not None and "cleaner" not in kept:
        learned_from = data.take(task.cleaning_rows)
        with _blamed("The cleaning", task):
            kept["cleaner"] = fresh = _seeded(clone(task.clean), fold.seed)
            offered = _keys(learned_from) | {"history": data.history}
            fresh.fit(learned_from.X, learned_from.y, **_fit_keys(fresh, offered))
    cleaner = kept.get("cleaner")

    def cleaned(part: str) -> Dataset:
        if part not in kept:
            rows = task.unlabelled if part == "unlabelled" else getattr(fold, part)
            with _blamed("The cleaning", task):
                kept[part] = _cleaned(data.take(rows), cleaner)
        return kept[part]

    @cache
    def history() -> pd.DataFrame | None:
        with _blamed("The cleaning", task):
            return _cleaned_history(data, cleaner)

    validation = None
    if fold.validation is not None:
        validation = cleaned("test" if fold.validation is fold.test else "validation")
    families = defaultdict(list)
    for candidate in task.candidates:
        entry = entries[candidate.name]
        alone = not hasattr(entry.model, "fit_together")
        families[entry.sample, candidate if alone else type(entry.model)].append(candidate)

    outputs = {}
    for (sampler, _), family in families.items():
        train, test = cleaned("train"), cleaned("test")
        if sampler:
            everyone, seed = np.arange(len(train)), derive_seed(fold.seed, "own sample")
            train = train.take(sampler.draw(train, everyone, seed))
        with _blamed(f"The model {family[0].name!r}", task):
            models = [_seeded(entries[name].candidate(n), fold.seed) for name, n in family]
            started = time.process_time()
            _fit(models, train, validation, history)
            seconds = (time.process_time() - started) / len(family)
        for candidate, model in zip(family, models, strict=True):
            with _blamed(f"The model {candidate.name!r}", task):
                if hasattr(_last_step(model), "remember") and len(task.unlabelled):
                    public = cleaned("unlabelled")
                    _call(_last_step(model).remember, _through_steps(model, public), public)
                scored = score_rows(model, test)
                checked = None
                if validation is not None:
                    checked = scored if validation is test else score_rows(model, validation)
                record = None if task.is_half else entries[candidate.name].record
                outputs[candidate] = Output(
                    scored,
                    checked,
                    hasattr(model, "predict_proba"),
                    len(train),
                    seconds,
                    record(Fitted(model, train, test, validation, cleaner)) if record else {},
                )
    return outputs


def score_rows(model: Any, rows: Dataset) -> Scored:
    """A fitted model's scores and flags, with the years and firms if it takes them."""
    X, last = _through_steps(model, rows), _last_step(model)
    methods = [name for name in ("predict_proba", "decision_function") if hasattr(last, name)]
    output = np.asarray(_call(getattr(last, [*methods, "predict"][0]), X, rows), dtype=float)
    score = output[:, -1] if output.ndim == 2 else output
    if score.shape != (len(rows),) or not np.isfinite(score).all():
        raise ValueError("it must give one finite score for each row")
    if not methods:
        return Scored(score, score == 1)
    if len(methods) == 1 and hasattr(last.predict, "by_threshold"):
        cut = getattr(last, "threshold_", 0.5) if output.ndim == 2 else 0
        return Scored(score, score > cut)
    return Scored(score, np.ravel(_call(last.predict, X, rows)) == 1)


def _fit(
    models: list[Any], train: Dataset, validation: Dataset | None, history: Callable[[], Any]
) -> None:
    first, y = models[0], train.y.to_numpy()
    offered = _keys(train) | {"groups": _keys(train)["firm"]}
    if _fit_keys(first, {"history": True}):
        offered["history"] = history()
    if validation is not None and not isinstance(first, Pipeline):
        offered["watch"] = validation.X, validation.y.to_numpy()
    if len(models) > 1:
        first.fit_together(models, train.X, y, **_fit_keys(first, offered))
    else:
        first.fit(train.X, y, **_fit_keys(first, offered))


def _keys(rows: Dataset) -> dict[str, Any]:
    keys = {"year": rows.year, "firm": rows.firm}
    return {name: None if key is None else key.to_numpy() for name, key in keys.items()}


def _fit_keys(model: Any, offered: Mapping[str, Any]) -> dict[str, Any]:
    """What the model's `fit` takes of the offered arguments, through pipelines and searches."""
    if isinstance(model, Pipeline):
        # Only the first step sees the columns that the history has.
        later = {**offered, "history": None}
        return {
            f"{name}__{key}": value
            for place, (name, step) in enumerate(model.steps)
            for key, value in _fit_keys(step, later if place else offered).items()
        }
    if hasattr(model, "refit") and hasattr(model, "estimator"):
        return _fit_keys(model.estimator, {k: offered.get(k) for k in ("year", "firm", "history")})
    return _taken(model.fit, offered) if hasattr(model, "fit") else {}


def _taken(method: Callable[..., Any], offered: Mapping[str, Any]) -> dict[str, Any]:
    named = _parameters(getattr(method, "__func__", method))
    return {key: value for key, value in offered.items() if key in named and value is not None}


@lru_cache(maxsize=256)
def _parameters(function: Callable[..., Any]) -> frozenset[str]:
    return frozenset(inspect.signature(function).parameters)


def _call(method: Callable[..., Any], X: Any, rows: Dataset) -> Any:
    return method(X, **_taken(method, _keys(rows)))


def _last_step(model: Any) -> Any:
    if isinstance(model, Pipeline):
        return _last_step(model.steps[-1][1])
    return _last_step(model.best_estimator_) if hasattr(model, "best_estimator_") else model


def _through_steps(model: Any, rows: Dataset, X: Any = None, *, last: bool = False) -> Any:
    """The rows as the last step sees them. A pipeline itself gives its transformers no years."""
    X, model = rows.X if X is None else X, getattr(model, "best_estimator_", model)
    if isinstance(model, Pipeline):
        for place, (_, step) in enumerate(model.steps, start=1):
            X = _through_steps(step, rows, X, last=last or place < len(model.steps))
        return X
    # A sampler acts in training only, and has no transform.
    return _call(model.transform, X, rows) if last and hasattr(model, "transform") else X


def _cleaned(rows: Dataset, cleaner: Any) -> Dataset:
    if cleaner is None:
        return rows
    values = np.asarray(_through_steps(cleaner, rows, last=True), dtype=float)
    try:
        names = cleaner.get_feature_names_out()
    except AttributeError:
        names = None
    return replace(rows, X=pd.DataFrame(values, columns=names, copy=False))


def _cleaned_history(data: Dataset, cleaner: Any) -> pd.DataFrame | None:
    if data.history is None:
        return None
    X, keys = data.history.reindex(columns=data.X.columns), data.history.index.to_frame(index=False)
    firm = None if data.firm is None else keys["firm"]
    rows = Dataset(data.name, X.reset_index(drop=True), keys["year"] * 0, keys["year"], firm)
    return _cleaned(rows, cleaner).X.set_axis(X.index)


def _seeded(model: Any, seed: int) -> Any:
    """The model with every ``random_state`` derived from the seed, and from any of its own."""
    seeds = {
        name: derive_seed(seed, str(own) if isinstance(own, int | np.integer) else "") % 2**31
        for name, own in model.get_params().items()
        if name.split("__")[-1] == "random_state"
    }
    return model.set_params(**seeds)


@contextmanager
def _blamed(what: str, task: Task) -> Iterator[None]:
    """Report any error in one line that says whose it is."""
    try:
        yield
    except (MemoryError, _Blamed):
        raise
    except Exception as error:
        where = " on half of the training firms (see halvings)" if task.is_half else ""
        kind = "" if isinstance(error, DistressError) else f"{type(error).__name__}: "
        said = str(error).strip().split("\n\n")[0]
        raise _Blamed(f"{what} failed{where}. {kind}{' '.join(said.split())[:400]}") from error


class _Blamed(DistressError):
    """An error that already names its cause."""
