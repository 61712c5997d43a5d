"""Lines for the terminal, and progress bars with the time left for steps that turn out long."""

import sys
import threading
from contextlib import suppress
from typing import Any

from tqdm import tqdm


def say(line: str) -> None:
    """Print a line, unless the terminal has gone. An error here would stall Snakemake for good."""
    with suppress(OSError):
        print(line, file=sys.stderr, flush=True)


class Progress(tqdm):
    """Appears after three seconds. Without tqdm's own lock it leaves no semaphore behind."""

    _lock = threading.RLock()
    monitor_interval = 0

    def __init__(self, *arguments: Any, **options: Any) -> None:
        pause = {"delay": 3, "mininterval": 1}
        if not sys.stderr.isatty():  # a log cannot redraw or stack lines, so it gets few
            pause = {"delay": 20, "mininterval": 20, "position": 0}
        super().__init__(*arguments, **pause | {"leave": False} | options)
