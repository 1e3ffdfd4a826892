"""The words of each kind of study. Every sentence and chart takes its nouns and verbs from here."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Words:
    customer: str
    leaver: str
    stayer: str
    leave: str
    left: str
    rate: str
    call: str
    """Both the verb and the noun."""
    calling: str
    called: str
    reaches: str
    reached: str
    campaign: str
    doing_nothing: str
    wasted: str
    """An action on someone who was no risk, in the plural."""
    expectation: str
    """What the list is sorted by when amounts differ between customers."""
    effect: str
    """Finishes the sentence that says how many of those listed would have left."""
    third_figure: tuple[str, str]
    """The third of the four key figures on page one, and its label."""
    luck: str
    stakes: str
    limits: tuple[str, ...]
    levers: dict[str, str]

    @property
    def customers(self) -> str:
        return f"{self.customer}s"

    @property
    def leavers(self) -> str:
        return f"{self.leaver}s"

    @property
    def stayers(self) -> str:
        return f"{self.stayer}s"

    @property
    def calls(self) -> str:
        return f"{self.call}s"


WORDS = {
    "retention": Words(
        customer="customer",
        leaver="leaver",
        stayer="loyal customer",
        leave="leave",
        left="left",
        rate="churn rate",
        call="call",
        calling="calling",
        called="called",
        reaches="reaches",
        reached="reached",
        campaign="campaign",
        doing_nothing="calling nobody",
        wasted="wasted calls",
        expectation="expected profit",
        effect="and we expect to keep {kept}, for a {result} of {profit}",
        third_figure=("{kept}", "customers kept"),
        luck="the luck of who leaves and who is kept",
        stakes=(
            "A call costs {cost}, keeping a leaver gains {value}, and a call keeps {save_rate} "
            "of the leavers that it reaches."
        ),
        limits=("A call keeps the same share of leavers at any risk, and drives nobody away.",),
        levers={
            "contact_cost": "cost of a call",
            "customer_value": "value of a customer",
            "save_rate": "save rate",
            "outcome_rate": "churn rate",
            "capacity": "capacity",
        },
    ),
    "lending": Words(
        customer="applicant",
        leaver="defaulter",
        stayer="good borrower",
        leave="default",
        left="defaulted",
        rate="default rate",
        call="decline",
        calling="declining",
        called="declined",
        reaches="catches",
        reached="caught",
        campaign="round of lending",
        doing_nothing="approving everyone",
        wasted="good loans refused",
        expectation="expected loss",
        effect="and {wasted} would have repaid, for a {result} of {profit} over approving everyone",
        third_figure=("{wasted}", "good loans refused"),
        luck="the luck of who defaults",
        stakes=(
            "A default loses {value} and a good loan earns {margin}. Profit is the gain over "
            "approving everyone."
        ),
        limits=(
            "The history holds only loans that were granted. It says little of applicants whom the "
            "bank has always turned away.",
            "The study does not test whether the cut-off treats groups of people fairly.",
        ),
        levers={
            "default_loss": "loss on a default",
            "good_margin": "margin on a good loan",
            "outcome_rate": "default rate",
            "capacity": "ceiling on declines",
        },
    ),
}
