import subprocess
import sys
import tempfile
import textwrap
from concurrent.futures.process import BrokenProcessPool

import click
import pytest
from click.testing import CliRunner

from distress.cli import main
from distress.locations import BOOK
from distress.publishing.running.execution import Page
from distress.studies.runner import Plan


@pytest.fixture
def distress(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISTRESS_DATA", raising=False)
    monkeypatch.setenv("DISTRESS_CACHE", str(tmp_path / "cache"))
    return lambda line: CliRunner().invoke(main, line.split(), catch_exceptions=False)


def assert_one_line(result, words):
    assert result.exit_code != 0
    (line,) = result.output.splitlines()
    assert words in line


def test_help_imports_no_numerical_library():
    script = "import sys, distress.cli; print({'numpy', 'pydantic', 'sphinx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("run svm", "Unknown chapter 'svm'. Choose from: classics"),
        ("run primer", "Unknown chapter 'primer'"),
        ("run ensemble_svm -p repeat 3", "Unknown parameter 'repeat'"),
        ("run ensemble_svm -p repeats many", "Bad value for repeats ('many')"),
        ("run ensemble_svm -p repeats 0", "Bad value for repeats (0)"),
        ("run ensemble_svm -p seed 1.5", "Bad value for seed"),
        ("run ensemble_svm --seed -1", "Bad value for seed"),
        ("run ensemble_svm --seed one", "--seed"),
        ("run ensemble_svm --jobs 0", "Bad value for jobs"),
        ("run ensemble_svm --sed 1", "--sed"),
        ("run ensemble_svm --data polish", "polish data are not on this machine"),
        ("run ensemble_svm --data danish", "danish"),
        ("run ensemble_svm --data absent.csv --target ST", "absent.csv"),
        ("run ensemble_svm --target ST", "--data"),
        ("run ensemble_svm --model absent.py:Mine", "absent.py"),
        ("sweep ensemble_svm --seeds 1 --model mine.py", "FILE.py:NAME"),
        ("sweep ensemble_svm --seeds 9-1", "Cannot read the seeds"),
        ("sweep ensemble_svm --seeds 1 -p seed 2", "--seeds"),
        ("sweep svm --seeds 1", "Unknown chapter"),
        ("build --require-real-data", "could not be found"),
        ("reference --check", "real data"),
    ],
)
def test_a_mistake_gets_one_line(distress, tmp_path, line, words):
    assert_one_line(distress(f"{line} --offline"), words)
    assert not (tmp_path / "_build").exists()


@pytest.mark.parametrize("line", ["run ensemble_svm", "build"])
def test_a_cut_off_data_file_gets_one_line(distress, tmp_path, monkeypatch, line):
    (tmp_path / "Wielaw.dat").write_text("0.1 0.2\n", encoding="utf-8")
    monkeypatch.setenv("DISTRESS_DATA", str(tmp_path))
    assert_one_line(distress(f"{line} --offline"), "cut off or altered")


def test_someone_elses_site_is_refused_before_any_work(distress, tmp_path):
    theirs = tmp_path / "site" / "html" / "index.html"
    theirs.parent.mkdir(parents=True)
    theirs.write_text("mine", encoding="utf-8")
    assert_one_line(distress("run ensemble_svm --data textbook --out site"), "is in the way")
    assert theirs.read_text(encoding="utf-8") == "mine"


def fail_with(error):
    def fail(*_, **__):
        raise error

    return fail


@pytest.mark.parametrize("line", ["run ensemble_svm", "sweep ensemble_svm --seeds 1", "build"])
def test_a_read_only_folder_is_refused_before_any_work(distress, monkeypatch, line):
    # Permissions would not stop root.
    monkeypatch.setattr(tempfile, "TemporaryFile", fail_with(PermissionError()))
    for kind, method in ((Plan, "run"), (Page, "execute")):
        monkeypatch.setattr(kind, method, fail_with(AssertionError("The study ran.")))
    assert_one_line(distress(f"{line} --offline --quick --jobs 1"), "Cannot write to _build")


def test_running_out_of_memory_gets_one_line(distress, tmp_path):
    model = """
        from sklearn.dummy import DummyClassifier

        class Greedy(DummyClassifier):
            def fit(self, X, y):
                raise MemoryError
    """
    (tmp_path / "mine.py").write_text(textwrap.dedent(model), encoding="utf-8")
    assert_one_line(distress("run classics --data textbook --model mine.py:Greedy"), "--jobs 1")


def test_a_lost_worker_gets_one_line(distress, monkeypatch):
    monkeypatch.setattr(Plan, "run", fail_with(BrokenProcessPool()))
    result = distress("sweep ensemble_svm --data textbook --seeds 0 --jobs 1")
    assert result.exit_code == 1 and "--jobs 1" in result.output.splitlines()[-1]


def test_a_mac_without_openmp_is_told_what_to_install(distress, monkeypatch):
    from xgboost.core import XGBoostError

    error = XGBoostError("XGBoost Library could not be loaded: @rpath/libomp.dylib")
    monkeypatch.setattr("distress.publishing.sources.book.find_book", fail_with(error))
    monkeypatch.setattr(sys, "platform", "darwin")
    assert_one_line(distress("run cart_bpn"), "brew install libomp")


def test_a_pdf_without_a_browser_is_refused_before_any_work(distress, monkeypatch):
    monkeypatch.setenv("DISTRESS_BROWSER", "no-such-browser")
    assert_one_line(distress("build --pdf --offline"), "DISTRESS_BROWSER")


def test_data_says_where_each_set_is(distress):
    result = distress("data --offline")
    lines = dict(line.split(maxsplit=1) for line in result.output.splitlines())
    assert result.exit_code == 0
    assert "132 rows" in lines["textbook"] and "bundled" in lines["textbook"]
    assert lines["polish"].startswith("not at hand")


def test_commands_use_the_copy_in_the_working_folder(distress, tmp_path, monkeypatch):
    assert distress("init copy").exit_code == 0
    assert_one_line(distress("init copy"), "not empty")
    monkeypatch.chdir(tmp_path / "copy")
    (tmp_path / "copy" / "chapters" / "mine.py").touch()
    assert_one_line(distress("run svm --offline"), "mine")


@pytest.mark.parametrize(
    "line", ["build", "run ensemble_svm", "sweep ensemble_svm --seeds 1", "reference --check"]
)
def test_a_copy_of_the_first_edition_is_sent_to_the_changelog(distress, tmp_path, line):
    (tmp_path / "chapters").mkdir()
    files = {
        "_toc.yml": "format: jb-book\nroot: chapters/ensemble_svm\n",
        "_config.yml": "title: Mine\n",
        "chapters/ensemble_svm.py": '# %% tags=["parameters"]\nseed = 0\nrepeats = 50\n',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    before = set(tmp_path.rglob("*"))
    assert_one_line(distress(f"{line} --offline"), "CHANGELOG.md")
    assert set(tmp_path.rglob("*")) == before


def test_the_manual_names_every_command_and_option():
    pages = (BOOK / "book" / name for name in ("rerunning.md", "own_firms.md"))
    manual = "".join(page.read_text(encoding="utf-8") for page in pages)
    for name, command in main.commands.items():
        assert f"distress {name}" in manual
        options = (each for each in command.params if isinstance(each, click.Option))
        assert [flag for each in options for flag in each.opts if flag not in manual] == []
