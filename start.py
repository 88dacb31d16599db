"""Set mebkit up in .venv, and use it. All you need is Python 3.11 or later.

python start.py          open the course (takes the options of `mebkit lab`)
python start.py test     run every test (or pass arguments for pytest)
python start.py setup    install the tools for teaching and testing, and stop
python start.py COMMAND  run `mebkit COMMAND`: lab, check, release, grade or site
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036 (this file is what an old Python meets first)
    sys.exit("mebkit needs Python 3.11 or later, and this is " + sys.version.split()[0] + ".")

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(SCRIPTS / ("python.exe" if os.name == "nt" else "python"))
EXTRAS = {
    "lab": [],
    "check": [],
    "release": ["teach"],
    "grade": ["teach"],
    "site": ["teach"],
    "setup": ["teach", "test"],
    "test": ["teach", "test"],
}
PYTEST = [
    *("--nbval", "--doctest-modules", "-ra"),
    *("-o", "testpaths=tests lessons solutions projects/worked mebkit"),
    # A notebook's cells must share a worker. conftest.py puts the longest tests first.
    *("-n", "auto", "--maxprocesses=8", "--dist", "loadscope", "--no-loadscope-reorder"),
]


def works(*command: str) -> bool:
    """Whether a command exists and succeeds."""
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


def make_environment() -> None:
    """Create .venv, or mend one that was interrupted or whose Python has gone."""
    if works(PYTHON, "-c", "import pip"):
        return
    print("Creating", VENV, flush=True)
    if subprocess.run([sys.executable, "-m", "venv", "--clear", str(VENV)]).returncode:
        sys.exit("Could not create .venv. On Debian or Ubuntu: sudo apt install python3-venv")


def install(extras: list[str]) -> None:
    """Install mebkit with these extras, unless that was done from the same requirements."""
    newest = bool(os.environ.get("MEBKIT_NEWEST"))
    recipe = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    state = hashlib.sha256(repr([ROOT, newest, recipe]).encode()).hexdigest()
    stamps = [VENV / f"mebkit-{part}.stamp" for part in ["course", *extras]]
    if all(stamp.is_file() and stamp.read_text() == state for stamp in stamps):
        return

    print("Installing mebkit's packages. This takes a few minutes, once.", flush=True)
    target = f".[{','.join(extras)}]" if extras else "."
    pip = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "--editable", target]
    # Compiling these takes tools that a newcomer lacks. Failing at once is kinder.
    pip += ["--prefer-binary", "--only-binary", "llvmlite,numba,numpy,scipy,scikit-learn,pandas"]
    versions = ["--upgrade", "--upgrade-strategy=eager"] if newest else ["-c", "constraints.txt"]
    failed = subprocess.run(pip + versions, cwd=ROOT).returncode
    if failed and not newest and not os.environ.get("CI"):
        print("The pinned versions did not install. Trying any that fit this computer.", flush=True)
        failed = subprocess.run(pip, cwd=ROOT).returncode
    if failed:
        sys.exit("The installation failed. Check the network, then see docs/troubleshooting.md.")
    for stamp in stamps:
        stamp.write_text(state)


def run(module: str, arguments: list[str], **variables: str) -> int:
    """Run a module of .venv as if the environment were activated, leaving Ctrl-C to it."""
    path = os.pathsep.join([str(SCRIPTS), os.environ.get("PATH", os.defpath)])
    environment = {**variables, **os.environ, "PATH": path}
    command = [PYTHON, "-m", module, *arguments]
    if os.name != "nt":
        os.execve(PYTHON, command, environment)
    child = subprocess.Popen(command, env=environment)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    return child.wait()


def main(arguments: list[str]) -> int:
    """Install what the command needs, then run it."""
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    command, *rest = (
        arguments if arguments and not arguments[0].startswith("-") else ["lab", *arguments]
    )
    if command not in EXTRAS:
        print(f"There is no command {command!r}. {__doc__}", file=sys.stderr)
        return 2
    make_environment()
    install(EXTRAS[command])
    if command == "setup":
        print("Installed. The mebkit command is in", SCRIPTS)
        return 0
    if command == "test":
        os.chdir(ROOT)
        # The tests start hundreds of processes, and without bytecode each would compile mebkit.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        # Every core has a worker already.
        return run("pytest", [*PYTEST, *rest], OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    return run("mebkit", [command, *rest])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run the same command to carry on.")
