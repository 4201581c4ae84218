"""The year and the firm of each row, in a form in which equal ones compare equal."""

import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from distress.errors import DistressError

Key = ArrayLike | None
# With scikit-learn's metadata routing on, these reach a model without its being told to ask.
KEYS_WANTED = {"year": True, "firm": True}


def year_and_firm(X: ArrayLike, year: Key, firm: Key) -> tuple[Key, Key]:
    """Those given or, if neither is, the levels ``year`` and ``firm`` of the index of `X`.

    scikit-learn's scorers pass a model nothing but `X`, so only its index can carry them there.
    """
    if year is None and firm is None and isinstance(X, pd.DataFrame) and "year" in X.index.names:
        level = X.index.get_level_values
        return level("year"), level("firm") if "firm" in X.index.names else None
    return year, firm


def history_for(model: Any, history: pd.DataFrame) -> tuple[np.ndarray, Key, Key]:
    """The figures, years and firms of earlier accounts, in the columns of a fitted model."""
    year, firm = year_and_firm(history, None, None)
    if year is None:
        raise DistressError("history must be a DataFrame with the index levels year and firm.")
    names = getattr(model, "feature_names_in_", history.columns)
    if len(names) != model.n_features_in_ or not history.columns.isin(names).any():
        raise DistressError("history must have the columns of X.")
    return history.reindex(columns=names).to_numpy(dtype=float), year, firm


def checked_years(year: Key, n_rows: int) -> np.ndarray:
    """One number for each row."""
    years = np.asarray(year)
    if years.shape != (n_rows,) or pd.isna(years).any():
        raise DistressError("Every row needs its year: pass year= with no gaps.")
    if years.dtype.kind not in "iuf" or np.isinf(years).any():
        raise DistressError("Years must be numbers, such as 2014. For dates, use .dt.year.")
    return years.astype(float)


def firm_ids(firm: Key, n_rows: int) -> np.ndarray:
    """Each row's firm as text, whatever its type and padding.

    Examples
    --------
    >>> firm_ids([1, 1.0, "000001", " 1 ", "A01"], 5).tolist()
    ['1', '1', '1', '1', 'A01']
    """
    given = np.asarray(firm, dtype=object)
    if given.shape == (n_rows,):
        codes, distinct = pd.factorize(given)
        ids = np.array([_unpadded(each) for each in distinct], dtype=object)
        if all(ids) and (codes >= 0).all():
            return ids[codes]
    raise DistressError("Every row needs its firm: pass firm= with no gaps.")


def _unpadded(firm: object) -> str:
    if (text := str(firm)).isascii() and text.isalnum():
        return (text.lstrip("0") or "0") if text.isdecimal() else text
    text = unicodedata.normalize("NFKC", text).strip()
    number = re.fullmatch(r"0*(\d+)(?:\.0)?", text)
    return number[1] if number else text
