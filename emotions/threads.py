"""Overlapping work in threads. The decoder, the networks and OpenCV all let go of the interpreter's lock."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
FILES_AT_ONCE = min(CORES, 4)  # each file in hand takes memory


def ahead[T](items: Iterator[T], depth: int) -> Generator[T]:
    """The same items, made in another thread that keeps up to `depth` of them ready. None may not be an item."""
    thread = ThreadPoolExecutor(1)
    try:
        ready = deque(thread.submit(next, items, None) for _ in range(depth))
        while (item := ready.popleft().result()) is not None:
            ready.append(thread.submit(next, items, None))
            yield item
    finally:
        thread.shutdown(cancel_futures=True)
        if isinstance(items, Generator):
            items.close()


def in_parallel[T, R](work: Callable[[T], R], items: Iterable[T], threads: int = CORES) -> Iterator[R]:
    """Like `map`, in order, and never far ahead of the caller."""
    pool = ThreadPoolExecutor(threads)
    try:
        running: deque[Future[R]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def with_help[T, R](work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Like `map`, for work of a millisecond or so. The caller does whatever no spare thread has begun."""
    offered = [_spare_threads().submit(work, item) for item in items[1:]]
    first = [work(item) for item in items[:1]]
    own = {index: work(items[index + 1]) for index in reversed(range(len(offered))) if offered[index].cancel()}
    return first + [own[index] if index in own else future.result() for index, future in enumerate(offered)]


@cache
def _spare_threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(min(CORES, 4) - 1, 1))


os.register_at_fork(after_in_child=_spare_threads.cache_clear)
