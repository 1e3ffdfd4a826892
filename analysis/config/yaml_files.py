"""YAML as analysts write it."""

from pathlib import Path
from typing import Any

import yaml

from analysis.errors import InputError


class _TextLoader(yaml.BaseLoader):
    """Leaves every value as typed, so that `positive: yes` and `period: 2027.10` stay text."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key.value for key, _ in node.value]
        for key, _ in node.value:
            if keys.count(key.value) > 1:
                raise yaml.YAMLError(f'the key "{key.value}" is given twice, so merge the two')
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> Any:
    try:
        return yaml.load(path.read_bytes(), _TextLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            f"{path}, line {mark.line + 1}" if mark else path,
            f"this is not valid YAML: {getattr(error, 'problem', error)}",
            "Save it as UTF-8, indent with spaces, and put quotes round text with : or # in it.",
        ) from None
