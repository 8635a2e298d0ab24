"""Sets Balcão up in its own virtual environment, then runs it. Needs only Python 3.11 or later.

python3 run.py chat     talk to the demo shop
python3 run.py test     run the tests; further arguments go to pytest
python3 run.py ...      any other balcao command
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")
STAMP = VENV / "balcao-installed"


def step(failure: str, *command: object) -> None:
    # Standard output and input are the command's own, which may be JSON lines.
    words = [str(word) for word in command]
    if subprocess.call(words, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit(failure)


def set_up(extras: str) -> None:
    """Install unless this pyproject.toml already was, with these extras."""
    project = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    installed = STAMP.read_text(encoding="utf-8") if STAMP.exists() else ""
    if PYTHON.exists() and installed.startswith(project + extras):
        return
    print("Installing into .venv. This takes a minute or two, once.", file=sys.stderr, flush=True)
    if not (PYTHON.exists() and any(SCRIPTS.glob("pip*"))):
        step(
            "Could not create .venv. On Debian or Ubuntu, install python3-venv first.",
            *(sys.executable, "-m", "venv", VENV),
        )
    step(
        "The installation failed: see pip's message above. Running this again resumes it.",
        *(PYTHON, "-m", "pip", "install", "-q", "--disable-pip-version-check"),
        *("-e", f"{ROOT}{extras}"),
    )
    STAMP.write_text(project + extras, encoding="utf-8")


def main(arguments: list) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file runs before pip can check)
        sys.exit(f"Balcão needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if not arguments:
        sys.exit(__doc__)
    testing = arguments[0] == "test"
    set_up("[dev]" if testing else "")
    if testing:
        os.chdir(ROOT)
        workers = ["-n", "auto", "--maxprocesses", "4", "--dist", "worksteal"]
        arguments = ["pytest", *workers, "-rfEs", *arguments[1:]]
    else:
        arguments = ["balcao", *arguments]
    os.environ["PATH"] = os.pathsep.join([str(SCRIPTS), os.environ.get("PATH", "")])
    # -P: nothing in the current folder may shadow an installed package.
    command = [str(PYTHON), "-P", "-m", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)  # so that signals reach the command itself
    signal.signal(signal.SIGINT, lambda *_: None)  # the console tells the command too
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main(sys.argv[1:])
