"""Imports point one way."""

import ast
from graphlib import TopologicalSorter

from analysis.files.shipped import PACKAGE

LAYERS = [
    "errors",
    "files",
    "config",
    "settings",
    "ranking",
    "customers",
    "models",
    "checks",
    "decision",
    "archive",
    "sources",
    "campaign",
    "results",
    "study",
    "api",
    "report",
    "plots",
    "output",
    "document",
    "init",
    "samples",
    "cli",
    "__init__",
    "__main__",
]


def imports():
    """Each module -> the modules of the package that it imports, even inside a function."""
    paths = {
        ".".join(p.relative_to(PACKAGE.parent).with_suffix("").parts): p
        for p in PACKAGE.rglob("*.py")
    }

    def of(path):
        nodes = (n for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.ImportFrom))
        names = (
            each for n in nodes for a in n.names for each in (n.module, f"{n.module}.{a.name}")
        )
        return {name for name in names if name in paths}

    return {name: of(path) for name, path in paths.items()}


def test_there_is_no_circle():
    assert len(list(TopologicalSorter(imports()).static_order())) > 50


def test_no_layer_imports_a_later_one():
    def layer(name):
        return LAYERS.index(name.split(".")[1])

    assert [(a, b) for a, used in imports().items() for b in used if layer(a) < layer(b)] == []
