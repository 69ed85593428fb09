"""Every connection here goes to the test's own server."""

import gzip
import socket
import threading
from ipaddress import ip_address

import pytest

from tests.site import serve
from twinsight.core.jobs.progress import Cancelled, Job
from twinsight.core.listings import downloading


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(downloading, "RETRY_PAUSE_SECONDS", 0)
    # Every name is this machine, so that nothing could reach further even if a guard failed.
    here = [(socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.1", 0))]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: here)
    with serve() as server:
        yield server


@pytest.fixture
def fetch(site, tmp_path):
    """Returns each page's bytes, or why there are none."""

    def run(*pages, allow_private=True, job=None):
        urls = [site.url + page if page.startswith("/") else page for page in pages]
        failed = downloading.download(urls, tmp_path, allow_private, job or Job())
        return [failed.get(url) or downloading.cached_path(tmp_path, url).read_bytes() for url in urls]

    return run


def test_a_photo_is_fetched_once_through_its_redirect(site, fetch):
    site.pages |= {"/old": "/new", "/new": b"photo"}
    assert fetch("/old") == fetch("/old") == [b"photo"]
    assert site.hits == {"/old": 1, "/new": 1}


def test_a_body_that_is_gzipped_unasked_is_unpacked_within_the_cap(site, fetch, monkeypatch):
    def packed(data, packing="gzip"):
        def page(request):
            request.send_response(200)
            request.send_header("Content-Encoding", packing)
            request.end_headers()
            request.wfile.write(gzip.compress(data))

        return page

    monkeypatch.setattr(downloading, "MAX_BYTES", 1000)
    site.pages |= {"/a": packed(b"photo"), "/b": packed(bytes(2000)), "/c": packed(b"x", "gzip, gzip")}
    photo, large, layered = fetch("/a", "/b", "/c")
    assert (photo, "larger than" in large, "not asked for" in layered) == (b"photo", True, True)


def test_a_failing_site_gets_three_tries_and_a_missing_photo_one(site, fetch):
    site.pages |= {"/flaky": lambda _: b"photo" if site.hits["/flaky"] == 3 else None, "/down": 503}
    flaky, down, gone = fetch("/flaky", "/down", "/gone")
    assert (flaky, "503" in down, "404" in gone) == (b"photo", True, True)
    assert site.hits == {"/flaky": 3, "/down": 3, "/gone": 1}


def test_downloads_run_side_by_side_up_to_the_limit_of_a_host(site, fetch):
    together, running, most = threading.Barrier(downloading.PER_HOST, timeout=30), set(), []

    def page(request):
        running.add(request.path)
        together.wait()
        most.append(len(running))
        together.wait()
        running.remove(request.path)
        return b"photo"

    site.pages |= {f"/{n}": page for n in range(3 * downloading.PER_HOST)}
    assert set(fetch(*site.pages)) == {b"photo"}
    assert max(most) == downloading.PER_HOST


def test_a_site_that_trickles_for_ever_runs_out_of_time(site, fetch, monkeypatch):
    def trickle(request):
        request.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        while not threading.Event().wait(0.01):
            request.wfile.write(b"x")

    monkeypatch.setattr(downloading, "TOTAL_SECONDS", 0.1)
    site.pages["/slow"] = trickle
    assert "took too long" in fetch("/slow")[0]


def test_a_host_that_has_stopped_answering_is_given_up(site, fetch):
    site.pages |= {f"/{n}": None for n in range(100)}
    assert "has stopped answering" in fetch(*site.pages)[-1]
    assert site.hits.total() < 50


def test_what_is_too_large_endless_or_not_http_is_refused(site, fetch, monkeypatch, tmp_path):
    monkeypatch.setattr(downloading, "MAX_BYTES", 1000)
    (tmp_path / "own.jpg").write_bytes(b"own")
    own = (tmp_path / "own.jpg").as_uri()
    site.pages |= {"/large": bytes(1001), "/loop": "/loop", "/to-file": own}
    causes = {"/large": "larger than", "/loop": "too often", "/to-file": "only http", own: "only http"}
    causes["http://127.0.0.1:port/"] = "not a valid address"
    assert [cause in reason for cause, reason in zip(causes.values(), fetch(*causes), strict=True)] == [
        True
    ] * 5


def test_a_private_address_is_refused_by_number_and_by_name(site, fetch):
    site.pages["/photo"] = b"photo"
    reasons = fetch("/photo", f"http://cars.test:{site.server_port}/photo", allow_private=False)
    assert ["private network" in reason for reason in reasons] == [True, True]
    assert not site.hits


def test_a_redirect_to_a_private_address_is_refused(site, fetch, monkeypatch):
    monkeypatch.setattr(downloading, "is_public", lambda _: not site.hits)
    site.pages |= {"/public": f"http://inside.test:{site.server_port}/secret", "/secret": b"secret"}
    assert "inside.test is on a private network" in fetch("/public", allow_private=False)[0]
    assert site.hits == {"/public": 1}


def test_the_site_is_asked_by_its_name(site, fetch):
    site.pages["/photo"] = lambda request: request.headers["Host"].encode()
    assert fetch(f"http://cars.test:{site.server_port}/photo") == [f"cars.test:{site.server_port}".encode()]


def test_only_addresses_of_the_open_internet_are_public():
    private = "10.0.0.1 127.0.0.1 169.254.0.9 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fd00::1 fe80::1 fec0::1"
    wrapped = "::ffff:10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::"
    assert not any(downloading.is_public(ip_address(text)) for text in f"{private} {wrapped}".split())
    assert all(
        downloading.is_public(ip_address(text)) for text in ("8.8.8.8", "64:ff9b::8.8.8.8", "2606:4700::1")
    )


def test_cancelling_ends_the_downloads(site, fetch):
    job = Job()
    job.cancel()
    with pytest.raises(Cancelled):
        fetch("/photo", job=job)
