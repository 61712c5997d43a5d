import subprocess
import sys

PROGRAM = """
import multiprocessing, os
multiprocessing.set_start_method("spawn")
from lagnet.progress import Progress
print(sum(Progress(range(4), delay=0)), flush=True)
os._exit(0)  # as a job ends
"""


def test_a_bar_leaves_no_semaphore_behind():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert done.stdout == "6\n"
    assert "0/4" in done.stderr
    assert "semaphore" not in done.stderr
