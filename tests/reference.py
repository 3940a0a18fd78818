"""The `mediapipe` package, in an environment of its own: the reference for parity, and the baseline for speed."""

import subprocess
import sys
from pathlib import Path

PYTHON = Path(__file__).parents[1] / ".venv-mediapipe/bin/python"


def install() -> Path:
    if not PYTHON.exists():
        subprocess.run([sys.executable, "-m", "venv", PYTHON.parents[1]], check=True)
    if subprocess.run([PYTHON, "-c", "import mediapipe"], capture_output=True).returncode:
        subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "--no-compile", "mediapipe==0.10.21"], check=True)
    return PYTHON


if __name__ == "__main__":
    install()
