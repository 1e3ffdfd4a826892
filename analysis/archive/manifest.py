"""Which files in a folder are the product's. Nothing else is ever replaced or deleted.

There is one rule. A file is ours if the folder's manifest has its name, and it is untouched if the
manifest has its hash too.
"""

import hashlib
import os
from collections.abc import Container, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from analysis.archive import migrations
from analysis.archive.records import digest

WORKING = ".mercafresh"
MANIFEST = Path(WORKING, "manifest")
"""It has a line for each file: a SHA-256, two spaces and a name."""


@dataclass(frozen=True)
class Manifest:
    folder: Path
    entries: frozenset[tuple[str, str]]
    """Each is a name, and a hash that a run gave that file."""

    @classmethod
    def of(cls, folder: Path, replacing: Container[str] = ()) -> Self:
        """`replacing` names the charts that are about to be written."""
        if not (path := folder / MANIFEST).is_file():
            return cls(folder, frozenset(migrations.manifest_of(folder, replacing, _hash)))
        lines = (each.partition("  ") for each in path.read_text(errors="replace").splitlines())
        return cls(folder, frozenset((name, sha256) for sha256, _, name in lines))

    @property
    def hashes(self) -> set[str]:
        return {sha256 for _, sha256 in self.entries}

    def is_ours(self, name: str) -> bool:
        return (self.folder / name).is_file() and any(each == name for each, _ in self.entries)

    def is_untouched(self, name: str) -> bool:
        return self.is_ours(name) and (name, _hash(self.folder / name)) in self.entries

    def announce(self, files: Iterable[Path]) -> set[tuple[str, str]]:
        """Add files that are about to land. The older hashes stay, in case they do not."""
        added = {(each.name, _hash(each)) for each in files}
        self.write(self.entries | added)
        return added

    def settle(self, landed: set[tuple[str, str]]) -> None:
        """Keep the entries of the files that have landed, and of others that are still there."""
        replaced = {name for name, _ in landed}
        others = {e for e in self.entries if e[0] not in replaced and self.is_ours(e[0])}
        self.write(landed | others)

    def write(self, entries: Iterable[tuple[str, str]], folder: Path | None = None) -> None:
        path = (folder or self.folder) / MANIFEST
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{os.getpid()}")
        partial.write_text("".join(f"{sha256}  {name}\n" for name, sha256 in sorted(entries)))
        partial.replace(path)


def _hash(path: Path) -> str:
    """Charts travel through git, which may change their line endings."""
    if path.suffix != ".svg":
        return digest(path)
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
