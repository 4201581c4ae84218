"""The real book, built once (quick, offline, with no data), and read in Chromium."""

import functools
import http.server
import re
import sys
import threading
from collections import Counter
from types import SimpleNamespace
from urllib.parse import quote, unquote, urlsplit

import nbformat
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect, sync_playwright

from distress import studies
from distress.exhibits.downloads import MIME_TYPE
from distress.locations import BOOK
from distress.publishing.sources.book import Book
from distress.publishing.sources.cells import read_source, tagged, title

SEED = 7
CHAPTERS, PAGES = Book(BOOK).chapters, list(Book(BOOK).entries)
PHONE, WIDE = {"width": 390, "height": 844}, {"width": 1280, "height": 720}
RAW_MARKUP = r"\*\*\w|\]\(|`|\\[(\[a-z]|\$\S*[_^\\]|&#?\w+;|</\w+>|<!--|:\w+:\S|^#+ |\bnan\b"
# All of them, so that `make test` and `make test-slow` do not each build the book.
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def built(command, tmp_path_factory):
    out, cache = tmp_path_factory.mktemp("built book"), tmp_path_factory.mktemp("book cache")
    options = ["--quick", "--offline", "--seed", SEED, "--out", out]
    done = command("build", *options, DISTRESS_CACHE=cache)
    return SimpleNamespace(out=out, html=out / "html", cache=cache, done=done)


def parse(html):
    pages = html.glob("*.html")
    return {file.name: BeautifulSoup(file.read_text("utf-8"), "html.parser") for file in pages}


@pytest.fixture(scope="module")
def parsed(built):
    return parse(built.html)


@pytest.fixture(scope="module")
def roots(built):
    """The address of the site, on the disk and under a sub-path of a loopback server."""

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    handler = functools.partial(Handler, directory=built.out)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        served = f"http://127.0.0.1:{server.server_port}/html/"
        yield {"files": f"{built.html.as_uri()}/", "server": served}
        server.shutdown()


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, roots):
    """Opens a page. Any outside request, missing file or script error fails the test."""
    tabs, troubles = [], []

    def block(route):
        troubles.append(route.request.url)
        route.abort()

    def open_page(address, way="server", viewport=WIDE, scheme="light"):
        tabs.append(tab := browser.new_page(viewport=viewport, color_scheme=scheme))
        tab.route(re.compile(f"^(?!{re.escape(roots[way])})"), block)
        tab.on("response", lambda reply: reply.status >= 400 and troubles.append(reply.url))
        tab.on("requestfailed", lambda request: troubles.append(request.url))
        tab.on("pageerror", lambda error: troubles.append(str(error)))
        tab.goto(roots[way] + address)
        tab.evaluate("window.MathJax?.startup?.promise")
        return tab

    yield open_page
    seen = list(troubles)
    for tab in tabs:
        tab.close()
    assert seen == []


def test_the_build_says_what_it_used_and_what_to_open(built):
    assert built.done.stdout == f"Open {(built.html / 'index.html').resolve()}\n"
    assert all(f"{chapter}: using" in built.done.stderr for chapter in CHAPTERS)
    assert "Warning" not in built.done.stderr


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_the_injected_seed_takes_effect(built, monkeypatch, chapter):
    monkeypatch.setenv("DISTRESS_CACHE", str(built.cache))
    monkeypatch.delenv("DISTRESS_DATA", raising=False)
    notebook = nbformat.reads((built.out / f"notebooks/{chapter}.ipynb").read_text("utf-8"), 4)
    (injected,) = (cell for cell in notebook.cells if tagged(cell, "injected-parameters"))
    assert f"seed = {SEED}\n" in injected.source
    shown = list(pd.read_csv(built.out / "results" / chapter / "claims.csv")["estimate"])
    computed = studies.run(chapter, seed=SEED, offline=True, quick=True).claims["estimate"]
    assert shown == pytest.approx(list(computed), nan_ok=True)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_chapter_is_a_lesson(built, parsed, chapter):
    page = parsed[f"{chapter}.html"]
    tasks = Counter(task.text.split()[0] for task in page.select(".task"))
    assert tasks["Question"] >= 3 and tasks["Exercise"] >= 5
    assert len(page.select("details.solution")) == tasks.total()
    assert len(page.select(".take-away a")) >= 3
    assert page.article.select("h2")[0].parent.select("#claims")
    assert len(pd.read_csv(built.out / "results" / chapter / "predictions.csv.gz", nrows=5)) == 5
    student = nbformat.read(built.out / f"notebooks/{chapter}-student.ipynb", 4)
    assert not any(tagged(cell, "solution") for cell in student.cells)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_exhibit_can_be_taken_away_as_it_is_shown(built, parsed, chapter):
    for figure in parsed[f"{chapter}.html"].select("figure:is(.tabular, .drawing, .slider)"):
        first, *others = (built.html / link["href"] for link in figure.select(".downloads a"))
        if figure.table:
            saved = pd.read_csv(first, skip_blank_lines=False)
            assert len(saved) == len(figure.select("tbody tr")), first.name
            assert others[0].suffix == ".tex"
        else:
            assert first.read_bytes().startswith(b"%PDF")


def test_every_table_compiles(built, compile_latex):
    tables = [file.read_text("utf-8") for file in built.out.glob("results/*/*.tex")]
    assert tables and "Float too large" not in compile_latex(tables, packages="booktabs,graphicx")


def test_no_notebook_carries_the_downloads(built):
    notebooks = [*built.out.glob("notebooks/*.ipynb"), *built.html.glob("notebooks/*.ipynb")]
    assert [file.name for file in notebooks if MIME_TYPE in file.read_text("utf-8")] == []


def test_every_exhibit_is_listed(parsed):
    listed = {link["href"] for link in parsed["tables_and_figures.html"].select(".exhibits a")}
    shown = {
        f"{name}.html#{figure['id']}"
        for name in PAGES
        for figure in parsed[f"{name}.html"].select("figure.exhibit[id]")
    }
    assert shown and shown <= listed


def broken_links(html, parsed):
    ids = {name: [tag["id"] for tag in page.select("[id]")] for name, page in parsed.items()}
    broken = []
    for name, page in parsed.items():
        broken += [(name, "twice", anchor) for anchor, n in Counter(ids[name]).items() if n > 1]
        for tag in page.select("a, img, script[src], link[href]"):
            link = urlsplit(tag.get("href") or tag.get("xlink:href") or tag.get("src") or "")
            file, anchor = unquote(link.path) or name, unquote(link.fragment)
            found = (html / file).is_file() and (not anchor or anchor in ids[file])
            if not found and link.scheme not in ("http", "https", "data"):
                broken.append((name, link.geturl()))
    return broken


def test_no_link_is_broken(built, parsed):
    assert broken_links(built.html, parsed) == []


def test_a_copy_with_one_chapter_builds_with_no_trace_of_the_others(built, jupyter_book, tmp_path):
    Book(BOOK).copy_to(tmp_path)
    toc = (tmp_path / "_toc.yml").read_text(encoding="utf-8")
    toc = re.sub(rf".*chapters/(?!{CHAPTERS[0]}).*\n", "", toc)
    (tmp_path / "_toc.yml").write_text(toc, encoding="utf-8")
    done = jupyter_book(tmp_path, options=f"--seed {SEED}", DISTRESS_CACHE=built.cache)
    assert "Warning" not in done.stderr
    pages = parse(tmp_path / "_build/html")
    assert broken_links(tmp_path / "_build/html", pages) == []
    titles = [title(read_source(Book(BOOK).source(name))) for name in CHAPTERS[1:]]
    for name in ("index.html", "teaching.html"):
        assert [each for each in titles if each in pages[name].text] == []


def test_nothing_published_names_this_machines_folders(built):
    folders = [str(folder).encode() for folder in (BOOK, sys.prefix, built.out, built.cache)]
    files = [*built.html.glob("*.html"), *built.out.rglob("*.ipynb"), *built.out.rglob("*.csv")]
    assert [f.name for f in files if any(folder in f.read_bytes() for folder in folders)] == []


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_whole_on_a_phone(visit, name):
    tab = visit(f"{name}.html", "files", PHONE)
    tab.locator("details").evaluate_all("all => all.forEach(fold => fold.open = true)")
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert tab.evaluate("[...document.images].every(image => image.naturalWidth && image.alt)")
    assert (
        tab.locator(".math:not(:has(svg)), [data-mjx-error], mjx-container [fill=red]").all() == []
    )
    tab.locator("pre, code, .math, .sig, .field-list strong").evaluate_all(
        "all => all.forEach(x => x.remove())"
    )
    text = tab.locator("article.bd-article").inner_text()
    assert re.findall(f"(?m).{{0,30}}(?:{RAW_MARKUP}).{{0,30}}", text) == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("name", PAGES)
def test_axe_finds_nothing_serious(visit, name, scheme):
    tab = visit(f"{name}.html", scheme=scheme)
    tab.locator("details").evaluate_all("all => all.forEach(fold => fold.open = true)")
    # Describing what passes takes most of the time, and only the colours change with the scheme.
    options = {"preload": 0, "resultTypes": ["violations"]}
    if scheme == "dark":
        options["runOnly"] = ["color-contrast", "link-in-text-block"]
    found = Axe().run(tab, ["article.bd-article"], options).response["violations"]
    serious = (each for each in found if each["impact"] in ("serious", "critical"))
    assert [(each["id"], each["nodes"][0]["html"][:200]) for each in serious] == []


@pytest.mark.parametrize("way", ["files", "server"])
def test_search_finds_smote(visit, way):
    tab = visit("search.html?q=SMOTE", way)
    expect(tab.locator("#search-results a[href^='smote_adasvm_tw']").first).to_be_visible()


@pytest.mark.parametrize(
    ("query", "place"),
    [
        ("Table 4.3", "ensemble_svm.html#table-4-3"),
        ("zhang table 3", "imbalanced_ensembles.html#table-3"),
        ("ME-C", "glossary.html#term-me-c"),
        ("谨慎集成", "glossary.html#term-me-c"),
        ("Zieba", "bibliography.html"),
        ("DistressError", "api.html#distress.errors.DistressError"),
    ],
)
def test_search_leads_with_what_was_named(visit, query, place):
    tab = visit(f"search.html?q={quote(query)}", "files")
    expect(tab.locator("#search-results a").first).to_have_attribute("href", place)


def test_the_search_box_and_the_classes_are_in_view_on_the_api_page(visit):
    tab = visit("api.html", viewport={"width": 1280, "height": 800})
    expect(tab.locator(".bd-links .current > a")).to_be_in_viewport()
    expect(tab.locator(".bd-sidebar-primary .search-button-field")).to_be_in_viewport(ratio=1)
    expect(tab.locator(".bd-toc").get_by_role("link", name="Dataset", exact=True)).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_linked_signature_is_legible(visit, scheme):
    tab = visit("api.html#distress.evaluation.compare", scheme=scheme)
    options = {"preload": 0, "runOnly": ["color-contrast"]}
    found = Axe().run(tab, ["dt:target"], options).response
    assert found["passes"] and found["violations"] == []


def test_the_sidebar_toggle_shows_its_focus(visit):
    toggle = visit("glossary.html").locator(".primary-toggle:visible")
    toggle.press("Shift")
    expect(toggle).to_have_css("outline-style", "solid")


def test_the_contents_close_after_a_tap_on_a_phone(visit):
    tab = visit("glossary.html", viewport=PHONE)
    tab.locator(".secondary-toggle:visible").click()
    tab.locator("dialog[open]").get_by_role("link", name="Models").click()
    expect(tab.locator("dialog[open]")).to_have_count(0)
    expect(tab.locator("#models > h2")).to_be_in_viewport()


def test_a_link_into_a_fold_opens_it(visit, parsed):
    name, figure = next(
        (name, figure)
        for name in PAGES
        for figure in parsed[f"{name}.html"].select("details figure[id]")
    )
    expect(visit(f"{name}.html#{figure['id']}").locator(":target")).to_be_in_viewport()


def test_the_menu_opens_on_a_phone(visit):
    tab = visit("index.html", viewport=PHONE)
    link = tab.locator(".bd-links").get_by_role("link", name="Bibliography")
    expect(link).to_be_hidden()
    tab.locator(".primary-toggle:visible").click()
    link.click()
    expect(tab.locator("ul.references")).to_be_visible()


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_solutions_and_sliders_respond(visit, chapter):
    tab = visit(f"{chapter}.html", "files")
    solution = tab.locator("details.solution").first
    expect(solution.locator("> :not(summary)").first).to_be_hidden()
    solution.locator("summary").click()
    expect(solution.locator("> :not(summary)").first).to_be_visible()

    slider = tab.locator("figure.slider").first
    for key, frame in (("Home", slider.locator("img").first), ("End", slider.locator("img").last)):
        slider.locator("input").press(key)
        expect(frame).to_be_visible()
        expect(slider.locator("img:visible")).to_have_count(1)


@pytest.fixture(params=CHAPTERS)
def deck(request, visit):
    """A chapter's slides at 1280 by 720, once the browser has fitted them to its font."""
    tab = visit(f"{request.param}-slides.html", "files")
    expect(tab.locator("main")).to_have_attribute("aria-busy", "false")
    return tab


MEASURE_SLIDE = """slide => {
    const parts = [...slide.querySelectorAll("*")]
        .filter(part => part.checkVisibility() && !part.closest("mjx-assistive-mml"));
    const worded = parts.filter(part => [...part.childNodes].some(node => node.data?.trim()));
    const room = (slide.querySelector(".body") ?? slide).getBoundingClientRect();
    const boxes = [...slide.querySelectorAll("p, li, dd, td, pre, img, figcaption")]
        .filter(part => part.checkVisibility()).map(part => part.getBoundingClientRect());
    return {
        text: slide.innerText,
        smallest: Math.min(...worded.map(part => parseFloat(getComputedStyle(part).fontSize))),
        drawings: parts.filter(part => part.matches("img[src$='.svg']"))
            .map(image => [image.getAttribute("src"), image.clientWidth, image.clientHeight]),
        cut: boxes.some(box => box.left < room.left - 1 || box.right > room.right + 1
            || box.top < room.top - 1 || box.bottom > room.bottom + 1),
    };
}"""


def smallest_type(file, width, height):
    """In pixels, the smallest text of a drawing that is shown in a box of this size."""
    svg = file.read_text("utf-8")
    across, down = map(float, re.search(r'viewBox="0 0 (\S+) (\S+)"', svg).groups())
    points = min(map(float, re.findall(r"font(?:-size)?:[^;]*?([\d.]+)px", svg)), default=99)
    return points * min(width / across, height / down)


def test_every_slide_is_whole_legible_and_uncrowded(built, deck):
    assert deck.locator(".math:not(:has(svg))").all() == []
    faults = []
    for number, slide in enumerate(deck.locator("main > section").all(), start=1):
        expect(slide).to_be_in_viewport(ratio=1)
        found = slide.evaluate(MEASURE_SLIDE)
        drawn = [smallest_type(built.html / file, *box) for file, *box in found["drawings"]]
        checks = {
            "cut off": found["cut"],
            "small type": min([found["smallest"], *drawn]) < 19.95,
            "crowded": len(re.findall(r"\d\.\d", found["text"])) > 45,
        }
        faults += [(number, fault, found["text"][:80]) for fault, seen in checks.items() if seen]
        deck.keyboard.press("ArrowRight")
    assert faults == []


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_deck_names_its_data_and_defines_its_measures(built, parsed, chapter):
    slides = parsed[f"{chapter}-slides.html"].main
    datasets = pd.read_csv(built.out / "results" / chapter / "claims.csv")["dataset"]
    assert datasets[0] in slides.section.text.lower()
    defined = " ".join(term.text for term in slides.select("dt")).casefold()
    for term in ("AUC", "G", "RMSE", "sensitivity", "precision", "inconclusive", "not tested"):
        if re.search(rf"\b{term}\b", slides.get_text(" ")):
            assert re.search(rf"\b{term.casefold()}\b", defined)


def test_dividing_slides_loses_no_row_or_item(deck, parsed):
    written = parsed[deck.url.split("/")[-1].split("#")[0]].main
    for pieces in ("tbody tr", "li", "dt", ".content > p"):
        assert deck.locator(f"main {pieces}").count() == len(written.select(pieces))


def test_keys_work_after_a_button_or_a_slider_is_touched(deck):
    def place():
        return int(deck.locator("#position").inner_text().split()[0])

    deck.locator("#next").click()
    deck.keyboard.press("Space")
    deck.locator("#previous").click()
    deck.keyboard.press("Space")
    assert place() == 3
    deck.keyboard.press("t")
    expect(deck.locator("dt:visible").first).to_be_visible()
    deck.keyboard.press("t")
    assert place() == 3

    for number, slide in enumerate(deck.locator("main > section").all(), start=1):
        if (slider := slide.locator("input")).count():
            deck.evaluate(f"location.hash = {number}")
            slider.click()
            frame = slide.locator(".frame:visible").inner_text()
            deck.keyboard.press("ArrowUp")
            assert slide.locator(".frame:visible").inner_text() != frame
            deck.keyboard.press("ArrowLeft")
            assert place() == number - 1


def test_a_deck_prints_one_slide_to_a_page(deck):
    pages = re.findall(rb"/Type\s*/Page\b", deck.pdf(prefer_css_page_size=True))
    assert len(pages) == deck.locator("main > section").count()
