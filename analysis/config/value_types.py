"""The kinds of value that study.yml holds, each as people write it."""

import os
import re
from collections.abc import Mapping
from datetime import date
from numbers import Real
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationInfo,
    model_validator,
)

from analysis.errors import suggest
from analysis.files.locations import InMemory, Location

LARGEST_AMOUNT = 1e15


def _beside_the_study(path: Path, info: ValidationInfo) -> Path:
    return (info.context or Path()) / path.expanduser()


class Folder(NamedTuple):
    """An entry of `previous`."""

    path: Path
    may_be_absent: bool
    """Only a folder of periods may. Any other absent name is a slip, and would lose a period."""


def _folder(value: Any, info: ValidationInfo) -> Folder:
    if not isinstance(value, str | os.PathLike):
        raise ValueError("it must be the path of a folder\nWrite reports/.")
    path = _beside_the_study(Path(value), info)
    is_of_periods = path.name == "reports" or str(value).endswith(("/", "\\"))
    return Folder(path, is_of_periods and path.parent.name != "reports")


def _file_or_frame(value: Any, info: ValidationInfo) -> Location:
    if hasattr(value, "iloc") and hasattr(value, "reset_index"):  # pandas is not imported here
        return InMemory(value, info.field_name or "")
    if not isinstance(value, str | os.PathLike):
        raise ValueError(
            "it must be the path of a file\nFrom Python, a pandas DataFrame will do too."
        )
    return _beside_the_study(Path(value), info)


class Factory(NamedTuple):
    """A function in a Python file beside the study, which returns a classifier."""

    file: Path
    function: str


def _factory_or_classifier(value: Any, info: ValidationInfo) -> Any:
    if hasattr(value, "fit"):
        return value
    if not (found := re.fullmatch(r"([\w-]+)(?:\.py)?: ?(\w+)", str(value).strip())):
        raise ValueError(
            "it is neither a function's name nor a classifier\n"
            "Write ours:make, for make() in ours.py. From Python, give the classifier itself."
        )
    return Factory(_beside_the_study(Path(f"{found[1]}.py"), info), found[2])


def _from_percent(value: Any) -> Any:
    is_percent = isinstance(value, str) and value.endswith("%")
    return float(value[:-1]) / 100 if is_percent else value


def _unambiguous(value: Any) -> Any:
    """Refuse 2.000 and 2,000, each of which is two in some countries and two thousand in others."""
    if isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}(?:[.,]\d{3})+", value.strip()):
        whole = re.sub("[.,]", "", value.strip())
        raise ValueError(
            f"it can be read in two ways\nWrite {whole} for that many. For a decimal, use a point "
            "with more or fewer than three digits after it."
        )
    return value


def _amount_or_column(value: Any) -> Any:
    _unambiguous(value)
    try:
        amount = float(value)
    except TypeError, ValueError:
        return value
    if not 0 <= amount <= LARGEST_AMOUNT:
        raise ValueError("it must be an amount of 0 or more, or the name of a column")
    return amount


def _as_list(value: Any) -> Any:
    """One name or several, each once. From Python, a label may come as 1 or True."""
    names = list(value) if isinstance(value, list | tuple | set) else [value]
    is_names = all(isinstance(name, str | Real) for name in names)
    return list(dict.fromkeys(map(str, names))) if is_names else value


def is_empty(value: Any) -> bool:
    return value is None or isinstance(value, str) and value in ("", "~", "null")


def _one_or_several(labels: tuple[str, ...]) -> str | list[str]:
    return labels[0] if len(labels) == 1 else list(labels)


def _one_or_more(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _first_and_last(value: Any) -> tuple[date, date]:
    ends = re.split(r"\s+to\s+", str(value).strip(), maxsplit=1)
    try:
        first, last = (date.fromisoformat(each[:10]) for each in (ends[0], ends[-1]))
    except ValueError:
        first = last = date.min
    if not date(1970, 1, 1) < first <= last < date(2100, 1, 1) or max(map(len, ends)) > 19:
        raise ValueError("it is no run of days\nWrite 2026-10-01 to 2026-10-13, or one day.")
    return first, last


File = Annotated[Path, AfterValidator(_beside_the_study)]
Files = Annotated[tuple[File, ...], BeforeValidator(_one_or_more)]
Folders = Annotated[
    tuple[Annotated[Folder, PlainValidator(_folder)], ...], BeforeValidator(_one_or_more)
]
Table = Annotated[Location, PlainValidator(_file_or_frame)]
Tables = Annotated[tuple[Table, ...], BeforeValidator(_one_or_more)]
Classifier = Annotated[
    Any,
    PlainValidator(_factory_or_classifier),
    PlainSerializer(lambda e: f"{e.file.stem}:{e.function}" if isinstance(e, Factory) else repr(e)),
]
Names = Annotated[tuple[str, ...], BeforeValidator(_as_list)]
Labels = Annotated[Names, PlainSerializer(_one_or_several)]
PartRate = Annotated[float, Field(ge=0, lt=1), BeforeValidator(_from_percent)]
Rate = Annotated[float, Field(ge=0, le=1), BeforeValidator(_from_percent)]
OpenRate = Annotated[float, Field(gt=0, lt=1), BeforeValidator(_from_percent)]
Count = Annotated[int, BeforeValidator(_unambiguous)]
Day = date
DayRun = Annotated[
    tuple[date, date],
    PlainValidator(_first_and_last),
    PlainSerializer(lambda run: f"{run[0]} to {run[1]}"),
]
DayRuns = Annotated[tuple[DayRun, ...], BeforeValidator(_one_or_more)]
Days = Annotated[Count, Field(ge=1, le=3650)]
Cost = Annotated[float, Field(ge=0, le=LARGEST_AMOUNT), BeforeValidator(_unambiguous)]
Amount = Annotated[float | str, BeforeValidator(_amount_or_column)]


class Block(BaseModel):
    """A block of study.yml, such as `economics`."""

    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, str_strip_whitespace=True, coerce_numbers_to_str=True
    )

    @model_validator(mode="before")
    @classmethod
    def _known_and_filled(cls, given: Any) -> Any:
        """Refuse unknown keys, and treat a key with nothing after it as absent."""
        if not isinstance(given, Mapping):
            raise ValueError("it must hold lines of the form key: value")
        for key in given:
            if key not in cls.model_fields:
                raise ValueError(
                    f'the key "{key}" is unknown\n{suggest(str(key), cls.model_fields)}'
                )
        return {key: value for key, value in given.items() if not is_empty(value)}
