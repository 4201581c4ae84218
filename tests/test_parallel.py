import os

import joblib
import pytest

from distress.execution import parallel


@pytest.mark.skipif(joblib.cpu_count() < 2, reason="needs two cores")
def test_workers_start_only_once_there_has_been_enough_work(monkeypatch):
    def run():
        done = parallel.parallel_map(lambda n: (n, os.getpid()), [(n,) for n in range(5)], "", 2)
        assert [n for n, _ in done] == list(range(5))
        return [process == os.getpid() for _, process in done]

    monkeypatch.setattr(parallel, "_seconds_alone", 0.0)
    monkeypatch.setattr(parallel, "PATIENCE", 1e9)
    assert run() == [True] * 5
    monkeypatch.setattr(parallel, "PATIENCE", parallel._seconds_alone + 1e-12)
    assert run() == [True] + [False] * 4
