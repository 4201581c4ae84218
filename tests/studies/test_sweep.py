import subprocess
import sys
from functools import partial
from types import SimpleNamespace

import pandas as pd
import psutil
import pytest

from distress.errors import DistressError
from distress.studies import sweep
from distress.studies.runner import Plan, plan

CHAPTER = """\
# %% tags=["study"]
from sklearn.naive_bayes import GaussianNB
from distress import compare, studies
from distress.evaluation import Claim, Holdout, Protocol
from distress.studies.ensemble_svm import STUDY
run = studies.start("ensemble_svm", globals())
models = run.with_own({STUDY.model: GaussianNB(), "Smooth": GaussianNB(var_smoothing=1)})
protocol = Protocol(split=Holdout(0.3), repeats=run.settings.repeats, resamples=100)
strict = compare(models, run.dataset, protocol=protocol, seed=seed, jobs=jobs)
claim = Claim(id="wins", statement="it wins", place="Table 1", statistic="gain", section="")
result = run.finish([claim.judge(strict.lead(STUDY.model, "Smooth"))], {"strict": strict})
"""
# A class from a module beside the file, and a lambda, are the hardest to send to a worker.
MINE = """\
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from beside import Bayes
Mine = make_pipeline(FunctionTransformer(lambda X: X.iloc[:, :3]), Bayes())
"""
BESIDE = """\
from sklearn.naive_bayes import GaussianNB
class Bayes(GaussianNB):
    def predict_proba(self, X):
        return super().predict_proba(X)
"""
# Ends the first process that fits the model.
FATAL = """\
    def fit(self, X, y):
        import os
        if not os.path.exists({0!r}):
            open({0!r}, "w").close()
            os._exit(1)
        return super().fit(X, y)
"""


@pytest.fixture
def planned(tmp_path, monkeypatch):
    monkeypatch.setenv("DISTRESS_CACHE", str(tmp_path))
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name, text in {"chapter": CHAPTER, "mine": MINE, "beside": BESIDE}.items():
        (tmp_path / f"{name}.py").write_text(text, encoding="utf-8")
    own = f"{tmp_path / 'mine.py'}:Mine"
    return partial(
        plan, "ensemble_svm", "textbook", file=tmp_path / "chapter.py", repeats=2, own_models=own
    )


@pytest.fixture
def study(planned):
    return planned()


@pytest.fixture
def computed(monkeypatch):
    """Replace the study by a quick one that notes each seed that it is asked for."""
    seeds = []

    def run(self, seed, **_):
        seeds.append(seed)
        return SimpleNamespace(claims=pd.DataFrame({"estimate": [seed * self.settings.repeats]}))

    monkeypatch.setattr(Plan, "run", run)
    return seeds


@pytest.mark.parametrize("text", ["", "5-1", "-3", "1.5", "a", "0-999999999999"])
def test_bad_seeds_are_refused(text):
    with pytest.raises(DistressError, match="seeds"):
        sweep.parse_seeds(text)


def test_only_new_seeds_run_and_other_settings_never_mix(planned, computed):
    sweep.sweep(planned(), [0, 1], jobs=1)
    wider = sweep.sweep(planned(), [0, 1, 2], jobs=1)
    assert wider.to_dict("list") == {"seed": [0, 1, 2], "estimate": [0, 2, 4]}
    other = sweep.sweep(planned(repeats=3), [1], jobs=1)
    assert (list(other["estimate"]), computed) == ([3], [0, 1, 2, 1])


def test_a_log_gets_a_line_for_each_seed(study, computed, capsys):
    sweep.sweep(study, [4, 5], jobs=1, progress=True)
    lines = capsys.readouterr().err.splitlines()
    assert [line.split()[1] for line in lines] == ["0", "1", "2"]


@pytest.mark.slow
def test_workers_end_with_a_parent_that_is_killed():
    script = (
        "import os, time\n"
        "from distress.execution import parallel\n"
        "parallel.PATIENCE = 0\n"
        "def work(): os.write(1, b'%d\\n' % os.getpid()); time.sleep(100)\n"
        "parallel.parallel_map(work, [(), ()], '', 2)"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as parent:
        busy = [psutil.Process(int(parent.stdout.readline())) for _ in range(2)]
        parent.kill()
        try:
            parent.communicate(timeout=60)  # the pipe closes once every worker has ended
        except subprocess.TimeoutExpired:
            for worker in busy:
                worker.kill()
            pytest.fail("The workers outlived their parent.")


def test_a_worker_with_other_code_is_refused(study):
    with pytest.raises(DistressError, match="other code"):
        sweep._run_seed(study, "another key", 0)


def test_an_edit_beside_the_readers_model_is_never_served_stale(planned, tmp_path):
    before = sweep.sweep(planned(), [0], jobs=1).set_index("claim")["estimate"]
    reversed_scores = BESIDE.replace("return super()", "return 1 - super()")
    (tmp_path / "beside.py").write_text(reversed_scores, encoding="utf-8")
    after = sweep.sweep(planned(), [0], jobs=1).set_index("claim")["estimate"]
    assert after["wins"] == before["wins"] and after["own.Mine"] < before["own.Mine"]


@pytest.mark.slow
def test_a_stopped_sweep_resumes_with_nothing_lost_or_doubled(study, tmp_path, monkeypatch):
    def stop_at_two(self, seed, run=Plan.run, **options):
        if seed == 2:
            raise KeyboardInterrupt
        return run(self, seed, **options)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Plan, "run", stop_at_two)
        sweep.sweep(study, range(4), jobs=1)
    assert len(list(tmp_path.glob("studies/*-claims.zip"))) == 2
    resumed = sweep.sweep(study, range(4), jobs=2)
    monkeypatch.setenv("DISTRESS_CACHE", str(tmp_path / "fresh"))
    pd.testing.assert_frame_equal(resumed, sweep.sweep(study, range(4), jobs=1), check_exact=True)


@pytest.mark.slow
def test_a_dask_cluster_gives_identical_results_and_outlives_a_worker(
    planned, tmp_path, monkeypatch
):
    distributed = pytest.importorskip("distributed")
    last_words = tmp_path / "last words"
    (tmp_path / "beside.py").write_text(BESIDE + FATAL.format(str(last_words)), encoding="utf-8")
    study = planned()
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(host="127.0.0.1", **options) as cluster:
        remote = sweep.sweep(study, range(3), scheduler=cluster.scheduler_address)
        assert cluster.scheduler.n_tasks >= 3
    assert last_words.exists() and "own.Mine" in set(remote["claim"])
    monkeypatch.setenv("DISTRESS_CACHE", str(tmp_path / "fresh"))
    pd.testing.assert_frame_equal(remote, sweep.sweep(study, range(3), jobs=1), check_exact=True)
