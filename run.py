"""Set otviz up in .venv, then start the app or run the tests.

python3 run.py [ARGUMENTS OF otviz]
python3 run.py test [--quick] [ARGUMENTS OF pytest]
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV_DIRECTORY = ROOT / ".venv"
PYTHON = VENV_DIRECTORY / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install_project(extras: str) -> None:
    """Install the project with `extras`, unless the same pyproject.toml has been installed with them."""
    stamp_path = VENV_DIRECTORY / f"installed{extras}"
    pyproject_bytes = (ROOT / "pyproject.toml").read_bytes()
    if stamp_path.exists() and stamp_path.read_bytes() == pyproject_bytes:
        return
    sys.stderr.write("Installing otviz in .venv. This is needed only once.\n")
    for command in (
        [sys.executable, "-m", "venv", VENV_DIRECTORY],
        [PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "--editable", f".{extras}"],
    ):
        if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
            sys.exit("The set-up failed; the cause is above. Run this command again once it is fixed.")
    stamp_path.write_bytes(pyproject_bytes)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script may be run by an older Python)
        sys.exit("otviz needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install_project("[test]")
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", *arguments[1:]]
    else:
        install_project("")
        command = [str(PYTHON), "-m", "otviz", *arguments]
    if os.name == "nt":  # Windows cannot replace a process.
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
