import gc
import os
from pathlib import Path

import pytest

from analysis.output import cache

# Each worker has a core, so threads of its own would only wait for one.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(200_000)

if folder := os.environ.get("MERCAFRESH_PUBLIC_DATA"):
    os.environ["MERCAFRESH_PUBLIC_DATA"] = str(Path(folder).resolve())


@pytest.fixture(autouse=True)
def _own_folder_and_results(tmp_path, tmp_path_factory, monkeypatch):
    """No test writes into the checkout, or meets another's cached results."""
    monkeypatch.chdir(tmp_path)
    results = tmp_path_factory.mktemp("cache")
    monkeypatch.setattr(cache, "folder", lambda: results)
