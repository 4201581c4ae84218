"""Spreading a study's independent tasks over processor cores."""

import functools
import os
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from typing import Any, TypeVar

import joblib
import psutil
from joblib.externals.loky import get_reusable_executor
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from distress.errors import DistressError

T = TypeVar("T")
# Seconds of work that are done without workers, since starting them takes about as long.
PATIENCE = 3.0
_seconds_alone = 0.0

# Joblib replaces a worker whose memory has grown, between two tasks. Nothing is lost.
warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning)

_progress_title: ContextVar[str | None] = ContextVar("progress_title", default=None)


@contextmanager
def progress(title: str | None) -> Iterator[None]:
    """Show the tasks that run meanwhile under progress bars with this title, if there is one."""
    token = _progress_title.set(title)
    try:
        yield
    finally:
        _progress_title.reset(token)


@contextmanager
def workers(jobs: int) -> Iterator[None]:
    """Have joblib run tasks on `jobs` processes, each with one thread."""
    watch = {"initializer": end_with, "initargs": (os.getpid(),)}
    with (
        joblib.parallel_config(
            "loky", n_jobs=process_count(jobs), inner_max_num_threads=1, **watch
        ),
        one_thread(),
    ):
        yield


def process_count(jobs: int) -> int:
    """`jobs` as a count, where -1 is one per core. More processes than cores would be slower."""
    if not isinstance(jobs, int) or (jobs < 1 and jobs != -1):
        raise DistressError(
            f"Bad value for jobs ({jobs!r}): give a number from 1 up, or -1 for all."
        )
    return joblib.cpu_count() if jobs == -1 else min(jobs, joblib.cpu_count())


def end_with(parent: int) -> None:
    """Make this process end once its parent has, even if that had no time to tidy up."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def parallel_map(
    task: Callable[..., T], arguments: Iterable[tuple[Any, ...]], label: str, jobs: int
) -> list[T]:
    """``task(*each)`` for each of `arguments`, in their order, on `jobs` processes."""
    waiting, title = deque(arguments), _progress_title.get()
    finished = _finished(task, waiting, process_count(jobs))
    if title is None:
        return list(finished)
    # None shows a bar on a terminal only, which keeps logs readable.
    return list(tqdm(finished, f"{title}: {label}", len(waiting), leave=False, disable=None))


def _finished(
    task: Callable[..., T], waiting: deque[tuple[Any, ...]], processes: int
) -> Iterator[T]:
    global _seconds_alone
    with workers(1):
        while waiting and (processes == 1 or len(waiting) == 1 or _seconds_alone < PATIENCE):
            start = time.monotonic()
            result = task(*waiting.popleft())
            if processes > 1:
                _seconds_alone += time.monotonic() - start
            yield result
    if waiting:
        with workers(processes):
            calls = (joblib.delayed(task)(*each) for each in waiting)
            yield from joblib.Parallel(return_as="generator")(calls)


def dismiss_workers() -> None:
    """End any workers, which would otherwise wait for more tasks and hold their memory."""
    if _seconds_alone >= PATIENCE:
        get_reusable_executor(reuse=True).shutdown()


def one_thread() -> AbstractContextManager[Any]:
    """Threaded sums depend on the thread count, and results must not."""
    return _thread_pools(len(sys.modules)).limit(limits=1)


@functools.lru_cache(maxsize=1)
def _thread_pools(modules: int) -> ThreadpoolController:
    """Finding them is slow, and only an import can add one."""
    return ThreadpoolController()
