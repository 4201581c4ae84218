"""What a rebuild takes on trust, and what makes it look again."""

import pytest

from distress import datasets
from distress.errors import DistressError
from distress.publishing.formats.workspace import HTML, workspace
from distress.publishing.running import outline
from distress.publishing.sources.parameters import Request


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DISTRESS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("DISTRESS_DATA", str(tmp_path))


def outlined(book, **values):
    return outline.Outline.of(book, "ensemble_svm", Request({"offline": True, **values}))


def test_an_outline_outlasts_the_prose_but_not_the_code_or_request(small_book, monkeypatch):
    first, source = outlined(small_book), small_book.source("ensemble_svm")
    text = source.read_text(encoding="utf-8")
    monkeypatch.setattr(outline, "prepare", None)
    source.write_text(text.replace("Votes", "Ballots"), encoding="utf-8")
    assert outlined(small_book) == first
    with pytest.raises(TypeError):
        outlined(small_book, seed=1)
    source.write_text(text.replace("seed = 0", "seed = 1"), encoding="utf-8")
    with pytest.raises(TypeError):
        outlined(small_book)


def test_data_that_arrive_later_are_noticed(small_book, tmp_path):
    assert outlined(small_book).missing == ["pietruszkiewicz"]
    arrival = tmp_path / datasets.catalogue()["pietruszkiewicz"].files[0].file
    arrival.parent.mkdir(exist_ok=True)
    arrival.write_text("cut off", encoding="utf-8")
    with pytest.raises(DistressError, match=arrival.name):
        outlined(small_book)


def test_a_readers_file_is_read_every_time(small_book, tmp_path):
    firms, file, seen = datasets.load("textbook"), tmp_path / "firms.csv", set()
    for rows in (132, 131):
        firms.X.assign(ST=firms.y).head(rows).to_csv(file, index=False)
        reading = {"target": "ST", "positive": 1}
        seen.add(outlined(small_book, dataset=str(file), reading=reading).data_used)
    assert len(seen) == 2


def test_sphinx_never_builds_on_failed_or_damaged_work():
    def build(layout="one", *, fails=False):
        with workspace({"page.md": b"text"}, layout) as folder:
            page = folder / HTML / "page.html"
            kept = page.exists()
            page.parent.mkdir(exist_ok=True)
            page.write_bytes(b"whole")
            assert not fails
        return kept, page

    assert [build(layout)[0] for layout in ("one", "one", "two")] == [False, True, False]
    build()[1].write_bytes(b"damaged")
    assert not build()[0]
    with pytest.raises(AssertionError):
        build(fails=True)
    assert not build()[0]
