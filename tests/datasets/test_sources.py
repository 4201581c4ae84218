import hashlib
import io
import math
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from distress.cli import main
from distress.datasets import catalogue, load, locate, sources
from distress.errors import DataUnavailable, DistressError
from distress.publishing.running.outline import announcements

ROWS = [",".join([figure] * 64 + [label]) for figure, label in [("1", "0"), ("?", "0"), ("2", "1")]]
ARFF = "\n".join(["@relation invented", "", "@data", *ROWS, ""]).encode()
CHECKSUM = 64 * (math.asinh(1) + math.asinh(2))


def zipped(content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo("3year.arff"), content)
    return file.getvalue()


class Handler(SimpleHTTPRequestHandler):
    """Serves a folder, after one answer for each of `troubles`: a status, or a broken line."""

    def __init__(self, *arguments, troubles, **options):
        self.troubles = troubles
        super().__init__(*arguments, **options)

    def do_GET(self):
        trouble = self.troubles.pop(0) if self.troubles else None
        if trouble is None:
            super().do_GET()
        elif trouble != "hung up":
            self.send_response(200 if trouble == "cut short" else trouble)
            self.send_header("Content-Length", "10")
            if trouble == 429:
                self.send_header("Retry-After", "7")
            self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def troubles():
    return []


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(sources, "time", SimpleNamespace(sleep=taken.append))
    return taken


@pytest.fixture
def server(tmp_path, monkeypatch, repin, troubles, pauses):
    """A loopback server from which the Polish data are pinned to come. Yields its folder."""
    folder = tmp_path / "served"
    folder.mkdir()
    (folder / "polish.zip").write_bytes(zipped(ARFF))
    monkeypatch.delenv("DISTRESS_DATA", raising=False)
    monkeypatch.setenv("DISTRESS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(Handler, directory=folder, troubles=troubles)
    with HTTPServer(("127.0.0.1", 0), handler) as http:
        url = f"http://127.0.0.1:{http.server_port}/polish.zip"
        repin("polish", 3, 1, CHECKSUM, url=url, sha256=hashlib.sha256(zipped(ARFF)).hexdigest())
        threading.Thread(target=http.serve_forever, args=(0.01,)).start()
        yield folder
        http.shutdown()
    sources.failed_downloads.clear()


@pytest.fixture
def local(server, tmp_path, monkeypatch):
    monkeypatch.setenv("DISTRESS_DATA", str(tmp_path))
    return tmp_path


def test_a_download_is_unpacked_and_then_found_in_the_cache(server):
    assert locate("polish").origin == "download"
    (server / "polish.zip").unlink()
    assert locate("polish").origin == "cache"
    data = load("polish", offline=True)
    assert (data.X.shape, data.failures) == ((3, 64), 1)
    assert data.sha256 == hashlib.sha256(ARFF).hexdigest()


def test_offline_never_downloads(server):
    with pytest.raises(DataUnavailable, match=r"downloads are off.*DISTRESS_DATA"):
        load("polish", offline=True)


def test_a_wrong_hash_is_an_error_and_leaves_nothing_behind(server, tmp_path):
    (server / "polish.zip").write_bytes(zipped(ARFF + b"\n"))
    with pytest.raises(DistressError, match=r"pinned hash.*3year.arff.*DISTRESS_DATA") as caught:
        load("polish")
    assert not isinstance(caught.value, DataUnavailable)
    assert not list((tmp_path / "cache" / "data").iterdir())


def test_a_failed_download_says_how_to_supply_a_copy(server):
    (server / "polish.zip").unlink()
    with pytest.raises(DataUnavailable, match=r"Save http.*polish.zip in a folder"):
        load("polish")


@pytest.mark.parametrize("trouble", [500, 503, "hung up", "cut short"])
def test_a_passing_trouble_is_waited_out(server, troubles, trouble):
    troubles += [trouble, trouble]
    assert len(load("polish")) == 3


def test_the_server_may_say_how_long_to_wait(server, troubles, pauses):
    troubles.append(429)
    load("polish")
    assert pauses == [7]


@pytest.mark.parametrize(("status", "tries"), [(503, 4), (404, 1)])
def test_a_lasting_trouble_is_reported_with_its_status(server, troubles, status, tries):
    troubles += [status] * 10
    with pytest.raises(DataUnavailable, match=f"answered {status}"):
        load("polish")
    assert 10 - len(troubles) == tries
    without = SimpleNamespace(
        chapter="imbalanced_ensembles", datasets=(load("textbook"),), missing=("polish",)
    )
    assert f"answered {status}" in announcements(SimpleNamespace(plan=without))[-1]


def test_a_login_page_gets_a_remedy_with_the_address(server):
    (server / "polish.zip").write_bytes(b"<!DOCTYPE html>\n<HTML>Please sign in")
    with pytest.raises(DistressError, match="log in") as caught:
        load("polish")
    assert catalogue()["polish"].url in str(caught.value)


@pytest.mark.parametrize(("served", "status"), [(zipped(ARFF), 0), (None, 1), (b"<html>", 1)])
def test_the_data_command_lists_every_set_and_fails_if_one_did(server, monkeypatch, served, status):
    monkeypatch.setattr("distress.datasets.NAMES", ("polish", "textbook"))
    (server / "polish.zip").unlink()
    if served:
        (server / "polish.zip").write_bytes(served)
    result = CliRunner().invoke(main, ["data"], catch_exceptions=False)
    assert (result.exit_code, "132 rows" in result.output) == (status, True)


def test_a_server_that_never_answers_does_not_stall_the_build(server, repin, monkeypatch):
    monkeypatch.setattr(sources, "TIMEOUT", 0.05)
    with HTTPServer(("127.0.0.1", 0), SimpleHTTPRequestHandler) as silent:
        repin("polish", 3, 1, url=f"http://127.0.0.1:{silent.server_port}/polish.zip")
        with pytest.raises(DataUnavailable, match="Timeout"):
            load("polish")


def test_a_changed_file_in_the_cache_is_refused(server):
    locate("polish").path.write_bytes(b"")
    with pytest.raises(DistressError, match="changed since its download"):
        load("polish")


@pytest.mark.parametrize(
    ("name", "content"),
    [("3year.arff", ARFF.replace(b"\n", b"\r\n")), ("polish.zip", zipped(ARFF))],
    ids=["unpacked", "zipped"],
)
def test_a_local_copy_comes_before_a_download(local, name, content):
    (local / name).write_bytes(content)
    assert locate("polish") == (local / name, "DISTRESS_DATA")
    assert len(load("polish")) == 3


UNSOUND = {
    "cut in a row": ("3year.arff", ARFF[:-20], "cannot be read"),
    "cut after a row": ("3year.arff", ARFF[: ARFF.rindex(b"\n2")], "2 rows and 0 failures"),
    "a figure changed": ("3year.arff", ARFF.replace(b"2,", b"2.001,", 1), "figures are not"),
    "a label changed": ("3year.arff", ARFF.replace(b"?,0", b"?,1"), "2 failures"),
    "a column more": ("3year.arff", ARFF.replace(b",0\n", b",0,0\n"), "cannot be read"),
    "empty": ("3year.arff", b"", "cannot be read"),
    "a web page": ("3year.arff", b"<html>\xff</html>", "cannot be read"),
    "a cut archive": ("polish.zip", zipped(ARFF)[:-30], "cannot be read"),
}


@pytest.mark.parametrize(("name", "content", "cause"), UNSOUND.values(), ids=UNSOUND)
def test_an_unsound_local_copy_gets_one_line(local, name, content, cause):
    (local / name).write_bytes(content)
    with pytest.raises(DistressError, match=f"cut off or altered: .*{cause}.*Replace") as caught:
        load("polish")
    assert "\n" not in str(caught.value) and not isinstance(caught.value, DataUnavailable)


def test_a_folder_that_does_not_exist_is_reported(local, monkeypatch):
    monkeypatch.setenv("DISTRESS_DATA", str(local / "absent"))
    with pytest.raises(DistressError, match="no folder"):
        load("polish")
