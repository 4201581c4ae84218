"""Importing this readies a process to be a kernel. It must come before any library."""

import gc
import os
import sys
from pathlib import Path

VARIABLES = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
VARIABLES["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
os.environ.update(VARIABLES)

# A reader's file in the working folder must not pass for a library.
sys.path[:] = filter(None, sys.path)
with Path(os.devnull).open("wb") as nowhere:
    for stream in (1, 2):
        os.dup2(nowhere.fileno(), stream)
gc.set_threshold(50_000)
