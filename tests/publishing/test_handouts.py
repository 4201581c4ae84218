"""The forms that one executed notebook takes: notebooks, page and slides."""

import re
import shlex

import nbformat
import pytest
from bs4 import BeautifulSoup
from packaging.requirements import Requirement
from papermill.parameterize import parameterize_notebook
from papermill.translators import PythonTranslator

from distress.errors import DistressError
from distress.locations import BOOK
from distress.publishing.formats import launch
from distress.publishing.formats.exercises import number_tasks, without_solutions
from distress.publishing.formats.handouts import handout
from distress.publishing.formats.launch import find_repository
from distress.publishing.formats.links import References, relink
from distress.publishing.formats.pages import web_page
from distress.publishing.formats.slides import slide_deck
from distress.publishing.sources import cells
from distress.studies import Settings, setting

SOURCE = """\
# %% [markdown]
# # Title
# See the [primer](primer.html#auc) and [Choi](cite:choi2013).
# %% tags=["parameters"]
dataset = "财务"  # whose firms
sizes = [
    1,
]  # hidden units
# %% [markdown] tags=["slide"]
# ## Method
# ### Margins
# If $a_1 < b_1$, as [said](#in-brief), then:
# ```
# # a comment
# ```
# %% tags=["teach", "slide"]
protocol
# %% [markdown] tags=["opening"]
# ## In brief
# %% tags=["opening"]
opening()
# %% [markdown] tags=["question"]
# **Why?**
# %% [markdown] tags=["solution"]
# Secret reason.
# %% [markdown] tags=["exercise"]
# **Count** them.
# %% [markdown] tags=["solution"]
# Secret words.
# %% tags=["solution"]
print("Secret code")
# %% tags=["check"]
assert total == 3
# %% [markdown] tags=["solution"]
# A remark on it.
"""


@pytest.fixture(scope="module")
def references():
    return References(BOOK / "book" / "references.bib")


@pytest.fixture
def notebook(tmp_path, references):
    (tmp_path / "page.py").write_text(SOURCE, encoding="utf-8")
    page = cells.read_source(tmp_path / "page.py")
    notice = {"text/markdown": "> **Quick run.**"}
    _, taught, opening, *_ = cells.code_cells(page)
    opening.outputs = [nbformat.v4.new_output("display_data", notice)]
    taught.outputs = [nbformat.v4.new_output("stream", text="split <5> folds")]
    number_tasks(page)
    cells.rewrite(page, markdown=references.resolve)
    return parameterize_notebook(page, {"dataset": "기업.csv", "sizes": [2, 3]})


def test_only_the_full_notebook_has_solutions(notebook, references):
    full = handout(notebook, references, site=None)
    student = handout(notebook, references, site=None, student=True)
    assert (full.count("Secret"), student.count("Secret")) == (3, 0)
    assert student.count("Your answer") == 2
    for text in (full, student):
        nbformat.validate(nbformat.reads(text, as_version=4))
        assert "**Question 1. Why?**" in text and "**Exercise 1. Count**" in text


def test_a_check_stays_below_the_answer_and_lets_run_all_go_on(notebook, references):
    cells.code_cells(notebook)[-1].outputs = [nbformat.v4.new_output("stream", text="Secret")]
    text = handout(notebook, references, site=None, student=True)
    assert "Secret" not in text
    assert handout(without_solutions(notebook), references, site=None, student=True) == text
    student = nbformat.reads(text, as_version=4)
    written, answer, check = (cell for cell in student.cells if "nbgrader" in cell.metadata)
    assert student.cells.index(check) == student.cells.index(answer) + 1
    assert cells.tagged(check, "raises-exception")
    exec(check.source, {"total": 3})
    with pytest.raises(AssertionError):
        exec(check.source, {"total": 4})
    # nbgrader's kinds: an answer marked by a person, an autograded answer, and its test.
    marks = [cell.metadata.nbgrader for cell in (written, answer, check)]
    kinds = [(each.solution, each.grade, "points" in each) for each in marks]
    assert kinds == [(True, True, True), (True, False, False), (False, True, True)]
    assert len({each.grade_id for each in marks}) == 3


def test_the_page_shows_a_check_below_the_folded_solution(notebook):
    sources = [cell.source for cell in web_page(notebook, "page", {}).cells]
    assert sources[-2] == "</details>" and sources[-1].endswith("assert total == 3")


@pytest.mark.parametrize("site", [None, "https://x.test/"])
def test_a_notebook_has_no_dead_link(notebook, references, site):
    links = "[a](#margins) [b](#table-1) [c](#gone) [d](primer.html#auc) [e](results/t.csv)"
    table, prose = cells.code_cells(notebook)[2:4]
    html = '<figure id="table-1"><a class="x" href="#in-brief">f</a> <a href="data.html">g</a>'
    table.outputs = [nbformat.v4.new_output("display_data", {"text/html": html})]
    shown = {"text/markdown": links, "text/plain": links}
    prose.outputs = [nbformat.v4.new_output("display_data", shown)]
    taken = nbformat.reads(handout(notebook, references, site=site), as_version=4)
    table, prose = (output.data for output in cells.displays(taken))
    outside = [site + each for each in ("primer.html#auc", "results/t.csv")] if site else []
    for text in prose.values():
        assert re.findall(r"\]\((.*?)\)", text) == ["#Margins", "#Margins", *outside]
    found = [link["href"] for link in BeautifulSoup(table["text/html"], "html.parser")("a")]
    assert found == ["#In-brief", *([f"{site}data.html"] if site else [])]


def test_the_student_has_one_parameters_cell_with_the_values_used(notebook, references):
    student = nbformat.reads(handout(notebook, references, site=None, student=True), as_version=4)
    (cell,) = (c for c in student.cells if cells.tagged(c, "parameters", "injected-parameters"))
    assert cell.source == "dataset = '기업.csv'  # whose firms\nsizes = [2, 3]  # hidden units"


def test_listed_settings_are_known_to_papermill_and_set_nothing(notebook):
    class Sizes(Settings):
        sizes: tuple[int, ...] = setting((1,), "Declared by the page")
        rounds: int = setting(50, "Rounds, where a = b", quick=5)

    cells.list_settings(notebook, Sizes.meanings())
    (cell,) = (cell for cell in notebook.cells if cells.tagged(cell, "parameters"))
    assert [each.name for each in PythonTranslator.inspect(cell)] == ["dataset", "sizes", "rounds"]
    exec(cell.source, defined := {})
    assert (defined["sizes"], defined["rounds"]) == ([1], ...)
    assert "Rounds, where a = b" in cell.source


def test_the_opening_leads_the_page_and_a_notebook_points_to_it(notebook, references):
    def sections(page):
        return [found["text"] for cell in page.cells for found in cells.headings(cell)]

    taken = nbformat.reads(handout(notebook, references, site=None), as_version=4)
    assert sections(taken)[:4] == ["Title", "Method", "Margins", "In brief"]
    assert "(#In-brief)" in taken.cells[1].source
    cells.opening_first(notebook)
    assert sections(notebook) == ["Title", "In brief", "Method", "Margins"]


def test_a_notebook_carries_the_works_that_it_cites(notebook, references):
    text = handout(notebook, references, site="../html/")
    assert "[primer](../html/primer.html#auc) and [Choi](#References)" in text
    assert "Bankruptcy prediction using ensemble" in text and "Adaboost" not in text


def test_links_to_absent_pages_become_text(notebook):
    notebook.cells[0].source = "[a](a.html#x) [b](b.html) [d](https://x.test/b.html)"
    shown = next(cells.displays(notebook)).data
    shown["text/html"] = '<a href="b.html#y">c</a> and a column called [b](b.html)'
    relink(notebook, {"a": "up/"}.get)
    assert notebook.cells[0].source == "[a](up/a.html#x) b [d](https://x.test/b.html)"
    assert shown["text/html"] == "c and a column called [b](b.html)"


def test_an_unknown_citation_is_refused(references):
    with pytest.raises(DistressError, match="nobody1900"):
        references.resolve("[Nobody](cite:nobody1900)")


def test_the_page_folds_each_solution_and_hides_the_plumbing(notebook):
    page = web_page(notebook, "page", {"Slides": "page-slides.html"})
    html = BeautifulSoup("\n".join(cell.source for cell in page.cells), "html.parser")
    assert [fold.text.count("Secret") for fold in html.select("details.solution")] == [1, 2]
    hidden = [cell.source for cell in page.cells if cells.tagged(cell, "remove-input")]
    assert hidden == ["opening()"]


def test_printed_text_stays_text_on_the_page(notebook):
    shown = (each.data.get("text/html") for each in cells.displays(web_page(notebook, "page", {})))
    assert BeautifulSoup(next(shown), "html.parser").pre.text == "split <5> folds\n"


def test_slides_have_headings_maths_and_the_notice(notebook):
    cover, slide, taught = BeautifulSoup(slide_deck(notebook, "page", "Book"), "html.parser")(
        "section"
    )
    assert "Quick run." in cover.text
    assert cover.a["href"] == slide.a["href"] == "page.html#in-brief"
    assert [pre.text for pre in taught("pre")] == ["protocol", "split <5> folds"]
    assert slide.h2.text == "Method · Margins"
    assert r"\(a_1 < b_1\)" in slide.text and slide.pre.text == "# a comment\n"


def test_slides_end_with_the_terms_that_they_use(notebook):
    terms = {"Margin": "Half the *street*.", "Street": "A gap.", "Lasso": "A penalty."}
    deck = slide_deck(notebook, "page", "Book", datasets=["<b>.csv"], terms=terms)
    cover, *_, last = BeautifulSoup(deck, "html.parser")("section")
    assert "<b>.csv" in cover.text
    assert [term.text for term in last("dt")] == ["Margin", "Street"]


def test_launch_addresses_come_from_the_configuration(small_book):
    small_book.config["repository"] = {"url": ""}
    assert find_repository(small_book) is None
    small_book.config["repository"] = {"url": "https://github.com/o/n.git", "branch": "a/b"}
    repository = find_repository(small_book)
    assert repository.binder("c").startswith("https://mybinder.org/v2/gh/o/n/a%2Fb?urlpath=lab")
    assert repository.colab("c").endswith("/github/o/n/blob/built-notebooks/c-student.ipynb")
    assert "built-notebooks" in (BOOK / ".github/workflows/book.yml").read_text(encoding="utf-8")
    small_book.config["repository"] = {"url": "o/n"}
    with pytest.raises(DistressError, match=r"repository\.url"):
        find_repository(small_book)


def test_the_install_cell_leaves_colabs_own_libraries_alone():
    lines = launch.Repository("o/n", "main").install_cell().source.splitlines()
    libraries, package = (shlex.split(line) for line in lines if "pip install" in line)
    assert "--no-deps" in package
    wanted = {each.name: each.specifier for each in map(Requirement, libraries[3:])}
    assert wanted["pandas"].contains("2.2.3") and {"numba", "scikit-learn"} <= wanted.keys()
    assert not {"ipykernel", "jupyter-client", "jupyter-book", "papermill"} & wanted.keys()
