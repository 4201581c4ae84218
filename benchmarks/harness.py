"""Time our way and a peer's in one run, and check that they did equally well."""

import contextlib
import os
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from threadpoolctl import threadpool_limits

ENOUGH_SECONDS = 2
MOST_TIMINGS = 25
NEAR_PEAK = 0.95


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """Two ways to do one piece of work. Each returns its quality, as a number or an array."""

    work: str
    peer_name: str
    target: float = np.nan
    ours: Callable[[], Any]
    peer: Callable[[], Any]
    quality: str
    tolerance: float
    warm_up: Callable[[], Any] | None = None
    # Processor time ignores whatever else the machine is doing, but also any child process.
    clock: Callable[[], float] = time.process_time

    def run(self) -> dict[str, Any]:
        """One row of the results."""
        with threadpool_limits(1):
            if self.warm_up:
                self.warm_up()
            our_seconds, our_quality = _time(self.ours, self.clock)
            peer_seconds, peer_quality = _time(self.peer, self.clock)
        gap = float(np.max(np.abs(np.subtract(our_quality, peer_quality))))
        return {
            "work": self.work,
            "peer": self.peer_name,
            "our_seconds": our_seconds,
            "peer_seconds": peer_seconds,
            "ratio": peer_seconds / our_seconds,
            "target": self.target,
            "quality": self.quality,
            "quality_gap": gap,
            "tolerance": self.tolerance,
            "met": not peer_seconds / our_seconds < self.target and gap <= self.tolerance,
        }


@dataclass(frozen=True, kw_only=True)
class Timing:
    """A command's wall time and the peak memory of all its processes, against any budget."""

    work: str
    command: Sequence[str]
    folder: Path
    variables: Mapping[str, str] = field(default_factory=dict)
    seconds: float = np.nan
    gigabytes: float = np.nan

    def run(self) -> dict[str, Any]:
        """One row of the results."""
        cache = {"DISTRESS_CACHE": str(self.folder / "cache"), **self.variables}
        start, peak, most_resident = time.perf_counter(), 0, 0
        options = {"cwd": self.folder, "env": os.environ | cache, "stdout": subprocess.DEVNULL}
        with psutil.Popen(self.command, **options) as process:
            while process.poll() is None:
                with contextlib.suppress(psutil.Error):
                    family = [process, *process.children(True)]
                    resident = sum(each.memory_info().rss for each in family)
                    # The exact figure takes time from the command, so ask only near a peak.
                    if resident > NEAR_PEAK * most_resident:
                        peak = max(peak, sum(map(_memory, family)))
                    most_resident = max(most_resident, resident)
                with contextlib.suppress(psutil.TimeoutExpired):
                    process.wait(0.5)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, self.command)
        seconds = time.perf_counter() - start
        # Memory is sampled twice a second, which says nothing of a shorter command.
        gigabytes = peak / 1e9 if seconds > 1 else np.nan
        return {
            "work": self.work,
            "seconds": seconds,
            "seconds_allowed": self.seconds,
            "gigabytes": gigabytes,
            "gigabytes_allowed": self.gigabytes,
            "met": not (seconds > self.seconds or gigabytes > self.gigabytes),
        }


def _memory(process: psutil.Process) -> int:
    """Resident memory, with shared libraries shared out where the system can tell."""
    memory = process.memory_full_info()
    return getattr(memory, "pss", memory.rss)


def _time(work: Callable[[], Any], clock: Callable[[], float]) -> tuple[float, Any]:
    """The best of several timings, or the only one if the work is long."""
    timings: list[float] = []
    while sum(timings) < ENOUGH_SECONDS and len(timings) < MOST_TIMINGS:
        start = clock()
        quality = work()
        timings.append(clock() - start)
    return min(timings), quality
