"""A file that gets its name only when it is whole. Half a backup is footage that nobody knows of."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def whole_or_nothing(file: Path) -> Iterator[IO[bytes]]:
    """A draft with no name goes with its process, however that ends. Network shares and USB sticks may have none."""
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, signal.default_int_handler)
    draft = file.with_name(f"{file.name}.unfinished")
    try:
        descriptor, nameless = os.open(file.parent, os.O_TMPFILE | os.O_WRONLY, 0o600), True
    except AttributeError, OSError:
        descriptor, nameless = os.open(draft, os.O_CREAT | os.O_TRUNC | os.O_WRONLY, 0o600), False
    try:
        with os.fdopen(descriptor, "wb") as content:
            yield content
            content.flush()
            os.fsync(descriptor)
            if nameless:  # only when it is given a descriptor does Python follow the link
                os.link(f"/proc/self/fd/{descriptor}", file, src_dir_fd=descriptor)
            else:
                draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
