"""Runs a LiteRT network from any thread."""

import contextlib
import os
import queue
import threading
import weakref
from collections.abc import Iterator, Sequence

import numpy as np
from ai_edge_litert.interpreter import Interpreter

_starting = threading.Lock()
_networks: weakref.WeakSet[Network] = weakref.WeakSet()


class Network:
    """An interpreter serves one caller at a time, so this keeps as many as have been needed at once."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        self._idle: queue.SimpleQueue[_Runner] = queue.SimpleQueue()
        self._was_used = False
        with _starting:
            _networks.add(self)

    def __call__(self, *inputs: np.ndarray) -> list[np.ndarray]:
        self._was_used = True
        try:
            runner = self._idle.get_nowait()
        except queue.Empty:
            runner = _Runner(self._content)
        outputs = runner.run(inputs)
        self._idle.put(runner)
        return outputs

    def unload_if_unused(self) -> None:
        if not self._was_used:
            self._idle = queue.SimpleQueue()
        self._was_used = False


def unload_unused() -> None:
    """Free the interpreters of every network that has not run since the last call. They are made again when needed."""
    with _starting:
        for network in _networks:
            network.unload_if_unused()


class _Runner:
    greeted = False

    def __init__(self, content: bytes) -> None:
        self._interpreter = Interpreter(model_content=content, num_threads=1)
        self._inputs = [tensor["index"] for tensor in self._interpreter.get_input_details()]
        self._outputs = [tensor["index"] for tensor in self._interpreter.get_output_details()]
        # LiteRT announces its first delegate on standard error, from C, and has no setting against it.
        with _starting, contextlib.nullcontext() if _Runner.greeted else _muted_stderr():
            self._interpreter.allocate_tensors()
            _Runner.greeted = True

    def run(self, inputs: Sequence[np.ndarray]) -> list[np.ndarray]:
        for index, value in zip(self._inputs, inputs, strict=True):
            self._interpreter.set_tensor(index, value)
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index) for index in self._outputs]


@contextlib.contextmanager
def _muted_stderr() -> Iterator[None]:
    stderr, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)
        os.close(nowhere)
