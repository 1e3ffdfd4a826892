"""Where the document's sources and the samples are: in the wheel, or at the top of a checkout."""

import filecmp
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
ROOT = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parent
SAMPLES = ("grocer", "grocer-next", "loans", "orders", "orders-actions")


def sample(name: str) -> Path:
    return ROOT / "data" / name


def is_sample(history: Path) -> bool:
    """Known by its bytes, so that no setting can mark real data as synthetic, or the reverse."""
    files = (sample(name) / each for name in SAMPLES for each in ("history.csv", "orders.csv.gz"))
    return any(file.is_file() and filecmp.cmp(history, file, shallow=False) for file in files)
