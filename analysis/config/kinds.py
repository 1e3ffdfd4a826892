"""The kinds of study. Each is the same machine with another payoff.

docs/contributing.md says how to add one.
"""

import re
from dataclasses import dataclass
from typing import Literal

NOTHING = "(?!)"
"""A pattern that matches no text."""


def share_of_column(stake: str) -> tuple[float, str]:
    """
    >>> share_of_column("4,5 % of LOAN"), share_of_column("LOAN")
    ((0.045, 'LOAN'), (1.0, 'LOAN'))
    """
    found = re.fullmatch(r"(?i)(\d+(?:[.,]\d+)?) ?% of +(.+)", stake)
    return (float(found[1].replace(",", ".")) / 100, found[2]) if found else (1.0, stake)


@dataclass(frozen=True)
class Stake:
    field: Literal["value", "save_rate", "cost", "margin", "offer", "take_up"]
    """The field of `Payoff` that it fills."""
    hint: str
    """What `init` writes beside it."""
    is_needed: bool = True


@dataclass(frozen=True)
class Kind:
    stakes: dict[str, Stake]
    """The keys of `economics` that fill the payoff."""
    action: str
    """What is done to someone on the list. It also names the list's file."""
    needs_control_group: bool
    """Whether the action may fail, so that a control group is needed to measure it."""
    sample: str = "grocer"
    """The folder of data/ that `init` copies when it is given no file."""
    outcome_names: str = NOTHING
    """A pattern for the words by which `init` knows the bad outcome, in a name or a label."""
    good_names: str = NOTHING
    """Likewise for the good one."""
    good_labels: str = NOTHING
    """Further words for the good one, which as a column's name would say too little."""
    column_names: str | None = None
    """A pattern for the columns that mark a file as one of this kind."""
    protected_names: str | None = None
    """A pattern for the columns that `init` proposes to keep from the models."""

    @property
    def levers(self) -> dict[str, str]:
        return {key: stake.field for key, stake in self.stakes.items()}

    @property
    def list_name(self) -> str:
        return f"{self.action}-list"


KINDS = {
    "retention": Kind(
        stakes={
            "contact_cost": Stake("cost", "what one call costs"),
            "customer_value": Stake("value", "the margin from keeping one leaver, or its column"),
            "save_rate": Stake("save_rate", "the share of leavers that a call keeps, from 0 to 1"),
            "offer_cost": Stake("offer", "optional: paid for each who takes the offer", False),
            "take_up": Stake("take_up", "with it: the share of loyal customers who do", False),
        },
        action="call",
        needs_control_group=True,
        outcome_names=r"churn\w*|left|leaver|exited|cancel\w*|attrit\w*|baja|abandono|lapsed|lost",
        good_names=r"retained|stay\w*|renewed",
        good_labels=r"active|activo|existing|current|loyal",
    ),
    "lending": Kind(
        stakes={
            "default_loss": Stake("value", "what one default loses: 5000, a column, or 45% of one"),
            "good_margin": Stake("margin", "what one good loan earns, or its column"),
        },
        action="decline",
        needs_control_group=False,
        sample="loans",
        outcome_names=r"bad|default\w*|charged? ?off|written off|impago|moroso|mora",
        good_names=r"repaid|fully paid|good",
        good_labels=r"paid(?: off| full)?",
        column_names=(
            r"loans?|credits?|debt\w*|interest|int rate|instal+ments?|delinq\w*|collateral|borrower"
            r"|mortgage|fico|dti|prestamo|credito|deuda"
        ),
        protected_names=(
            r"sex|sexo|gender|genero|marital|married|marriage|estado civil|race|ethnic\w*"
            r"|religio\w*|nationality|nacionalidad|foreign|disab\w*|pregnan\w*|orientation"
        ),
    ),
}
