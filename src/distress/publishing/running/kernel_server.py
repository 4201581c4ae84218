"""A server that imports the libraries once, so that each page's kernel can be a fork of it.

It never runs a page or imports a study, so a page still starts afresh.
"""

import gc
import multiprocessing
import multiprocessing.forkserver
import os
import sys
import threading
from collections.abc import Mapping
from typing import Any

# Forking is safe only on Linux. Elsewhere each kernel imports for itself.
FORKS = sys.platform == "linux"
SETUP = f"{__package__}.kernel_setup"
LIBRARIES = (
    "ipykernel.kernelapp",
    "ipykernel.debugger",
    "jupytext",
    "matplotlib.backends.backend_pdf",
    "matplotlib.backends.backend_svg",
    "numba",
    "pyarrow.parquet",
    "sklearn.ensemble",
    "xgboost",
)

context: Any = multiprocessing.get_context("forkserver" if FORKS else "spawn")


def start_server() -> None:
    """Begin importing on another core, if that has not begun."""
    if FORKS:
        context.set_forkserver_preload([SETUP, *LIBRARIES])
        multiprocessing.forkserver.ensure_running()


def serve(connection_file: str, environment: Mapping[str, str], parent: int) -> None:
    """Be a kernel until killed."""
    from .kernel_setup import VARIABLES

    os.environ.clear()
    os.environ.update({**environment, **VARIABLES})
    gc.freeze()  # or collecting garbage would copy the memory that the kernels share

    from ipykernel.kernelapp import IPKernelApp
    from tqdm import tqdm

    from distress.execution.parallel import end_with

    end_with(parent)
    multiprocessing.set_start_method(None, force=True)  # as in any other Python
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a killed kernel would leak
    options = ["--HistoryManager.enabled=False", "--IPKernelApp.capture_fd_output=False"]
    IPKernelApp.launch_instance(["-f", connection_file, *options])
