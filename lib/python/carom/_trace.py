"""A timeline of carom's work."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import _core


@contextmanager
def trace(path: str | os.PathLike[str]) -> Iterator[None]:
    """Records the stages and tasks of every thread within a `with` block, as a file that Perfetto opens."""
    recording = _core.Trace()
    try:
        yield
    finally:
        text, is_full = recording.text()
        del recording
        Path(path).write_bytes(text)
        if is_full:
            warnings.warn(f"{path} has only the first million events", stacklevel=3)
