"""Drive `mebkit lab` in Chromium, for the browser tests and the explorers' benchmark."""

import ast
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

SCREEN = {"width": 1366, "height": 768}
# Only a failure waits this long, so a loaded machine is given plenty.
PATIENCE = float(os.environ.get("MEBKIT_PATIENCE", 120))
BROWSERS = ("chromium", "google-chrome", "chromium-browser")
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # every cell is in the page
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}
CONFIG = {
    "ServerApp": {"ip": "127.0.0.1"},
    "LabApp": {"expose_app_in_browser": True, "extension_manager": "readonly"},
    "JupyterNotebookApp": {"expose_app_in_browser": True},
}
PANEL = "jupyterapp.shell.currentWidget"
CONNECTED = f"""path => window.jupyterapp && {PANEL}?.context?.path == path
    && {PANEL}.sessionContext.session?.kernel?.connectionStatus == 'connected'"""


def find_browser(playwright, preferred=()):
    """MEBKIT_BROWSER, a Chromium on PATH or Playwright's own; None if there is none."""
    chosen = os.environ.get("MEBKIT_BROWSER")
    names = [chosen] if chosen else [*preferred, *BROWSERS, playwright.chromium.executable_path]
    return next(filter(None, map(shutil.which, names)), None)


def wait_until(condition, what):
    """Poll until `condition` gives something true, and return that."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting until {what}."
        time.sleep(0.05)
    return result


@contextmanager
def serve(home, python=sys.executable, forked=False):
    """Run `mebkit lab` on home/course, with settings of its own. Yields its address and token."""
    for name, values in SETTINGS.items():
        _write_json(home / "settings" / f"@jupyterlab/{name}.jupyterlab-settings", values)
    _write_json(home / "config" / "jupyter_config.json", CONFIG)
    forking = "from tests.forks.processes import fork_kernels\nfork_kernels()\n"
    (home / "config" / "jupyter_config.py").write_text(forking * forked)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token, log = secrets.token_hex(16), home / "lab.log"
    environment = os.environ | {
        "JUPYTER_TOKEN": token,
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        "IPYTHONDIR": str(home / "ipython"),
    }
    command = [python, "-P", "-m", "mebkit", "lab", home / "course", "--no-browser"]
    with log.open("wb") as stream:
        lab = subprocess.Popen(
            [*command, f"--port={port}"],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=stream,
            stderr=stream,
        )

    def listening():
        assert lab.poll() is None, log.read_text("utf-8")
        return b"is running at" in log.read_bytes()

    def record():
        return b"".join(path.read_bytes() for path in (home / "runtime").glob("jpserver-*.json"))

    try:
        wait_until(listening, "JupyterLab listens")
        yield json.loads(wait_until(record, "JupyterLab records its address"))["url"], token
    finally:
        lab.terminate()
        lab.wait()


@contextmanager
def open_notebook(browser, server, path, notebook_7=False, **device):
    """A notebook of the course folder, alone in a new window, with its kernel ready."""
    url, token = server
    with browser.new_context(**{"viewport": SCREEN} | device) as context:
        page = context.new_page()
        page.set_default_timeout(1000 * PATIENCE)
        app = "notebooks" if notebook_7 else f"lab/workspaces/{secrets.token_hex(4)}/tree"
        page.goto(f"{url}{app}/{path}?token={token}")
        page.wait_for_function(CONNECTED, arg=path, polling=100)
        page.evaluate("async () => { await jupyterapp.restored; jupyterapp.shell.collapseLeft() }")
        notebook = Notebook(page)
        notebook.ask("0")
        try:
            yield notebook
        finally:
            page.evaluate(f"{PANEL}.sessionContext.shutdown()")


class Notebook:
    """The notebook that is open in a JupyterLab page."""

    def __init__(self, page):
        self.page = page

    def command(self, name, **arguments):
        """Run one of JupyterLab's commands to its end."""
        self.page.evaluate(
            """([name, args]) => {
                window.outcome = null
                jupyterapp.commands.execute(name, args)
                    .then(() => outcome = "done", error => outcome = String(error))
            }""",
            [name, arguments],
        )
        # A first run compiles the solvers too.
        outcome = self.page.wait_for_function("outcome", timeout=5000 * PATIENCE, polling=100)
        return outcome.json_value()

    def replace_with(self, path):
        """Drop this notebook and its kernel, and open another. A new window takes longer."""
        self.page.set_viewport_size(SCREEN)
        self.page.evaluate(
            f"""async path => {{
                const old = {PANEL}
                await old.sessionContext.shutdown()
                old.dispose()
                await jupyterapp.commands.execute("docmanager:open", {{path}})
            }}""",
            path,
        )
        self.page.wait_for_function(CONNECTED, arg=path, polling=100)
        self.ask("0")

    def ask(self, expression, setup=""):
        """The value of a Python expression in the kernel. It must have a literal repr."""
        reply = self.page.evaluate(
            f"""([code, value]) => new Promise((resolve, reject) => {{
                setTimeout(reject, {1000 * PATIENCE}, "The kernel did not answer.")
                {PANEL}.sessionContext.session.kernel
                    .requestExecute({{code, silent: true, user_expressions: {{value}}}})
                    .done.then(message => resolve(message.content), reject)
            }})""",
            [setup, f"repr({expression})"],
        )
        answer = reply.get("user_expressions", {}).get("value", reply)
        assert answer["status"] == "ok", answer
        return ast.literal_eval(ast.literal_eval(answer["data"]["text/plain"]))

    def run_as_first_cell(self, source):
        """Replace the first cell's code, and run the notebook."""
        self.page.evaluate(
            f"code => {PANEL}.model.cells.get(0).sharedModel.setSource(code)", source
        )
        assert self.command("notebook:run-all-cells") == "done"

    def cells(self):
        """The cells as they would be saved."""
        return json.loads(self.page.evaluate(f"JSON.stringify({PANEL}.model.toJSON().cells)"))

    def cell(self, index):
        """The element of a cell."""
        # Playwright matches CSS in JavaScript, which is slow on a page full of formulas.
        return self.page.locator("xpath=//div[contains(@class, 'jp-Notebook-cell')]").nth(index)


def write_notebook(path, sources):
    """A notebook of code cells that have never run."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(new_notebook(cells=list(map(new_code_cell, sources)), metadata=kernel), path)


def _write_json(path, values):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(values))
