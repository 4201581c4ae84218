"""The commands from end to end, on a small book."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from distress import datasets
from distress.publishing.running.reporting import PREDICTIONS
from distress.publishing.sources.cells import displays
from distress.studies.ensemble_svm import STUDY

MODELS = """\
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

Tree = DecisionTreeClassifier(max_depth=2)

class Ratio(LogisticRegression):
    def predict_proba(self, X):
        return super().predict_proba(X).round(2)
"""

EXERCISE = """\
# %% [markdown] tags=["exercise"]
# **Count** them, as `total`.
# %% [markdown] tags=["solution", "slide"]
# Okapi.
# %% [markdown] tags=["question"]
# **Why?**
# %% tags=["solution", "slide"]
from distress.exhibits.display import Figure, Several
from distress.exhibits.style import canvas
total, (drawing, axes) = 3, canvas()
axes.set_title("Okapi")
table = Table("okapi", pd.DataFrame({"okapi": [total]}), caption="Okapi.")
Several(table, Figure("stripes", drawing, caption="Okapi.", alt="Okapi."))
# %% tags=["check"]
assert total == 3
"""


def read(file):
    return file.read_text(encoding="utf-8")


def snapshot(out):
    files = (file for part in ("html", "notebooks", "results") for file in (out / part).rglob("*"))
    return {file: file.read_bytes() for file in files if file.is_file()}


def append(file, text):
    file.write_text(read(file) + text, encoding="utf-8")


def test_one_chapter_on_a_readers_file_makes_a_site_of_its_own(command, small_book, tmp_path):
    firms = datasets.load("textbook")
    file, out = tmp_path / "private" / "firms.csv", small_book.folder / "_build"
    file.parent.mkdir()
    firms.X.assign(ST=firms.y).to_csv(file, index=False)
    options = ["--data", file, "--target", "ST", "--positive", "1", "--drop", firms.X.columns[0]]
    file.with_name("mine.py").write_text(MODELS, encoding="utf-8")
    for name in ("Tree", "Ratio"):
        options += ["--model", f"{file.with_name('mine.py')}:{name}"]
    options += ["--seed", 4, "--jobs", 2, "-p", "repeats", 1]
    done = command("run", "ensemble_svm", *options, cwd=small_book.folder)

    assert done.stdout == f"Open {(out / 'html' / 'ensemble_svm.html').resolve()}\n"
    assert read(out / "results/ensemble_svm/ran.csv") == "seed,repeats\n4,1\n"
    assert "ensemble_svm.html" in read(out / "html/index.html")
    page = read(out / "html/ensemble_svm.html")
    assert "glossary.html" not in page and "bibliography.html#choi2013" in page
    assert "mybinder" not in page
    notebook = nbformat.reads(read(out / "notebooks/ensemble_svm.ipynb"), as_version=4)
    assert notebook.metadata.papermill.parameters.dataset == "firms.csv"
    assert notebook.metadata.papermill.parameters.own_models == ["mine.py:Tree", "mine.py:Ratio"]
    assert "--model mine.py:Tree --model mine.py:Ratio" in BeautifulSoup(page, "html.parser").text

    claims = pd.read_csv(out / "results/ensemble_svm/claims.csv")
    assert list(claims["claim"]) == ["wins", "own.Tree", "own.Ratio"]
    scored = pd.read_csv(out / "results/ensemble_svm" / PREDICTIONS).query("model == 'Ratio'")
    assert sorted(scored["row"]) == list(range(len(firms)))
    assert list(scored["distressed"]) == list(firms.y.iloc[scored["row"]] == 1)
    assert not list((out / "html").rglob("*.gz"))
    assert not [
        file for file, content in snapshot(out).items() if tmp_path.name.encode() in content
    ]


@pytest.mark.slow
def test_a_book_outlives_a_run_a_sweep_and_a_failure(command, small_book):
    def distress(*arguments, check=True):
        return command(*arguments, "--offline", "--jobs", 1, cwd=small_book.folder, check=check)

    out = small_book.folder / "_build"
    assert "using the bundled data set textbook" in distress("build").stderr
    pages = snapshot(out).keys()

    distress("run", "ensemble_svm", "--seed", 8, "-p", "repeats", 2)
    assert snapshot(out).keys() == pages
    assert "8,2" in read(out / "html/index.html")

    good = snapshot(out)
    distress("sweep", "ensemble_svm", "--seeds", "1-2")
    swept = pd.read_csv(out / "sweeps/ensemble_svm/results/ensemble_svm/sweep.csv")
    assert set(swept["seed"]) == {1, 2}
    assert "<figure" in read(out / "sweeps/ensemble_svm/html/sweep.html")

    append(small_book.source("glossary"), "\n{no-such-role}`x`\n")
    for _ in range(2):
        failed = distress("build", check=False)
        assert failed.returncode == 1
        assert "glossary.md:3" in failed.stderr.splitlines()[-1]
    assert snapshot(out) == good


@pytest.mark.slow
def test_a_rebuild_after_edits_is_the_book_that_a_first_build_makes(command, small_book, tmp_path):
    def build(out):
        options = {"cwd": small_book.folder, "DISTRESS_CACHE": tmp_path / "cache"}
        command("build", "--offline", "--out", tmp_path / out, **options)
        files = snapshot(tmp_path / out).items()
        return {file.relative_to(tmp_path / out): content for file, content in files}

    chapter, glossary = small_book.source("ensemble_svm"), small_book.source("glossary")
    text = read(chapter)
    append(chapter, "# %% [markdown]\n# ## Okapi\n")
    build("edited")
    chapter.write_text(text + "# %% [markdown]\n# ## Zebra\n", encoding="utf-8")
    edited = build("edited")
    assert not [file for file, content in edited.items() if b"okapi" in content.lower()]
    shutil.rmtree(tmp_path / "cache" / "sites")
    assert edited == build("first")

    glossary.write_text("# Words\n", encoding="utf-8")
    assert b"Words" in build("edited")[Path("html/ensemble_svm.html")]


@pytest.mark.slow
def test_withheld_solutions_are_in_the_teachers_copy_alone(command, small_book):
    def distress(*arguments, check=True):
        return command(*arguments, "--offline", "--jobs", 1, cwd=small_book.folder, check=check)

    def revealing(folder):
        files = snapshot(folder).items()
        found = (file for file, content in files if b"okapi" in (bytes(file) + content).lower())
        return {file.relative_to(folder).as_posix() for file in found}

    out = small_book.folder / "_build"
    append(small_book.source("ensemble_svm"), EXERCISE)
    distress("build")
    everywhere = revealing(out)
    pages = "ensemble_svm.html", "ensemble_svm-slides.html", "searchindex.js"
    assert {f"html/{name}" for name in pages} < everywhere
    figures = set(out.glob("html/figures/*"))

    distress("build", "--withhold-solutions")
    assert revealing(out) == set() and revealing(out / "teacher") == everywhere
    assert figures and not figures & set(out.glob("html/figures/*"))
    page = BeautifulSoup(read(out / "html/ensemble_svm.html"), "html.parser").article
    assert "assert total == 3" in page.text and not page.select("details.solution")
    assert "Your answer" not in page.text

    distress("run", "ensemble_svm", "--seed", 8)
    assert revealing(out) == set() and revealing(out / "teacher") == everywhere
    assert read(out / "teacher/results/ensemble_svm/ran.csv").splitlines()[1].startswith("8,")

    distress("run", "ensemble_svm", "--seed", 8, "--publish-solutions")
    assert revealing(out) == everywhere and not snapshot(out / "teacher")
    assert not (out / "kept").exists()


@pytest.mark.slow
def test_a_run_leaves_another_chapters_predictions(command, small_book):
    first, out = small_book.source("ensemble_svm"), small_book.folder / "_build"
    # This chapter is not in _toc.yml, and runs all the same.
    shutil.copyfile(first, first.with_stem("cart_bpn"))
    for name in ("cart_bpn", "ensemble_svm"):
        command("run", name, "--data", "textbook", "--jobs", 1, cwd=small_book.folder)
    assert len(list(out.glob(f"results/*/{PREDICTIONS}"))) == 2
    assert (out / "html/cart_bpn.html").is_file() and not (out / "kept").exists()


@pytest.mark.slow
def test_jupyter_book_writes_what_distress_build_does(command, jupyter_book, small_book):
    out = small_book.folder / "_build"
    jupyter_book(small_book.folder, "-W")
    built = snapshot(out)
    assert "Ran." in read(out / "html/ensemble_svm.html")
    command("build", "--quick", "--offline", "--jobs", 1, cwd=small_book.folder)
    assert snapshot(out) == built and not (out / "kept").exists()

    append(small_book.source("glossary"), "<!-- if ensemble_svm -->")
    for arguments in ([], ["--builder", "linkcheck"], ["--toc", small_book.folder / "_toc.yml"]):
        failed = jupyter_book(small_book.folder, *arguments, check=False)
        assert failed.returncode == 1 and "Traceback" not in failed.stderr
    assert snapshot(out) == built


@pytest.mark.slow
def test_papermill_runs_a_source_and_a_download_with_settings(command, small_book, tmp_path):
    def repeats(notebook, *parameters):
        done = command(notebook, tmp_path / "done.ipynb", *parameters, program=("-m", "papermill"))
        shown = displays(nbformat.reads(read(tmp_path / "done.ipynb"), as_version=4))
        return int(next(shown).data["text/csv"].split(",")[-1]), done.stderr

    source = tmp_path / "source.ipynb"
    convert = ["--to", "ipynb", "--set-kernel", "python3", "--output", source]
    command(*convert, small_book.source("ensemble_svm"), program=("-m", "jupytext"))
    assert repeats(source, "-p", "dataset", "textbook", "-p", "repeats", 3)[0] == 3

    command("run", "ensemble_svm", "--data", "textbook", "--jobs", 1, cwd=small_book.folder)
    download = small_book.folder / "_build/html/notebooks/ensemble_svm.ipynb"
    assert repeats(download, "-p", "quick", True)[0] == STUDY.settings.quick_values()["repeats"]
    found, said = repeats(download, "-p", "quick", True, "-p", "repeats", 7)
    assert found == 7 and "unknown" not in said and "Unable to parse" not in said


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_build_ends_its_kernel_and_writes_nothing(small_book, tmp_path, stop):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    cell = f"# %%\nimport time\npipe = open({str(pipe)!r}, 'wb')\ntime.sleep(60)\n"
    append(small_book.source("ensemble_svm"), cell)
    # Tests started in the background inherit a Ctrl-C that is ignored; a terminal's is not.
    at_a_terminal = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    program = f"{at_a_terminal}; from distress.cli import main; main()"
    line = [sys.executable, "-c", program, "build", "--offline"]
    with subprocess.Popen(line, cwd=small_book.folder, stderr=subprocess.PIPE) as build:
        with pipe.open("rb") as kernel:  # opens once the cell runs, and ends with the kernel
            build.send_signal(stop)
            assert kernel.read() == b""
        assert b"Traceback" not in build.communicate()[1]
    assert build.returncode == 1
    assert snapshot(small_book.folder / "_build") == {}


@pytest.mark.slow
def test_a_configured_book_has_launch_buttons_and_a_pdf(command, small_book, chromium):
    config = small_book.folder / "_config.yml"
    text = read(config).replace(' url: ""', " url: https://github.com/o/n")
    text = text.replace('author: ""', "author: A. Teacher")
    config.write_text(text.replace('baseurl: ""', "baseurl: https://o.test/n"), encoding="utf-8")
    command("build", "--offline", "--pdf", "--jobs", 1, cwd=small_book.folder)

    html = small_book.folder / "_build" / "html"
    page = read(html / "ensemble_svm.html")
    assert ">Binder</a>" in page and ">Colab</a>" in page and 'href="book.pdf"' in page
    assert "A. Teacher" in page and "A. Teacher" in read(html / "ensemble_svm-slides.html")
    download = read(html / "notebooks/ensemble_svm-student.ipynb")
    assert "git+https://github.com/o/n@main" in download
    assert "(https://o.test/n/glossary.html)" in download
    pdf = (html / "book.pdf").read_bytes()
    assert all(f"/Title ({title})".encode() in pdf for title in ("Votes", "Bibliography"))
    assert b"file:" not in pdf
