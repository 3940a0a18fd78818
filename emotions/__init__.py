"""Mien's engine: frames → faces → tracks → readings → flags → storyboard. A plain library.

>>> from emotions import analyse
>>> [flag.expression for flag in analyse("gate.mp4").flags if flag.alert]
['fear', 'anger']
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from emotions.analysis import Analysis, analyse
    from emotions.classifiers.files import load_model
    from emotions.errors import InputError
    from emotions.events.flags import Flag, FlagSettings
    from emotions.results.numbering import NumberedReadings

__all__ = ["Analysis", "Flag", "FlagSettings", "InputError", "NumberedReadings", "analyse", "load_model"]

# Each is imported when it is first asked for, so that commands which analyse nothing do not wait for the engine.
_MODULES = {
    "Analysis": "analysis",
    "Flag": "events.flags",
    "FlagSettings": "events.flags",
    "InputError": "errors",
    "NumberedReadings": "results.numbering",
    "analyse": "analysis",
    "load_model": "classifiers.files",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
