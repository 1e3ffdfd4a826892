"""The block `economics` of study.yml: the prices of each kind of study, and its actions."""

import re
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator, Field, create_model

from analysis.config.kinds import KINDS
from analysis.config.phrases import action_key
from analysis.config.value_types import Amount, Block, Cost, Count, Days, Rate

MOST_ACTIONS = 8
CONTROL, RESERVE = "control", "reserve"
TAKEN = rf"{CONTROL}|{RESERVE}s?|list|history"
"""Names that the list uses, or its workbook, or Excel."""
SHARED = ("value", "margin")
"""The fields of the payoff that are a customer's, whatever is done about them."""
_TYPES: dict[str, Any] = {"value": Amount, "margin": Amount, "cost": Cost, "save_rate": Rate}
_TYPES |= {"offer": Cost, "take_up": Rate}
FIELDS = {key: field for kind in KINDS.values() for key, field in kind.levers.items()}
"""Each stake of any kind of study -> its field of the payoff."""
_STAKES: dict[str, Any] = {key: (_TYPES[field] | None, None) for key, field in FIELDS.items()}


class Limited(Block):
    capacity: Count | None = Field(None, ge=0, le=10**10)


if TYPE_CHECKING:
    ActionPrices = Limited
else:
    _OWN = {key: each for key, each in _STAKES.items() if FIELDS[key] not in SHARED}
    ActionPrices = create_model("ActionPrices", __base__=Limited, **_OWN)


def _named_apart(actions: dict[str, ActionPrices]) -> dict[str, ActionPrices]:
    """Each names a sheet of the workbook, and a key of the summary."""
    if not 0 < len(actions) <= MOST_ACTIONS:
        raise ValueError(f"it has {len(actions)} actions\nGive from 1 to {MOST_ACTIONS}.")
    folded = list(map(action_key, actions))
    for name in actions:
        if re.fullmatch(TAKEN, name.casefold()) or folded.count(action_key(name)) > 1:
            raise ValueError(f'the name "{name}" is taken\nChoose another.')
        if not re.fullmatch(r"[^\W_][\w -]{0,27}", name):
            raise ValueError(
                f'"{name[:60]}" cannot name a sheet\n'
                "Use up to 28 letters, digits, spaces and dashes."
            )
    return actions


class SharedEconomics(Block):
    """`Economics` adds the stakes of each kind of study."""

    window: str | None = Field(None, max_length=60)
    currency: str = Field("€", max_length=5)
    base: Count | None = Field(None, ge=1, le=10**10)
    capacity: Count | None = Field(None, ge=0, le=10**10)
    margin: Rate | None = None
    horizon_days: Days | None = None
    budget: Cost | None = None
    actions: Annotated[dict[str, ActionPrices], AfterValidator(_named_apart)] | None = None


if TYPE_CHECKING:
    Economics = SharedEconomics
else:
    Economics = create_model("Economics", __base__=SharedEconomics, **_STAKES)
