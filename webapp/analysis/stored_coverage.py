"""The engine's Coverage in a JSON column."""

from dataclasses import asdict
from typing import Any

from emotions.events.coverage import Coverage

VERSION = 1


def to_stored(coverage: Coverage) -> dict[str, Any]:
    return {"version": VERSION, **asdict(coverage)}


def from_stored(stored: dict[str, Any] | None) -> Coverage | None:
    return Coverage(stored["faces"], stored["group"], stored["level"], stored["reason"]) if stored else None
