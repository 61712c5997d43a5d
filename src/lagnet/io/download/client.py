"""HTTP requests that are retried, and run side by side."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager, suppress
from typing import Any

import requests
from urllib3.exceptions import InvalidHeader, MaxRetryError
from urllib3.util import Retry

from lagnet.errors import InputError
from lagnet.progress import Progress

CONNECT_SECONDS, READ_SECONDS, FIRST_PAUSE, LONGEST_PAUSE = 3, 30, 0.5, 600


class DownloadError(InputError):
    """Real data that cannot be had."""


@contextmanager
def otherwise(advice: str) -> Iterator[None]:
    """Add to a failed download what the user can supply instead."""
    try:
        yield
    except (DownloadError, OSError) as error:
        raise DownloadError(f"{str(error).rstrip('.')}. {advice}") from None


class Client:
    def __init__(self, settings: dict[str, Any]) -> None:
        """`settings` is a study's `download` section."""
        self.workers, self.attempts = settings["workers"], settings["attempts"]
        self._local, self._stop = threading.local(), threading.Event()
        self._reached, self._resume = False, 0.0

    def get(self, url: str, check: Callable[[bytes], Any] = bytes) -> bytes | None:
        """The body, or None after a 404. `check` raises ValueError for a damaged body."""
        if not hasattr(self._local, "session"):
            self._local.session = requests.Session()
        for attempt in range(self.attempts):
            self._wait(attempt and min(FIRST_PAUSE * 2 ** (attempt - 1), 30))
            try:
                response = self._local.session.get(url, timeout=(CONNECT_SECONDS, READ_SECONDS))
            except requests.RequestException as error:
                causes = ValueError, MaxRetryError, requests.Timeout  # not a body that was cut off
                unreachable = any(isinstance(cause, causes) for cause in (error, *error.args))
                problem = f"the connection failed ({type(error).__name__})"
                if unreachable and not self._reached:
                    raise DownloadError(f"Cannot reach {url}: {problem}.") from None
                continue
            self._reached, status = True, response.status_code
            problem = f"the server answered {status} {response.reason}"
            if status == 404:
                return None
            if status == 200:
                try:
                    check(response.content)
                    return response.content
                except DownloadError:
                    raise
                except ValueError as error:
                    problem = f"the file is damaged ({error})"
            elif status in (408, 418, 429) or status >= 500:
                self._hold_back(url, response.headers.get("Retry-After", ""))
            else:
                raise DownloadError(f"Cannot download {url}: {problem}. {response.text[:200]!r}.")
        raise DownloadError(f"Cannot download {url} in {self.attempts} attempts: {problem}.")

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
                self._stop.set()
                pool.shutdown(cancel_futures=True)
                raise

    def _hold_back(self, url: str, retry_after: str) -> None:
        """Make every thread wait as long as the server asks."""
        seconds = 0.0
        with suppress(InvalidHeader):
            seconds = Retry().parse_retry_after(retry_after)
        if seconds > LONGEST_PAUSE:
            raise DownloadError(f"{url} asks for a pause of {seconds / 60:.0f} minutes.")
        self._resume = max(self._resume, time.monotonic() + seconds)

    def _wait(self, seconds: float) -> None:
        if seconds := max(seconds, self._resume - time.monotonic(), 0):
            if self._stop.wait(seconds):
                raise DownloadError("The download was stopped.")
            self._wait(0)
