import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from annograph.core.errors import StoreError
from annograph.store.server.jars import install_jars

CONTENT = b"the whole jar"


@pytest.fixture
def published(tmp_path, monkeypatch):
    """The one jar of a Maven repository on loopback, which stands in for the public one."""
    jar = tmp_path / "repository" / "org" / "lab" / "tool" / "1" / "tool-1.jar"
    jar.parent.mkdir(parents=True)
    jar.write_bytes(CONTENT)
    monkeypatch.setenv("ANNOGRAPH_CACHE", str(tmp_path / "cache"))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "repository")
    with HTTPServer(("127.0.0.1", 0), handler) as site:
        address = f"http://127.0.0.1:{site.server_port}"
        monkeypatch.setattr("jgo.constants.MAVEN_CENTRAL_URL", address)
        threading.Thread(target=site.serve_forever, args=[0.01]).start()
        yield jar
        site.shutdown()


@pytest.fixture
def jar_list(write):
    checksum = hashlib.sha256(CONTENT).hexdigest()
    header = "group\tartifact\tversion\tclassifier\tsha256"
    return write("jars.tsv", f"{header}\norg.lab\ttool\t1\t\t{checksum}\n")


def test_only_a_missing_or_damaged_jar_is_downloaded(published, jar_list):
    [jar] = install_jars(jar_list)
    jar.write_bytes(CONTENT[:5])
    assert install_jars(jar_list)[0].read_bytes() == CONTENT
    published.unlink()
    assert install_jars(jar_list) == [jar]


def test_a_wrong_download_is_not_kept(published, jar_list, tmp_path):
    published.write_bytes(CONTENT[:5])
    with pytest.raises(StoreError, match="wrong checksum"):
        install_jars(jar_list)
    assert not list((tmp_path / "cache").rglob("*.jar"))


def test_a_temporary_http_error_is_retried(published, jar_list, monkeypatch):
    refusals, serve = [503, 403], SimpleHTTPRequestHandler.do_GET
    monkeypatch.setattr(
        SimpleHTTPRequestHandler,
        "do_GET",
        lambda handler: handler.send_error(refusals.pop()) if refusals else serve(handler),
    )
    assert install_jars(jar_list)[0].read_bytes() == CONTENT
    assert not refusals


def test_a_failed_download(published, jar_list):
    published.unlink()
    with pytest.raises(StoreError, match=r"cannot download.*server install"):
        install_jars(jar_list)


def test_a_cache_that_cannot_be_written(published, jar_list, monkeypatch):
    monkeypatch.setenv("ANNOGRAPH_CACHE", str(jar_list / "cache"))
    with pytest.raises(StoreError, match="Set ANNOGRAPH_CACHE"):
        install_jars(jar_list)
