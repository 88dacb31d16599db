"""Fork each test's kernel from one process that has imported the large libraries.

Over a hundred kernels would otherwise spend seconds each on the same imports. A kernel still has
a process of its own, and imports mebkit itself. CI's `outputs` stage starts ordinary kernels.
"""

import multiprocessing
import os
import runpy
import sys
import threading


def fork_kernels():
    """Make jupyter_client fork the kernels that this process starts."""
    if sys.platform == "linux":  # elsewhere, forking after these imports is not safe
        from jupyter_client.provisioning import local_provisioner

        multiprocessing.set_forkserver_preload(["tests.forks.libraries"])
        local_provisioner.launch_kernel = Kernel


class Kernel:
    """As much of `subprocess.Popen` as jupyter_client uses."""

    stdin = stdout = stderr = None

    def __init__(self, command, env, cwd=None, **_):
        arguments = command[command.index("ipykernel_launcher") :]
        context = multiprocessing.get_context("forkserver")
        ready, told = context.Pipe(duplex=False)
        self._process = context.Process(target=_run, args=(arguments, dict(env), cwd, told))
        self._process.start()
        told.close()
        with ready:
            ready.recv()  # until it has a process group of its own, a signal would reach ours
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self):
        self._process.join()
        return self.poll()

    def send_signal(self, number):
        os.kill(self.pid, number)


def _run(arguments, environment, folder, told):
    os.setsid()
    told.send(None)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.chdir(folder or ".")
    os.environ.clear()
    os.environ.update(environment)
    for output in 1, 2:
        os.dup2(os.open(os.devnull, os.O_WRONLY), output)
    sys.argv = arguments
    runpy.run_module(arguments[0], run_name="__main__", alter_sys=True)


def _end_with_parent():
    multiprocessing.parent_process().join()
    os._exit(1)
