"""The kinds of study. Each is the same machine with another payoff.

To add one, give it an entry here and its words in `analysis.present.words`.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    levers: dict[str, str]
    """Each key that `economics` must have -> the field of `Payoff` that it fills."""
    action: str
    """What is done to someone on the list. It also names the list's file."""
    experiments: bool
    """Whether the action may fail, so that a control group is needed to measure it."""
    sample: str
    """The folder of data/ that `init` copies when it is given no file."""
    outcome_names: str
    """A pattern for the words by which `init` knows the outcome column."""
    protected_names: str | None = None
    """A pattern for the columns that `init` proposes to keep from the models."""

    @property
    def list_name(self) -> str:
        return f"{self.action}-list"


KINDS = {
    "retention": Kind(
        levers={"contact_cost": "cost", "customer_value": "value", "save_rate": "save_rate"},
        action="call",
        experiments=True,
        sample="grocer",
        outcome_names=r"churn\w*|left|exited|cancel\w*|attrit\w*|baja|abandono|lapsed",
    ),
    "lending": Kind(
        levers={"default_loss": "value", "good_margin": "margin"},
        action="decline",
        experiments=False,
        sample="loans",
        outcome_names=r"bad|default\w*|charged off|impago|moroso|mora",
        protected_names=(
            r"sex|sexo|gender|genero|marital|married|marriage|estado civil|race|ethnic\w*"
            r"|religio\w*|nationality|nacionalidad|foreign|disab\w*|pregnan\w*|orientation"
        ),
    ),
}
