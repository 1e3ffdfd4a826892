"""study.yml -> checked, frozen settings."""

import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    PrivateAttr,
    ValidationError,
    model_validator,
)

from analysis.config.call_outcomes import Meaning
from analysis.config.economics import FIELDS, ActionPrices, Economics
from analysis.config.kinds import KINDS, Kind, share_of_column
from analysis.config.phrases import Phrases, own_phrases
from analysis.config.value_types import (
    Block,
    Classifier,
    Count,
    Day,
    DayRuns,
    Days,
    Files,
    Folders,
    Labels,
    Names,
    OpenRate,
    PartRate,
    Rate,
    Table,
    Tables,
    is_empty,
)
from analysis.config.yaml_files import read_yaml
from analysis.errors import InputError, suggest
from analysis.files.locations import Location, files_in

MODELS = ("logistic", "tree", "forest", "boosting", "svm", "splines", "blend")
MODELS_FOR_ORDERS = ("logistic", "tree", "boosting", "splines", "blend")
"""On two shops' orders, the other two took three quarters of the time and ranked no better."""
SHEET = r"id|result|reason_[123]|rank|risk|expected_profit|action|planned|value|person"
"""The columns of the team's sheet."""
DEFAULT_SEED = 2027


class Experiment(Block):
    column: str
    called: Annotated[Labels, Field(min_length=1)] | None = None
    control: Annotated[Labels, Field(min_length=1)]
    arms: dict[str, Annotated[Labels, Field(min_length=1)]] | None = None

    @property
    def treated(self) -> dict[str, tuple[str, ...]]:
        """The labels of each arm but the control group, by their key under data.experiment."""
        arms = {f"arms.{name}": labels for name, labels in (self.arms or {}).items()}
        return {"called": self.called} if self.called else arms

    @model_validator(mode="after")
    def _has_arms(self) -> Self:
        if bool(self.called) == bool(self.arms):
            raise ValueError("it needs called or arms, and not both\nGive one of them.")
        return self


class Data(Block):
    history: Table | None = None
    current: Table | None = None
    orders: Tables = ()
    customers: Table | None = None
    call_results: Tables = ()
    id: str | None = None
    person: str | None = None
    date: str | None = None
    amount: Annotated[Names, Field(max_length=2)] = ()
    net_of_offers: bool = False
    order_id: str | None = None
    keep: dict[str, Annotated[Names, Field(min_length=1)]] = {}
    skip_days: DayRuns = ()
    customers_id: str | None = None
    lapse_days: Days | None = None
    outcome_days: Days | None = None
    as_of: Day | None = None
    outcome: str = ""
    positive: Labels = ()
    negative: Names = ()
    true_rate: OpenRate | None = None
    ignore: Names = ()
    allow: Names = ()
    scores: Names = ()
    text: Names = ()
    blanks: Names = ()
    accept_drift: Names = ()
    segments: Annotated[Names, Field(max_length=12)] = ()
    experiment: Experiment | None = None
    labels: dict[str, Annotated[str, Field(min_length=1, max_length=80)]] = {}
    decimal: Literal[".", ","] | None = None
    date_order: Literal["day-first", "month-first"] | None = None
    history_sheet: str | None = None
    current_sheet: str | None = None
    history_date: Day | None = None
    current_date: Day | None = None

    @property
    def source(self) -> Location:
        """The file that the past comes from, or the first of several."""
        source = self.orders[0] if self.orders else self.history
        assert source is not None
        return source

    def require_the_keys_of_one_source(self) -> None:
        """The past comes from orders, from several snapshots, or from one."""
        needed = ["history", "outcome", "positive"]
        foreign = dict.fromkeys(ONLY_WITH_ORDERS, "needs data.orders")
        if self.orders:
            needed = ["id", "date", "lapse_days"]
            foreign = dict.fromkeys(ONLY_WITH_A_HISTORY, "has no place beside data.orders")
        elif self.date:
            needed.append("outcome_days")
        else:
            foreign |= dict.fromkeys(["outcome_days", "as_of"], "needs data.date")
        if missing := [f"data.{key} is missing" for key in needed if not getattr(self, key)]:
            raise ValueError("; ".join(missing) + "\nAdd it, with its value.")
        if given := [key for key in foreign if getattr(self, key)]:
            raise ValueError(f"data.{given[0]} {foreign[given[0]]}\nTake it out.")
        if self.date and self.history_date:
            raise ValueError("data.date gives each row its day\nTake out data.history_date.")


ONLY_WITH_ORDERS = (
    *("customers", "customers_id", "amount", "lapse_days"),
    *("order_id", "keep", "skip_days", "net_of_offers"),
)
ONLY_WITH_A_HISTORY = (
    *("history", "current", "outcome", "positive", "negative", "true_rate", "person", "scores"),
    *("outcome_days", "history_date", "current_date", "experiment"),
)


class Targets(Block):
    recall: Rate = 0.80
    false_positive_rate: Rate | None = None
    rare_rate: OpenRate = 0.02


class Campaign(Block):
    control_share: PartRate = 0.10
    do_not_call: Table | None = None
    carry: Names = ()
    rest_days: Annotated[Count, Field(ge=0, le=3650)] | None = None
    results: dict[Annotated[str, Field(min_length=1)], Meaning] = {}
    one_save_rate: bool = False
    accept_unmatched: bool = False
    accept_missing: bool = False
    accept_previous: bool = False


class Settings(Block):
    title: str = Field(max_length=200)
    period: str = Field("", max_length=60)
    kind: str = "retention"
    seed: int = Field(DEFAULT_SEED, ge=0, lt=2**32)
    data: Data
    models: Names = MODELS
    estimators: dict[Annotated[str, Field(min_length=1, max_length=40)], Classifier] | None = None
    economics: Economics
    targets: Targets = Targets()
    campaign: Campaign = Campaign()
    previous: Folders = ()
    issued_list: Files = ()
    _own_phrases: dict[str, str] = PrivateAttr({})

    @property
    def rules(self) -> Kind:
        return KINDS[self.kind]

    @property
    def phrases(self) -> Phrases:
        return Phrases(self.kind, self._own_phrases, list(self.economics.actions or ()))

    @property
    def actions(self) -> dict[str, Settings]:
        """For each action, in order: the study as it would be with that one alone."""

        def alone(name: str, prices: ActionPrices) -> Settings:
            economics = self.economics.model_copy(update={"actions": {name: prices}})
            return self.model_copy(update={"economics": economics})

        given = self.economics.actions
        return {n: alone(n, e) for n, e in given.items()} if given else {self.rules.action: self}

    @property
    def prices(self) -> Economics:
        """`economics` with the first action's own prices and capacity in their usual places."""
        first = next(iter((self.economics.actions or {}).values()), None)
        return self.economics.model_copy(update=dict(first)) if first else self.economics

    @property
    def arms(self) -> list[str]:
        """The actions that the history's experiment tried, in the order of its arms."""
        if (experiment := self.data.experiment) is None:
            return []
        return list(experiment.arms or self.actions)

    @property
    def levers(self) -> dict[str, str]:
        """Each key of `economics` that the first action uses -> its field of the payoff."""
        return {
            key: stake.field
            for key, stake in self.rules.stakes.items()
            if stake.is_needed or getattr(self.prices, key) is not None
        }

    @property
    def stakes(self) -> dict[str, Any]:
        """Each field of the payoff -> its amount, the column that holds it, or None if measured."""
        return {field: getattr(self.prices, key) for key, field in self.levers.items()}

    @property
    def stake_columns(self) -> list[str]:
        named = (s for s in self.stakes.values() if isinstance(s, str))
        return list(dict.fromkeys(share_of_column(each)[1] for each in named))

    @property
    def files(self) -> dict[str, Path]:
        """Each file of customers, by its key. The one that the past comes from is first."""
        data = self.data
        given = {
            "history": [data.history],
            "current": [data.current],
            "orders": data.orders,
            "customers": [data.customers],
            "do_not_call": [self.campaign.do_not_call],
            "call_results": data.call_results,
        }
        found: dict[str, Path] = {}
        for key, sources in given.items():
            paths = (each for each in sources if isinstance(each, Path))
            files = (file for path in paths for file in files_in(path) or [path])
            found |= {f"{key}_{n}" if n > 1 else key: file for n, file in enumerate(files, start=1)}
        return found

    @property
    def trains(self) -> bool:
        return bool(self.models or self.estimators)

    @property
    def by_person(self) -> bool:
        """Whether a person's rows get one action. A call reaches a person; a decline, one loan."""
        return bool(self.data.person) and self.rules.needs_control_group

    @property
    def control_share(self) -> float:
        return self.campaign.control_share if self.rules.needs_control_group else 0.0

    @property
    def _has_a_past(self) -> bool:
        return any(each.path.exists() or not each.may_be_absent for each in self.previous)

    @model_validator(mode="before")
    @classmethod
    def _models_for_orders(cls, given: Any) -> Any:
        data = given.get("data") if isinstance(given, Mapping) else None
        has_orders = isinstance(data, Mapping) and not is_empty(data.get("orders"))
        is_default = has_orders and is_empty(given.get("models"))
        return {**given, "models": MODELS_FOR_ORDERS} if is_default else given

    @model_validator(mode="after")
    def _economics_fit_the_kind(self) -> Self:
        if self.kind not in KINDS:
            raise ValueError(f'the kind "{self.kind}" is unknown\n{suggest(self.kind, KINDS)}')
        chosen = [key for key in ("actions", "budget") if getattr(self.economics, key) is not None]
        if chosen and not self.rules.needs_control_group:
            raise ValueError(
                f"a {self.kind} study has one action, {self.rules.action}, and no budget\n"
                f"Take out economics.{chosen[0]}."
            )
        levers = self.rules.levers
        given = [*each for each in (self.economics, *(self.economics.actions or {}).values())]
        if foreign := [k for k, each in given if k in FIELDS.keys() - levers and each is not None]:
            raise ValueError(
                f"economics.{foreign[0]} has no place in a {self.kind} study\n"
                f"Give {', '.join(levers)} instead, or change kind."
            )
        return self

    @model_validator(mode="after")
    def _fits_its_source(self) -> Self:
        data, economics, is_fallible = self.data, self.economics, self.rules.needs_control_group
        data.require_the_keys_of_one_source()
        if not (self.period or data.orders):
            raise ValueError("period is missing\nAdd it, as in 2027-Q1.")
        if data.experiment and (data.date or data.true_rate or not is_fallible):
            raise ValueError(
                "data.experiment is one campaign of calls, with all its customers\n"
                "Take out data.date, data.true_rate and kind."
            )
        if data.orders and not is_fallible:
            raise ValueError("data.orders makes a retention study\nTake out kind.")
        if economics.margin is not None and not data.amount:
            raise ValueError(
                "economics.margin is a share of the sales in data.orders\n"
                "Name their column in data.amount, or give economics.customer_value instead."
            )
        if economics.horizon_days and economics.horizon_days < (data.lapse_days or math.inf):
            raise ValueError(
                "economics.horizon_days needs data.orders, and must cover a whole lapse\n"
                "Make it at least data.lapse_days, or take it out."
            )
        return self

    @model_validator(mode="after")
    def _actions_are_clear(self) -> Self:
        economics, experiment = self.economics, self.data.experiment
        beside = [key for key in ActionPrices.model_fields if getattr(economics, key) is not None]
        if economics.actions and beside:
            raise ValueError(
                f"economics.{beside[0]} has no place beside economics.actions\n"
                "Give it under each action that it is for."
            )
        if experiment and experiment.called and len(self.actions) > 1:
            raise ValueError(
                "data.experiment.called does not say which action was tried\n"
                "Give arms in its place, as in {email: Mail, call: Phone}."
            )
        if unknown := [name for name in self.arms if name not in self.actions]:
            raise ValueError(
                f'data.experiment.arms: "{unknown[0]}" is not under economics.actions\n'
                + suggest(unknown[0], self.actions)
            )
        return self

    @model_validator(mode="after")
    def _has_every_price(self) -> Self:
        if self.economics.margin is not None and self.stakes["value"]:
            value = next(key for key, field in self.levers.items() if field == "value")
            raise ValueError(
                f"economics.margin and economics.{value} both say what a leaver is worth\n"
                f"Keep margin to measure that from the orders, or {value} to state it."
            )
        unset = [*each._unset(name, name in self.arms) for name, each in self.actions.items()]
        if unset:
            names = ", ".join(f"economics.{key}" for key in dict.fromkeys(unset))
            raise ValueError(f"no value for {names}\nFill in your own figures.")
        return self

    def _unset(self, action: str, is_tried: bool) -> list[str]:
        """An experiment, perhaps an earlier one, measures the save rate, and a log the value."""
        keys, stakes = {field: key for key, field in self.rules.levers.items()}, self.stakes
        if "offer" in stakes or "take_up" in stakes:  # each needs the other
            stakes = stakes | {each: stakes.get(each) for each in ("offer", "take_up")}
        is_carried = self._has_a_past and not self.data.experiment
        is_measured = {
            "save_rate": is_tried or is_carried,
            "value": self.economics.margin is not None,
        }
        keys |= {"value": "margin"} if self.data.amount else {}
        unset = [keys[f] for f, each in stakes.items() if each is None and not is_measured.get(f)]
        own = f"actions.{action}." if self.economics.actions else ""
        return [own + key if key in ActionPrices.model_fields else key for key in unset]

    @model_validator(mode="after")
    def _something_to_compare(self) -> Self:
        data = self.data
        if unknown := [name for name in self.models if name not in MODELS]:
            raise ValueError(f'models: "{unknown[0]}" is unknown\n{suggest(unknown[0], MODELS)}')
        if not (self.trains or data.scores or data.orders):
            raise ValueError("models is empty\nName a model, or a column under data.scores.")
        return self

    @model_validator(mode="after")
    def _each_model_has_its_own_name(self) -> Self:
        data, own = self.data, list(self.estimators or ())
        names = [*self.models, *data.scores, *own]
        taken = ["id", "part", "outcome", "weight", "value", *names, *(f"{n}_risk" for n in names)]
        taken += [key for key in ("person", "date") if getattr(data, key)]
        if twice := [n for n in own if n in (*MODELS, "recency") or taken.count(n) > 1]:
            raise ValueError(f'estimators: the name "{twice[0]}" is taken\nChoose another.')
        if twice := [name for name in data.scores if taken.count(name) > 1]:
            raise ValueError(
                f'data.scores: scores.csv already has a column "{twice[0]}"\n'
                "Rename that column in your file."
            )
        return self

    @model_validator(mode="after")
    def _can_write_a_list(self) -> Self:
        if re.search(r'[/\\:*?"<>|\x00-\x1f]|^\.', self.period):
            raise ValueError(f'period "{self.period}" cannot name a folder\nWrite it like 2027-Q1.')
        if taken := [name for name in self.campaign.carry if re.fullmatch(SHEET, name.lower())]:
            raise ValueError(
                f'campaign.carry: the list already has a column "{taken[0]}"\n'
                "Rename it in your file."
            )
        if self.campaign.carry and not (self.data.current or self.data.customers):
            raise ValueError(
                "campaign.carry copies columns from data.current, or from data.customers\n"
                "Give that file."
            )
        return self

    @model_validator(mode="after")
    def _can_join_other_files(self) -> Self:
        joins = {"previous": self.previous, "campaign.do_not_call": self.campaign.do_not_call}
        for key, path in joins.items():
            if path and not (self.data.id or self.data.person):
                raise ValueError(f"{key} joins customers by id\nName that column in data.id.")
        return self

    @model_validator(mode="after")
    def _has_earlier_calls(self) -> Self:
        of_calls = {
            "data.call_results": self.data.call_results,
            "campaign.rest_days": self.campaign.rest_days,
        }
        for key, given in {"issued_list": self.issued_list, **of_calls}.items():
            if given and not self.previous:
                raise ValueError(f"{key} needs previous\nSet previous: reports/, or name a period.")
            if given and key in of_calls and not self.rules.needs_control_group:
                raise ValueError(f"a {self.kind} study makes no calls\nTake out {key}.")
        return self


def load(path: Path) -> Settings:
    if not path.is_file():
        raise InputError(path, "no such file", "Run `mercafresh init`, or name your study file.")
    return validate(read_yaml(path), path, path.parent)


def validate(content: Any, where: object, folder: Path) -> Settings:
    """Check the content of a study. Its paths start at `folder`."""
    try:
        settings = Settings.model_validate(content, context=folder)
    except ValidationError as error:
        causes, remedies = zip(*map(_explain, error.errors()[:5]), strict=True)
        raise InputError(where, ";\n  ".join(causes), " ".join(dict.fromkeys(remedies))) from None
    settings._own_phrases = own_phrases(folder, settings.kind)
    return settings


def _explain(fault: Any) -> tuple[str, str]:
    key = ".".join(
        each
        for each in fault["loc"][: 4 if fault["loc"][1:2] == ("actions",) else 3]
        if str(each).isidentifier()
    )
    if fault["type"] == "missing":
        return f"{key} is missing", "Add it, with its value."
    message = fault["msg"].removeprefix("Value error, ").replace("Input should", "it must")
    cause, _, remedy = message.partition("\n")
    if key and isinstance(fault["input"], str):
        key = f'{key} is "{fault["input"][:60]}"'
    return (
        f"{key}: {cause}" if key else cause,
        remedy or "Correct it. Numbers are plain, like 1500 or 0.30.",
    )
