import io
import json
import zipfile
from types import SimpleNamespace

import pytest

from distress.errors import DistressError
from distress.locations import PACKAGE
from distress.publishing.running import execution
from distress.publishing.running.execution import Page
from distress.publishing.running.reporting import FILES_READ
from distress.publishing.running.schedule import execute_alone, execute_pages
from distress.publishing.sources.cells import read_notebook

PAGE = """\
# %% [markdown]
# Some prose.
# %% tags=["parameters"]
seed = 0
jobs = -1
# %%
import sys
print("careful", file=sys.stderr)
print(seed * 2)
"""


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.setenv("DISTRESS_CACHE", str(tmp_path / "cache"))
    (tmp_path / "page.py").write_text(PAGE, encoding="utf-8")
    return tmp_path / "page.py"


def run(page, inputs="data", **parameters):
    return execute_alone(Page(page, parameters, parameters, inputs)).notebook


def test_a_page_runs_again_only_if_its_outputs_could_change(page, monkeypatch, capsys):
    first = run(page, seed=21)
    assert [output.text for output in first.cells[-1].outputs] == ["42\n"]
    assert "Warning from page.py: careful" in capsys.readouterr().err

    def no_kernel(*_, **__):
        raise LookupError

    monkeypatch.setattr(execution.papermill, "execute_notebook", no_kernel)
    page.write_text(PAGE.replace("Some prose", "Better prose"), encoding="utf-8")
    again = run(page, seed=21, jobs=2)
    assert again.cells[0].source == "Better prose."
    assert again.cells[-1].outputs == first.cells[-1].outputs

    with pytest.raises(LookupError):
        run(page, seed=22)
    with pytest.raises(LookupError):
        run(page, "other data", seed=21)
    with monkeypatch.context() as patch, pytest.raises(LookupError):
        patch.setattr(execution, "environment", lambda: "a newer package")
        run(page, seed=21)
    page.write_text(PAGE.replace("* 2", "* 3"), encoding="utf-8")
    with pytest.raises(LookupError):
        run(page, seed=21)


def test_a_failing_cell_is_named_and_its_traceback_saved(page):
    page.write_text("# %%\nratio = 1 / 0\n", encoding="utf-8")
    with pytest.raises(DistressError, match=r"page.py failed .*`ratio = 1 / 0` \(ZeroDivision"):
        run(page)
    assert "Traceback" in (page.parent / "cache" / "errors" / "page.txt").read_text("utf-8")


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-9], lambda b: b[:40] + b"x" + b[41:], lambda b: b""]
)
def test_a_damaged_notebook_in_the_cache_is_made_again(page, damage):
    run(page, seed=21)
    (stored,) = (page.parent / "cache" / "notebooks").iterdir()
    stored.write_bytes(damage(stored.read_bytes()))
    assert run(page, seed=21).cells[-1].outputs[0].text == "42\n"


BARE = '{"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": []}'


@pytest.mark.parametrize("text", ["", "[]", "{}", "null", '{"nbformat": 4}', BARE, BARE[:-9]])
def test_a_damaged_notebook_is_not_read(tmp_path, text):
    (tmp_path / "page.ipynb").write_text(text, encoding="utf-8")
    assert read_notebook(tmp_path / "page.ipynb") is None


def test_a_page_runs_again_when_a_file_that_it_reads_has_changed(page, tmp_path):
    folder = tmp_path / "mine"
    folder.mkdir()
    code = f"print(*sorted(f.read_text() for f in pathlib.Path({str(folder)!r}).glob('*')))"
    page.write_text(f"# %%\nimport pathlib\n{code}\n", encoding="utf-8")
    shown = []
    for name, text in [("a", "1"), ("a", "2"), ("b", "3")]:
        (folder / name).write_text(text, encoding="utf-8")
        shown.append(run(page).cells[-1].outputs[0].text)
    assert shown == ["1\n", "2\n", "2 3\n"]


def test_a_page_depends_on_the_modules_that_it_imports_and_no_others(page):
    page.write_text("# %%\nimport distress.exhibits.text\n", encoding="utf-8")
    run(page)
    (stored,) = (page.parent / "cache" / "notebooks").iterdir()
    read = json.loads(zipfile.Path(io.BytesIO(stored.read_bytes()), FILES_READ).read_bytes())
    assert str(PACKAGE / "exhibits" / "text.py") in read
    assert not [file for file in read if "cart_bpn" in file and "exhibits" in file]


def test_a_failing_cell_is_named_even_if_the_cache_is_read_only(page, monkeypatch):
    monkeypatch.setenv("DISTRESS_CACHE", str(page / "under a file"))
    page.write_text("# %%\nratio = 1 / 0\n", encoding="utf-8")
    with pytest.raises(DistressError, match="ZeroDivision"):
        run(page)


def test_a_page_starts_afresh_whatever_the_last_one_did(page):
    page.write_text("# %%\nimport numpy\nnumpy.pi = 3\n", encoding="utf-8")
    run(page)
    page.write_text("# %%\nimport numpy\nprint(numpy.pi > 3)\n", encoding="utf-8")
    assert run(page).cells[-1].outputs[0].text == "True\n"


def test_a_mistake_that_the_package_explains_is_passed_on_as_it_is(page):
    code = "from distress.errors import Unsupported\nraise Unsupported('Add firms.')"
    page.write_text(f"# %%\n{code}\n", encoding="utf-8")
    with pytest.raises(DistressError, match=r"^Add firms.$"):
        run(page)


def test_a_kernel_that_dies_is_reported(page):
    page.write_text("# %%\nimport os\nos._exit(1)\n", encoding="utf-8")
    with pytest.raises(DistressError, match="Python stopped"):
        run(page)


@pytest.mark.parametrize(
    ("processes", "chapters", "jobs"), [(1, 6, 1), (2, 6, 1), (2, 1, 2), (8, 6, 2), (16, 2, 8)]
)
def test_the_chapters_share_the_processes(processes, chapters, jobs):
    waiting = SimpleNamespace(cached=lambda: None, execute=lambda jobs: jobs)
    names = [f"chapter {number}" for number in range(chapters)]
    pages = dict.fromkeys([*names, "data"], waiting) | {"done": SimpleNamespace(cached=lambda: 99)}
    given = execute_pages(pages, processes, [*names, "done"])
    assert given == dict.fromkeys(names, jobs) | {"data": 1, "done": 99}
