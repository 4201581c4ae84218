"""Sharing the cores among the pages."""

import math
import time
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed

from distress.publishing.terminal import say

from .execution import Executed, Page
from .kernels import Kernel


def execute_pages(
    pages: Mapping[str, Page], processes: int = 1, chapters: Collection[str] = ()
) -> dict[str, Executed]:
    """Execute the pages that are not in the cache, starting them in their order.

    Only `chapters` can use several processes. Running them side by side wastes less than
    spreading each one's fits, but on many cores the longest would hold up the rest. So the
    processes are shared about equally between the two ways.
    """
    done = {name: found for name, page in pages.items() if (found := page.cached())}
    waiting = [name for name in pages if name not in done]
    least = math.isqrt(processes)
    jobs = max(least, processes // max(1, sum(name in chapters for name in waiting)))

    def execute(name: str) -> Executed:
        start = time.monotonic()
        executed = pages[name].execute(jobs if name in chapters else 1)
        if name in chapters:
            say(f"{name}: finished in {time.monotonic() - start:.0f} s")
        return executed

    threads = ThreadPoolExecutor(processes // least)
    try:
        running = {threads.submit(execute, name): name for name in waiting}
        done |= {running[page]: page.result() for page in as_completed(running)}
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        Kernel.kill_all()
        threads.shutdown()
        Kernel.started.clear()
        Kernel.stopping.clear()
    return {name: done[name] for name in pages}


def execute_alone(page: Page) -> Executed:
    """Execute one page, ending its kernel if the command is interrupted."""
    return execute_pages({"page": page})["page"]
