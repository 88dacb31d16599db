"""Fork kernels and grading workers from one process that has imported the large libraries.

Hundreds of them would otherwise spend seconds each on the same imports. Each is still a process
of its own, and imports mebkit itself.
"""

import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
import threading
from importlib import import_module

CAN_FORK = sys.platform == "linux"  # elsewhere, forking after these imports is not safe


def fork_kernels():
    """Make jupyter_client fork the kernels that this process starts."""
    from jupyter_client.provisioning import local_provisioner

    if CAN_FORK:
        local_provisioner.launch_kernel = Forked


class Forked:
    """Like `subprocess.Popen` for a command that ends in `-m MODULE ARGUMENTS`.

    What comes before `-m`, such as a sandbox, is left out.
    """

    stderr = None

    def __init__(self, command, env, cwd=None, stdout=None, **_):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["tests.forks.libraries"])
        (their_input, to_them), (from_them, their_output) = context.Pipe(False), context.Pipe(False)
        arguments = command[command.index("-m") + 1 :]
        job = (arguments, dict(env), cwd, their_input, their_output, stdout == subprocess.PIPE)
        self._process = context.Process(target=_run, args=job)
        with their_input, their_output:
            self._process.start()
        with to_them, from_them:
            from_them.recv()  # until it has a process group of its own, a signal would reach ours
            self.stdin = os.fdopen(os.dup(to_them.fileno()), "wb")
            self.stdout = os.fdopen(os.dup(from_them.fileno()), "rb")
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self):
        self._process.join()
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def kill(self):
        self._process.kill()

    def __exit__(self, *_):
        self.stdout.close()
        self.stdin.close()


def _run(arguments, environment, folder, stdin, stdout, is_read):
    os.setsid()
    stdout.send(None)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for number, end in enumerate(
        [stdin.fileno(), stdout.fileno() if is_read else nowhere, nowhere]
    ):
        os.dup2(end, number)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.chdir(folder or ".")
    os.environ.clear()
    # Numba has read its settings already, and so keeps the usual cache.
    os.environ.update({name: at for name, at in environment.items() if "NUMBA" not in name})
    if backend := environment.get("MPLBACKEND"):
        import_module("matplotlib").rcParams["backend"] = backend
    sys.argv = arguments
    runpy.run_module(arguments[0], run_name="__main__", alter_sys=True)


def _end_with_parent():
    multiprocessing.parent_process().join()
    os.killpg(0, signal.SIGKILL)
