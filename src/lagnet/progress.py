"""Progress bars with the time left, for steps that turn out to be long."""

import threading
from typing import Any

from tqdm import tqdm


class Progress(tqdm):
    """Appears after three seconds. Without tqdm's own lock it leaves no semaphore behind."""

    _lock = threading.RLock()
    monitor_interval = 0

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **{"delay": 3, "mininterval": 1, "leave": False} | options)
