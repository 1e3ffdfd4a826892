"""Where a table comes from: a file, or a DataFrame that was given to `analysis.run`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True, eq=False)
class InMemory:
    frame: Any
    key: str

    def __str__(self) -> str:
        return f"the DataFrame given as {self.key}"


Source = Path | InMemory
