"""Fetching the photos that listings give as addresses."""

import asyncio
import hashlib
import socket
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from pathlib import Path

import httpx

from twinsight.core.jobs.progress import Job, Stage
from twinsight.core.model.errors import TwinsightError

TRIES = 3
CONNECT_SECONDS = 5.0
# For one try, redirects included. Waiting for a free connection does not count.
TOTAL_SECONDS = 10.0
RETRY_PAUSE_SECONDS = 0.5
MAX_BYTES = 30 * 1024**2
MAX_REDIRECTS = 5
# More at once finish sooner, and are more of a burden to a site.
PER_HOST = 4
AT_ONCE = 48
# After this many downloads in a row that could not reach a host, its others fail without a try.
GIVE_UP_AFTER = 12
_NAT64 = ip_network("64:ff9b::/96")
_POLL_SECONDS = 0.1


class _Failure(Exception):
    """The text is the reason under Problems. `transient` failures are worth another try."""

    def __init__(self, reason: str, transient: bool = False) -> None:
        super().__init__(reason)
        self.transient = transient


def cached_path(folder: Path, url: str) -> Path:
    """The extension only marks it as a picture: its real format is told from its bytes."""
    name = hashlib.sha256(url.encode()).hexdigest()[:32]
    return folder / name[:2] / f"{name}.jpg"


def download(urls: Sequence[str], folder: Path, allow_private: bool, job: Job) -> dict[str, str]:
    """Fetch those that are not at their `cached_path` yet, and return why each one that failed did."""
    wanted = [url for url in urls if not cached_path(folder, url).exists()]
    if not wanted:
        return {}
    # On a thread of its own, since the caller's may be running an event loop already, as Jupyter's is.
    with ThreadPoolExecutor(1) as thread:
        downloads = thread.submit(asyncio.run, _Downloads(folder, allow_private).run(wanted, job))
        try:
            return downloads.result()
        except KeyboardInterrupt:
            job.cancel()
            raise


def is_public(address: IPv4Address | IPv6Address) -> bool:
    """An IPv6 address that wraps an IPv4 one is judged by that."""
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if wrapped := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(wrapped)
        if address.is_site_local or address.is_reserved:
            return False
    return address.is_global and not address.is_multicast


class _Downloads:
    def __init__(self, folder: Path, allow_private: bool) -> None:
        self._folder = folder
        self._allow_private = allow_private
        self._tls = httpx.create_ssl_context()
        self._clients: dict[str, httpx.AsyncClient] = {}
        self._closing = AsyncExitStack()
        self._host_slots: dict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(PER_HOST))
        self._all_slots = asyncio.Semaphore(AT_ONCE)
        self._unreached = Counter[str]()
        self._failed: dict[str, str] = {}
        self._done = 0

    async def run(self, urls: Sequence[str], job: Job) -> dict[str, str]:
        job.begin(Stage.DOWNLOADING, len(urls))
        by_host = defaultdict(list)
        for url in reversed(urls):
            by_host[url.partition("//")[2].partition("/")[0]].append(url)
        async with self._closing:
            # Twice the connections a host is allowed, so that tasks waiting to retry leave none idle.
            queues = (queue for queue in by_host.values() for _ in queue[: 2 * PER_HOST])
            tasks = {asyncio.create_task(self._work_through(queue)) for queue in queues}
            try:
                while tasks:
                    ended, tasks = await asyncio.wait(tasks, timeout=_POLL_SECONDS)
                    await asyncio.gather(*ended)
                    job.advance(self._done)
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)
        return self._failed

    async def _work_through(self, queue: list[str]) -> None:
        while queue:
            url = queue.pop()
            try:
                self._save(url, await self._with_retries(url))
            except _Failure as failure:
                self._failed[url] = f"It could not be downloaded: {failure}."
            self._done += 1

    def _save(self, url: str, data: bytes) -> None:
        path = cached_path(self._folder, url)
        try:
            self._folder.mkdir(exist_ok=True, mode=0o700)
            path.parent.mkdir(exist_ok=True)
            path.with_suffix(".part").write_bytes(data)
            path.with_suffix(".part").replace(path)
        except OSError as error:
            raise TwinsightError(f"Cannot save photos in {self._folder}: {error.strerror}.") from error

    async def _with_retries(self, url: str) -> bytes:
        for tried in range(1, TRIES):
            try:
                return await self._try(url)
            except _Failure as failure:
                if not failure.transient:
                    raise
            await asyncio.sleep(RETRY_PAUSE_SECONDS * tried)
        return await self._try(url)

    async def _try(self, address: str) -> bytes:
        left = TOTAL_SECONDS
        try:
            url = httpx.URL(address)
            for _ in range(MAX_REDIRECTS + 1):
                if url.scheme not in ("http", "https") or not url.host:
                    raise _Failure("only http and https addresses are fetched")
                async with self._host_slots[url.host], self._all_slots:
                    began = time.monotonic()
                    answer = await self._ask(url, left)
                    left -= time.monotonic() - began
                if isinstance(answer, bytes):
                    return answer
                url = url.join(answer)
        except (httpx.InvalidURL, ValueError) as error:
            raise _Failure("it is not a valid address") from error
        raise _Failure("it is redirected too often")

    async def _ask(self, url: httpx.URL, seconds: float) -> bytes | str:
        """The photo, or where it has moved to."""
        site = url.netloc.decode()
        if self._unreached[site] >= GIVE_UP_AFTER * TRIES:
            raise _Failure(f"{url.host} has stopped answering")
        try:
            async with asyncio.timeout(seconds):
                *others, last = await self._addresses(url)
                for address in others:
                    try:
                        return await self._get(url, address)
                    except (httpx.ConnectError, httpx.ConnectTimeout):
                        continue
                return await self._get(url, last)
        except (TimeoutError, httpx.TimeoutException) as error:
            self._unreached[site] += 1
            raise _Failure(f"{url.host} took too long", transient=True) from error
        except (OSError, httpx.HTTPError) as error:
            self._unreached[site] += 1
            raise _Failure(f"the connection to {url.host} failed ({error})", transient=True) from error

    async def _addresses(self, url: httpx.URL) -> list[str]:
        if not 0 < (url.port or 80) < 2**16:
            raise _Failure("it is not a valid address")
        found = await asyncio.get_running_loop().getaddrinfo(url.raw_host, None, type=socket.SOCK_STREAM)
        addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
        if not self._allow_private and not all(is_public(ip_address(address)) for address in addresses):
            raise _Failure(f"{url.host} is on a private network, and those are not allowed")
        return addresses

    async def _get(self, url: httpx.URL, address: str) -> bytes | str:
        """Connects to the very address that was checked, so that a second look-up cannot give another."""
        host, site = url.raw_host.decode(), url.netloc.decode()
        if host not in self._clients:
            timeout = httpx.Timeout(None, connect=CONNECT_SECONDS)
            self._clients[host] = httpx.AsyncClient(verify=self._tls, timeout=timeout, trust_env=False)
            self._closing.push_async_callback(self._clients[host].aclose)
        headers = {
            "Host": site,
            "Accept": "image/*",
            "Accept-Encoding": "identity",
            "User-Agent": "Twinsight",
        }
        request = self._clients[host].stream(
            "GET", url.copy_with(host=address), headers=headers, extensions={"sni_hostname": host}
        )
        async with request as response:
            self._unreached[site] = 0
            if response.has_redirect_location:
                return response.headers["location"]
            if response.status_code != httpx.codes.OK:
                transient = response.is_server_error or response.status_code in (408, 429)
                raise _Failure(
                    f"the site answered {response.status_code} {response.reason_phrase}", transient
                )
            # Some servers compress unasked. One layer of gzip grows a chunk at most a thousandfold, while
            # Brotli, Zstandard or several layers could fill the memory before the cap is checked.
            packing = response.headers.get("content-encoding", "").lower()
            if packing in ("br", "zstd") or "," in packing:
                raise _Failure(f"the site packed it as {packing}, which was not asked for")
            data, declared = bytearray(), int(response.headers.get("content-length", 0))
            async for chunk in response.aiter_bytes():
                data += chunk
                if max(len(data), declared) > MAX_BYTES:
                    raise _Failure(f"it is larger than {MAX_BYTES // 1024**2} MB")
            return bytes(data)
