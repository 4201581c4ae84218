"""What tells one run of a chapter from another, and the command that repeats it."""

import hashlib
import json
import os
import re
import shlex
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nbformat import NotebookNode

from distress.publishing.sources.parameters import Chapter, Request

if TYPE_CHECKING:
    from distress.studies.runner import Plan

RUN_COLUMNS = ("seed", "settings", "data_id", "study_id")


def identify(plan: "Plan") -> dict[str, str]:
    """The columns that, with ``seed``, say which run a row of claims comes from."""
    data = "".join(dataset.fingerprint() for dataset in plan.datasets)
    return {
        "settings": json.dumps(plan.settings.model_dump(mode="json"), sort_keys=True),
        # The letter stops a spreadsheet from taking a hash for a number.
        "data_id": f"d{hashlib.sha256(data.encode()).hexdigest()[:15]}",
        "study_id": f"s{plan.key()[:15]}",
    }


def run_of(notebook: NotebookNode) -> Mapping[str, Any]:
    """What a notebook records of its run; nothing if it is not a chapter, or predates that."""
    return notebook.metadata.get("run", {})


def without_folders(files: Iterable[str | Path]) -> list[str]:
    """The files' names, each with only as many of its folders as tell it from the others.

    >>> without_folders(["/a/2019/firms.csv", "/a/2020/firms.csv", "/a/more.csv"])
    ['2019/firms.csv', '2020/firms.csv', 'more.csv']
    >>> without_folders(["/a/mine.py:Forest", "/b/mine.py:Tree"])
    ['a/mine.py:Forest', 'b/mine.py:Tree']
    """
    split = [re.split(r"(?=:\w+$)", str(file), maxsplit=1) for file in files]
    paths = [Path(file).parts for file, *_ in split]
    names = []
    for path, (_, *model) in zip(paths, split, strict=True):
        others = set(paths) - {path}
        kept = next(n for n in count(1) if all(other[-n:] != path[-n:] for other in others))
        names.append(Path(*path[-kept:]).as_posix() + "".join(model))
    return names


def command_line(words: list[str], *, powershell: bool = os.name == "nt") -> str:
    """The words, quoted so that this system's shell passes each on as it is."""
    if not powershell:
        return shlex.join(words)
    doubled = (re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) for word in words)
    return " ".join(w if re.fullmatch(r"(--)?\w[\w.-]*", w) else f"'{w}'" for w in doubled)


def how_to_repeat(chapter: Chapter, request: Request) -> str:
    """Markdown with the command that makes the chapter's page again."""
    words = ["distress", "run", chapter.plan.chapter, *request.options]
    if chapter.plan.missing and "--offline" not in words:
        words.append("--offline")
    command = command_line([*words, "--seed", str(chapter.shared.seed)])
    # As character references, the reader's words cannot be taken for markup, links or citations.
    shown = re.sub(r"[^\w ./=,'-]", lambda mark: f"&#{ord(mark[0])};", command)
    beside = " beside your files, or with their folder before their names"
    where = beside if request.folders_hidden else ""
    return (
        f"To make this page again, run this{where}. Change the last number for another seed; "
        "[Rerunning the book](rerunning.html) lists the other options.\n\n"
        f'<div class="highlight"><pre style="white-space:pre-wrap">{shown}</pre></div>'
    )
