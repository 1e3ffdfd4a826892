"""The temporary folder in which a run is made. It holds customers, so none is left behind."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

PREFIX = "mercafresh-"
LOCK, CLAIM = ".mercafresh-lock", ".mercafresh-claimed"
"""A run holds the lock for as long as it lives, and makes the claim once it has the lock."""


@contextmanager
def staging() -> Iterator[Path]:
    _clear_up_after_killed_runs()
    folder = Path(tempfile.mkdtemp(prefix=PREFIX))
    try:
        with FileLock(folder / LOCK):
            (folder / CLAIM).touch()
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _clear_up_after_killed_runs() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        with suppress(OSError):  # its run is alive, or it is another user's
            if (folder / CLAIM).exists() and not folder.is_symlink():
                with FileLock(folder / LOCK, blocking=False):
                    pass
                shutil.rmtree(folder)
