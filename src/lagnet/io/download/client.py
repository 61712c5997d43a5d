"""HTTP requests that are retried, and run side by side."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from requests.exceptions import ChunkedEncodingError, ContentDecodingError
from urllib3.util import Retry

from lagnet.errors import InputError
from lagnet.progress import Progress

CONNECT_SECONDS, READ_SECONDS, FIRST_PAUSE, LONGEST_PAUSE = 3, 30, 0.5, 600
PASSING = {408, 418, 429, *range(500, 600)}  # answers that are worth another try


class DownloadError(InputError):
    """Real data that cannot be had."""


@contextmanager
def otherwise(advice: str) -> Iterator[None]:
    """Add to a failed download what the user can supply instead."""
    try:
        yield
    except (DownloadError, OSError) as error:
        raise DownloadError(f"{str(error).rstrip('.')}. {advice}") from None


class _Retry(Retry):
    def get_retry_after(self, response: Any) -> float | None:
        if (seconds := super().get_retry_after(response)) and seconds > LONGEST_PAUSE:
            raise DownloadError(f"The server asks for a pause of {seconds / 60:.0f} minutes.")
        return seconds


class Client:
    def __init__(self, settings: dict[str, Any], limit: tuple[int, float] | None = None) -> None:
        """`settings` is a study's `download` section. `limit` is so many requests in so long."""
        self.workers, self.attempts = 1 if limit else settings["workers"], settings["attempts"]
        self.served = False  # whether the server has yet given a file, or said that it has none
        self._local = threading.local()
        most, seconds = limit or (1, 0.0)
        self._seconds = seconds
        self._latest = deque([-float("inf")] * most, most)  # when the last requests ended

    def get(self, url: str, check: Callable[[bytes], Any] = bytes) -> bytes | None:
        """The body, or None after a 404. `check` raises ValueError for a damaged body."""
        for _ in range(self.attempts):  # urllib3 retries all else, but it never sees the body
            try:
                if (body := self._request(url)) is not None:
                    check(body)
                return body
            except DownloadError:
                raise
            except (ChunkedEncodingError, ContentDecodingError, ValueError) as error:
                problem = f"the file is damaged ({error})"
        raise DownloadError(f"Cannot download {url} in {self.attempts} attempts: {problem}.")

    def _request(self, url: str) -> bytes | None:
        if not hasattr(self._local, "session"):
            self._local.session, self._local.adapter = requests.Session(), HTTPAdapter()
            for scheme in "http://", "https://":
                self._local.session.mount(scheme, self._local.adapter)
        reconnect = None if self.served else 0  # a missing network is found out at the first try
        self._local.adapter.max_retries = _Retry(
            self.attempts - 1,
            connect=reconnect,
            other=reconnect,
            status_forcelist=PASSING,
            backoff_factor=FIRST_PAUSE,
            backoff_max=30,
            raise_on_status=False,
        )
        time.sleep(max(0, self._latest[0] + self._seconds - time.monotonic()))
        tries = 1
        try:
            response = self._local.session.get(url, timeout=(CONNECT_SECONDS, READ_SECONDS))
            tries += len(response.raw.retries.history)
        except (ChunkedEncodingError, ContentDecodingError):
            raise
        except requests.RequestException as error:
            problem = f"the connection failed ({type(error).__name__})"
            raise DownloadError(f"Cannot reach {url}: {problem}.") from None
        finally:
            self._latest.extend([time.monotonic()] * tries)
        if (status := response.status_code) not in (200, 404):
            raise DownloadError(
                f"Cannot download {url}: the server answered {status} {response.reason}. "
                f"{response.text[:200]!r}."
            )
        self.served = True
        return response.content if status == 200 else None

    def need(self, url: str, check: Callable[[bytes], Any]) -> bytes:
        """The body of a file that must exist."""
        if (body := self.get(url, check)) is None:
            raise DownloadError(f"There is nothing at {url}.")
        return body

    def each(self, fetch: Callable[[Any], None], items: Sequence[Any], label: str) -> None:
        """Fetch all items, with a progress bar. The first failure stops the rest."""
        if not items:
            return
        with (
            ThreadPoolExecutor(self.workers) as pool,
            Progress(total=len(items), desc=label, unit="file", delay=0, leave=True) as bar,
        ):
            try:
                for future in as_completed([pool.submit(fetch, item) for item in items]):
                    future.result()
                    bar.update()
            except BaseException:
                pool.shutdown(cancel_futures=True)
                raise
