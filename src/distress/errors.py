"""Errors whose message is written for the reader, who sees it without a traceback."""

import sys
from concurrent.futures import BrokenExecutor


class DistressError(ValueError):
    """A problem that the reader can mend. The message is one line: the cause, then the remedy."""


class DataUnavailable(DistressError):
    """A data set is neither on this machine nor to be had by download."""


class Unsupported(DistressError):
    """The data cannot support one section of a study. The page says why and the rest runs."""


def explain(error: BaseException) -> str | None:
    """What to tell the reader, or None if the error is a fault in the package."""
    remedy = "Try --jobs 1, --quick or fewer rows."
    if isinstance(error, DistressError | OSError):
        return str(error)
    if isinstance(error, BrokenExecutor):
        return f"A worker was ended, as happens when memory runs out. {remedy}"
    # XGBoost has one kind of error for everything.
    from_xgboost = str(error) if type(error).__name__ == "XGBoostError" else ""
    if isinstance(error, MemoryError) or "bad_alloc" in from_xgboost:
        return f"Memory ran out. {remedy}"
    if "libomp" in from_xgboost and sys.platform == "darwin":
        return "XGBoost needs the OpenMP library. Run `brew install libomp`, then try again."
    return None
