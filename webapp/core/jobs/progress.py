"""Lets code that knows nothing of jobs, such as a long download, say that the job which called it has not hung."""

from collections.abc import Callable
from contextvars import ContextVar

listener: ContextVar[Callable[[], None]] = ContextVar("listener", default=lambda: None)


def note_progress() -> None:
    listener.get()()
