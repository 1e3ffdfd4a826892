"""Models are fitted side by side in joblib's threads, each on one core.

So no figure depends on the number of cores, and no data is copied between processes.
"""

import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from importlib import import_module

from threadpoolctl import ThreadpoolController

FALSE_ALARM = "`sklearn.utils.parallel.delayed` should be used with"


@cache
def _pools() -> ThreadpoolController:
    """It controls only the libraries that are loaded by then, so scikit-learn's come first."""
    import_module("sklearn")
    return ThreadpoolController()


def on_one_core() -> AbstractContextManager:
    """For each task, since OpenMP keeps its limit by thread."""
    return _pools().limit(limits=1, user_api="openmp")


@contextmanager
def side_by_side() -> Iterator[None]:
    """For a whole study.

    scikit-learn swaps the global warning filters as it works, so threads can catch each other
    with none set, which it takes for a misuse. Warnings are gathered here, and the real ones are
    given again at the end.
    """
    with _pools().limit(limits=1), warnings.catch_warnings(record=True) as caught:
        warnings.resetwarnings()
        warnings.simplefilter("always")
        yield
    real = {str(each.message): each for each in caught if FALSE_ALARM not in str(each.message)}
    for each in real.values():
        warnings.warn_explicit(each.message, each.category, each.filename, each.lineno)
