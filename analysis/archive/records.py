"""A period's folder: the names of its files, and summary.json as a later run reads it."""

import hashlib
import json
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import AliasChoices, AliasPath, BaseModel, Field, ValidationError

from analysis.archive.migrations import migrated
from analysis.config.kinds import KINDS
from analysis.errors import InputError
from analysis.files.limits import check_file
from analysis.ranking.draws import Estimate

FORMAT = 3
SUMMARY, SCORES, RISKS = "summary.json", "scores.csv", "risks.csv"
REFUSALS = "do-not-call-again.csv"
"""All who have told the team so, in any period up to this one."""
REFUSALS_KEY = "do_not_call_again"
"""In a summary: that file's name, its hash and its count."""
SUPERSEDED = "superseded"
"""The folder, within a period's, that keeps its earlier runs."""
SENT_BACK = "results"
"""The folder, within a period's, in which every table is taken for a sheet of the team's."""
REPORTS = Path("reports")
"""Where the periods' folders are, unless --out names another place."""


def _at(*paths: str, default: Any = ...) -> Any:
    """A field that is read from the first of these dotted paths that the summary has."""
    choices = AliasChoices(*(AliasPath(*each.split(".")) for each in paths))
    return Field(default, validation_alias=choices)


class FileRecord(BaseModel):
    file: str
    sha256: str

    @property
    def name(self) -> str:
        return Path(self.file).name

    def find(self, folder: Path) -> Path | None:
        """The file with this hash, in a period's folder or among its superseded runs."""
        paths = [folder / self.name, *sorted(folder.glob(f"{SUPERSEDED}/*/{self.name}"))]
        return next((p for p in paths if p.is_file() and digest(p) == self.sha256), None)


class Promise(BaseModel):
    profit: float
    profit_low: float
    profit_high: float
    precision: float


class MeasuredRate(BaseModel):
    overall: float
    error: tuple[float, float]
    optimism_correction: float = 1.0


class ListResult(BaseModel):
    """A list's row of the ledger, as `follow_up.periods` stores it. docs/settings.md has more."""

    period: str
    outcome_rate: float
    basis: Literal["sales", "stated_value"] = "stated_value"
    days: int | None = None
    horizon_days: int | None = None
    closed: bool = True
    promised_profit: float
    promised_profit_low: float
    promised_profit_high: float
    comparable: bool = True
    """Whether that promise is for the days that were measured."""
    spent: float | None = None
    spent_by_sheet: bool = False
    dialled: int | None = None
    took_offer: int | None = None
    extra_margin: float | None = None
    offers_in_margin: float | None = None
    """Where the log is net of offers: the part of them that `extra_margin` has lost already."""
    realised_profit: float | None
    realised_profit_low: float | None
    realised_profit_high: float | None
    actions: dict[str, ListResult] = {}
    """Each action's own row, which this one sums. It is empty for the kind's usual one alone."""

    @property
    def promised(self) -> Estimate:
        return Estimate(self.promised_profit, self.promised_profit_low, self.promised_profit_high)

    @property
    def realised(self) -> Estimate | None:
        value, low, high = self.realised_profit, self.realised_profit_low, self.realised_profit_high
        return None if value is None or low is None or high is None else Estimate(value, low, high)

    @property
    def is_final(self) -> bool:
        """A row from before format 3 has no `extra_margin`, and is measured again if it can be."""
        is_unmeasurable = self.realised is None and self.spent is not None
        return self.closed and (self.extra_margin is not None or is_unmeasurable)


class ActionRecord(BaseModel):
    """An entry of `actions`. Among several, each also has what the summary's top has of one."""

    spent: float
    profit: float
    save_rate: float
    profit_low: float | None = None
    profit_high: float | None = None
    precision: float | None = None
    promised_margin: dict[int, float] = {}
    save_rates: dict[str, Any] | None = None
    measured_rate: MeasuredRate | None = None


class Record(BaseModel):
    """The entries of a summary that later runs depend on."""

    period: str
    kind: str
    title: str = _at("settings.title")
    id_column: str | None = _at("settings.data.id", "settings.data.person", default=None)
    history_hash: str = _at("inputs.orders", "inputs.history")
    customers: int
    leavers: int
    forecast_outcome_rate: float
    promise: Promise = _at("operating_points.recommended")
    economics: dict[str, Any] = _at("settings.economics")
    lapse_days: int | None = _at("settings.data.lapse_days", default=None)
    horizon_days: int | None = _at("orders.horizon_days", default=None)
    actions: dict[str, ActionRecord] = {}
    promised_margin: dict[int, float] = _at("list.promised_margin", default={})
    """Days -> the margin that the list was promised to bring within them."""
    issued: FileRecord | None = _at("list", default=None)
    day: date | None = _at("list.date", "settings.data.current_date", default=None)
    """The day on which the list's customers were described, if it is on record."""
    save_rate: float | None = _at("list.save_rate", default=None)
    """The list's own, if it was measured or varied by group."""
    save_rates: dict[str, Any] | None = None
    measured_rate: MeasuredRate | None = None
    segments: dict[str, dict[str, Any]] = {}
    refusals: FileRecord | None = _at(REFUSALS_KEY, default=None)
    refusal_count: int = _at(f"{REFUSALS_KEY}.ids", default=0)
    open_lists: dict[str, date] = {}
    early_sheets: dict[str, dict[str, Any]] = {}
    trials: list[dict[str, Any]] = _at("follow_up.trials", default=[])
    results: list[ListResult] = _at("follow_up.periods", default=[])

    @property
    def follows(self) -> list[str]:
        """The periods that it knew of."""
        return [*(each["period"] for each in self.trials), *self.open_lists]

    @property
    def action_names(self) -> list[str]:
        return list(self.actions) or [KINDS[self.kind].action]

    def of_action(self, name: str) -> Self:
        """As if the period had had only this action."""
        prices = self.economics.get("actions", {}).get(name, {})
        changes: dict[str, Any] = {"economics": self.economics | prices}
        if own := self.actions.get(name):
            changes["actions"] = {name: own}
        if own and own.precision is not None:
            changes |= own.model_dump(include={"promised_margin", "save_rates"}) | {
                "promise": Promise(**own.model_dump()),
                "measured_rate": own.measured_rate,
                "save_rate": own.save_rate if own.measured_rate else None,
            }
        return self.model_copy(update=changes)

    def without(self, periods: Container[str]) -> Self:
        """As if it had never known of these."""
        changes = {
            "trials": [each for each in self.trials if each["period"] not in periods],
            "results": [each for each in self.results if each.period not in periods],
            "open_lists": {n: each for n, each in self.open_lists.items() if n not in periods},
        }
        return self.model_copy(update=changes)


def digest(path: Path) -> str:
    with check_file(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_summary(path: Path) -> dict[str, Any]:
    """All of it, with the keys of today's format. Its `format` stays as it was stored."""
    if not path.is_file():
        raise InputError(path, "no such file", "Check the path, or restore the file from git.")
    try:
        summary = json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(path, f"it is not JSON ({error})", "Restore it from git.") from None
    if not isinstance(summary, dict) or not isinstance(summary.get("format"), int):
        raise InputError(path, "it is not a study's summary", f"Name a {SUMMARY} of this product.")
    if summary["format"] > FORMAT:
        raise InputError(
            path, f"its format, {summary['format']}, is newer than this release", "Upgrade."
        )
    return migrated(summary)


def read_record(path: Path) -> Record:
    try:
        return Record.model_validate(read_summary(path))
    except ValidationError as error:
        raise _garbled(path, ".".join(map(str, error.errors()[0]["loc"]))) from None


def records_among(paths: Iterable[Path]) -> Iterator[tuple[Path, Record]]:
    """Those that are summaries of this product. Any other may be anybody's file."""
    for path in paths:
        with suppress(InputError, OSError):
            yield path, read_record(path)


def period_folder(folder: Path) -> Path:
    """The folder itself or, for a superseded run, that of its period."""
    return folder.parents[1] if folder.parent.name == SUPERSEDED else folder


def _garbled(path: Path, key: object) -> InputError:
    return InputError(path, f"it lacks or garbles {key}", "Restore it from git.")
