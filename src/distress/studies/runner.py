"""From a chapter's parameters to its result."""

import hashlib
import pickle
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

from distress import datasets
from distress.datasets import Dataset
from distress.errors import DataUnavailable, DistressError
from distress.evaluation import Claim, Comparison, Finding
from distress.evaluation.metrics import MEASURE_WORDS
from distress.execution import parallel
from distress.execution.keys import shared_code, study_code, study_framework
from distress.execution.seeding import check_seed
from distress.locations import book_folder

from .chapter import DATA_READ, ChapterSource
from .own_models import load_models, models_key
from .result import Result
from .study import Study, find_study

Files = str | PathLike[str] | Sequence[str | PathLike[str]]
DataChoice = Files | Dataset | None
OwnModels = Mapping[str, Any] | str | Iterable[str] | None

# The parameters of every chapter that say what to run, besides its study's settings.
CHOICES = ("dataset", "reading", "offline", "quick", "own_models")
PREPARED = "_prepared_run"


@dataclass(frozen=True)
class Run:
    """A study with its data found and its settings checked.

    Attributes
    ----------
    chapter : str
        Such as ``"ensemble_svm"``.
    datasets : tuple of Dataset
        The main data set, then any companions.
    missing : tuple of str
        The data sets that a default run wanted and did not find.
    settings : Settings
    own_models : mapping of str to classifier
        The reader's models.
    seed : int
        Decides every random choice.
    """

    chapter: str
    datasets: tuple[Dataset, ...]
    missing: tuple[str, ...]
    settings: Any
    own_models: Mapping[str, Any] = field(default_factory=dict)
    seed: int = 0

    @property
    def dataset(self) -> Dataset:
        """The main data set."""
        return self.datasets[0]

    def uses(self, name: str) -> bool:
        """Whether the book's data set of this name is among those that run."""
        return any(data.name == name and data.kind != "user" for data in self.datasets)

    def with_own(self, models: Mapping[str, Any]) -> dict[str, Any]:
        """The chapter's models, followed by the reader's."""
        for name in self.own_models.keys() & models.keys():
            raise DistressError(f"The chapter already has a model called {name}. Rename yours.")
        return {**models, **self.own_models}

    def finish(self, findings: Iterable[Finding], comparisons: Mapping[str, Comparison]) -> Result:
        """The result, with a verdict on each of the reader's models against the paper's."""
        study = find_study(self.chapter)
        judged: dict[tuple[str, str, str], Finding] = {}
        for name in self.own_models:
            claim = Claim(
                id=f"own.{name}",
                statement=f"your model {name} beats {study.model}",
                place="Your model",
                role="yours",
                statistic=f"gain in {MEASURE_WORDS[study.measure]}",
                section="try-your-own",
                question=f"Does your model {name} beat {study.model}?",
            )
            for each in comparisons.values():
                if {name, study.model} <= set(each.models):
                    where = name, each.protocol.name, each.data.name
                    judged.setdefault(
                        where, claim.judge(each.lead(name, study.model, study.measure))
                    )
        about = self.chapter, self.datasets, self.missing, self.settings, self.seed
        return Result(*about, (*findings, *judged.values()), comparisons, tuple(self.own_models))


@dataclass(frozen=True)
class Plan:
    """A chapter that is ready to run under any seed."""

    prepared: Run
    source: ChapterSource
    own_models_key: str

    @property
    def chapter(self) -> str:
        return self.prepared.chapter

    @property
    def datasets(self) -> tuple[Dataset, ...]:
        return self.prepared.datasets

    @property
    def missing(self) -> tuple[str, ...]:
        return self.prepared.missing

    @property
    def settings(self) -> Any:
        return self.prepared.settings

    def key(self) -> str:
        """A hash of all that decides the results, apart from the seed."""
        others = self.source.parameters.keys() - {*CHOICES, "seed", "jobs", *dict(self.settings)}
        parts = (
            self.chapter,
            [dataset.fingerprint() for dataset in self.datasets],
            self.settings.model_dump_json(),
            {name: self.source.parameters[name] for name in sorted(others)},
            self.source.cells,
            self.own_models_key,
            shared_code(),
            study_code(self.chapter),
            study_framework(),
        )
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]

    def run(self, seed: int, *, jobs: int = -1, progress: bool = False) -> Result:
        """The result under this seed. Whatever was fitted before comes from the cache."""
        check_seed(seed)
        with parallel.progress(self.chapter if progress else None):
            names = {"seed": seed, "jobs": jobs, PREPARED: self.prepared}
            defined = self.source.execute(names)
        if not isinstance(result := defined.get("result"), Result):
            raise DistressError(
                f"{self.source.file} gives no result. End its cells tagged `study` with "
                "`result = run.finish(findings, comparisons)`."
            )
        return result


def start(chapter: str, parameters: Mapping[str, Any]) -> Run:
    """Begin a chapter: check its settings, find its data and load the reader's models.

    Parameters
    ----------
    chapter : str
        Such as ``"ensemble_svm"``.
    parameters : mapping
        The notebook's ``globals()``. It may set ``seed``, the arguments of :func:`run`, and any
        of the study's settings by name. A setting that is ``...`` is not set.
    """
    check_seed(seed := parameters.get("seed", 0))
    if DATA_READ in parameters:
        with Path(parameters[DATA_READ]).open("rb") as file:
            parameters = {**parameters, "dataset": pickle.load(file)}
    prepared = parameters.get(PREPARED) or _prepare(chapter, _known(chapter, parameters))
    return replace(prepared, seed=seed)


def plan(
    chapter: str, dataset: DataChoice = None, *, file: Path | None = None, **parameters: Any
) -> Plan:
    """Read the chapter from `file`, or from the book, and prepare it. See :func:`run`."""
    settings = find_study(chapter).settings
    source = ChapterSource.read(file or book_folder() / "chapters" / f"{chapter}.py")
    known = dict.fromkeys([*settings.model_fields, *source.parameters, *CHOICES])
    for name in parameters.keys() - known.keys():
        raise DistressError(
            f"Unknown parameter {name!r} for {chapter}. Choose from: {', '.join(known)}."
        )
    values = {**source.parameters, **parameters}
    if dataset is not None:
        values["dataset"] = dataset
    prepared = _prepare(chapter, _known(chapter, values))
    own = models_key(values.get("own_models"), prepared.own_models)
    return Plan(prepared, replace(source, parameters=values), own)


def run(
    chapter: str,
    dataset: DataChoice = None,
    *,
    seed: int = 0,
    offline: bool = False,
    jobs: int = -1,
    reading: Mapping[str, Any] | None = None,
    quick: bool = False,
    own_models: OwnModels = None,
    **settings: Any,
) -> Result:
    """Run the cells of a chapter that make its results, without drawing its page.

    Parameters
    ----------
    chapter : str
        Such as ``"ensemble_svm"``.
    dataset : str, path, list of paths or Dataset, optional
        A data set's name, files or a folder of your own, or a data set. By default, the chapter's
        own data, or a bundled set if those are not at hand. Data that you name are never replaced.
    seed : int, default=0
        Decides every random choice.
    offline : bool, default=False
        Never download.
    jobs : int, default=-1
        The number of processes; -1 for one per core. Results do not depend on it.
    reading : mapping, optional
        For a file, the options of :func:`distress.datasets.read_table`.
    quick : bool, default=False
        Shrink the protocols.
    own_models : mapping of str to classifier, optional
        Your models, which join the chapter's comparisons. Or a list of ``"FILE.py:NAME"``.
    **settings
        The study's settings, as listed at the foot of the chapter.
    """
    choices = {"offline": offline, "reading": reading, "quick": quick, "own_models": own_models}
    return plan(chapter, dataset, file=None, **choices, **settings).run(seed, jobs=jobs)


def _known(chapter: str, parameters: Mapping[str, Any]) -> dict[str, Any]:
    names = [*CHOICES, *find_study(chapter).settings.model_fields]
    return {name: parameters[name] for name in names if parameters.get(name, ...) is not ...}


def _prepare(chapter: str, parameters: dict[str, Any]) -> Run:
    study = find_study(chapter)
    dataset, reading, offline, quick, own = (parameters.pop(name, None) for name in CHOICES)
    settings = study.settings.parse(parameters, quick=bool(quick))
    models = own if isinstance(own, Mapping) else load_models(own)
    if dataset is not None:
        chosen = _chosen(study, dataset, bool(offline), reading or {})
        return Run(chapter, (chosen,), (), settings, models)
    if reading:
        raise DistressError("Options that describe columns need a file. Name it with --data.")
    found, missing = [], []
    for name in (study.dataset, *study.companions):
        try:
            found.append(_load(study, name, bool(offline)))
        except DataUnavailable:
            missing.append(name)
    at_hand = tuple(found) or (_load(study, study.fallback, bool(offline)),)
    return Run(chapter, at_hand, tuple(missing), settings, models)


def _load(study: Study, name: str, offline: bool) -> Dataset:
    return datasets.load(name, offline=offline, **study.load_options.get(name, {}))


def _chosen(
    study: Study, choice: Files | Dataset, offline: bool, reading: Mapping[str, Any]
) -> Dataset:
    if isinstance(choice, Dataset):
        return choice
    if isinstance(choice, str) and not reading:
        is_path = Path(choice).suffix or Path(choice).is_dir()
        if choice in datasets.NAMES or not is_path:
            return _load(study, choice, offline)
    return datasets.read_table(choice, **reading)
