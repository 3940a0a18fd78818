"""The `mediapipe` package, in an environment of its own: the reference for parity, and the baseline for speed."""

import subprocess
import sys
from pathlib import Path

PYTHON = Path(__file__).parents[1] / ".venv-mediapipe/bin/python"


def install() -> Path:
    uv = [sys.executable, "-m", "uv", "--quiet", "--no-config"]
    if not PYTHON.exists():
        # It is built for no later Python.
        subprocess.run([*uv, "venv", "--no-project", "--python", ">=3.11,<3.13", PYTHON.parents[1]], check=True)
    if subprocess.run([PYTHON, "-c", "import mediapipe"], capture_output=True).returncode:
        subprocess.run([*uv, "pip", "install", "--python", PYTHON, "mediapipe==0.10.21"], check=True)
    return PYTHON


if __name__ == "__main__":
    install()
