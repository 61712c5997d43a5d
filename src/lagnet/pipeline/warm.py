"""Starts a local build's jobs as forks of one process that has already imported the libraries.

Importing them would otherwise cost each job about a second. Run as a script, this file is the
job's command, so it imports only what is quick. Where there is no such process, as on a cluster,
or where a job has several BLAS threads, the job starts afresh.
"""

import marshal
import os
import socket
import sys

ADDRESS = "LAGNET_WARM"  # the variable that holds the socket's path. An empty one turns this off
THREADS = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"
# glibc then reuses a freed array's memory. Fresh pages cost a job on a long panel a quarter more.
KEEP_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(2**31)}
NO_THREAD = {"JE_ARROW_MALLOC_CONF": "background_thread:false"}  # which would make a fork unsafe
MODULES = """lagnet.pipeline.step pandas pyarrow.parquet lagnet.analyses.returns.analysis
lagnet.analyses.audit.findings scipy.stats lagnet.report.style matplotlib.backends.backend_agg
matplotlib.backends.backend_pdf fontTools.subset matplotlib.dates scipy.optimize scipy.signal"""


def start() -> None:
    """Start the process. It ends when the caller does, and takes its socket with it."""
    import subprocess
    import tempfile

    if sys.platform != "linux" or ADDRESS in os.environ:  # only Linux forks safely without exec
        return
    path = f"{tempfile.mkdtemp(prefix='lagnet-', dir='/tmp')}/jobs"  # only its owner can enter
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(path)
        listener.listen(256)
        command = [sys.executable, "-P", __file__, "--serve", str(listener.fileno())]
        single = KEEP_MEMORY | os.environ | NO_THREAD | dict.fromkeys(THREADS, "1")
        options = {"pass_fds": [listener.fileno()], "stdin": subprocess.PIPE, "env": single}
        _servers.append(subprocess.Popen(command, **options))  # type: ignore[call-overload]
    os.environ[ADDRESS] = path


_servers: list[object] = []  # holds the pipe whose closing ends the process


def serve(listener: socket.socket) -> None:
    import gc
    import select
    import shutil
    import signal
    from contextlib import suppress
    from importlib import import_module

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    gc.disable()
    waiting = MODULES.split()
    for _ in range(3):  # every job needs these
        import_module(waiting.pop(0))
    while True:
        ready = select.select([listener, sys.stdin], [], [], 0 if waiting else None)[0]
        if sys.stdin in ready:
            shutil.rmtree(listener.getsockname().rpartition("/")[0], ignore_errors=True)
            os._exit(0)
        if ready:
            gc.freeze()
            with listener.accept()[0] as client:
                if not os.fork():
                    listener.close()
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    _work(client)
        else:
            with suppress(Exception):  # a job that needs the module will report the error
                import_module(waiting.pop(0))


def _work(client: socket.socket) -> None:
    """Be the job: take the client's streams, folder and variables, and end when it does."""
    import gc
    import threading

    try:
        for number, stream in enumerate(socket.recv_fds(client, 1, 3)[1]):
            os.dup2(stream, number)
        arguments, folder, variables = marshal.load(client.makefile("rb"))
        os.chdir(folder)
        os.environ.update(variables)
        threading.Thread(target=lambda: (client.recv(1), os._exit(1)), daemon=True).start()
        gc.enable()
        client.sendall(bytes([_run(arguments)]))
    finally:
        os._exit(0)


def _run(arguments: list[str]) -> int:
    from lagnet.pipeline.step import main

    return main(arguments)


def submit(arguments: list[str]) -> int:
    with socket.socket(socket.AF_UNIX) as server:
        path = os.environ.get(ADDRESS)
        if not path or os.environ.get(THREADS[0]) != "1" or server.connect_ex(path):
            return _run(arguments)
        socket.send_fds(server, [b" "], [0, 1, 2])
        server.sendall(marshal.dumps((arguments, os.getcwd(), dict(os.environ))))  # noqa: PTH109
        try:
            return (server.recv(1) or b"\1")[0]
        except KeyboardInterrupt:
            return 1


if __name__ == "__main__":
    if sys.argv[1] == "--serve":
        serve(socket.socket(fileno=int(sys.argv[2])))
    os._exit(submit(sys.argv[1:]))  # unloading the libraries would cost a tenth of a second
