"""The words of each kind of study. Sections and charts take their nouns and verbs from here."""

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
    expectation: str
    """What the list is sorted by when amounts differ between customers."""
    profit: str
    make: str
    """What a list does, before its amount of money."""
    makes: str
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

    def all(self) -> dict[str, str]:
        """Each word by its name, and with a capital under that name with a capital."""
        names = [
            *(name for name in vars(self) if name != "levers"),
            "customers",
            "leavers",
            "stayers",
            "calls",
        ]
        words = {name: getattr(self, name) for name in names}
        return words | {name.capitalize(): word.capitalize() for name, word in words.items()}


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
        expectation="expected profit",
        profit="profit",
        make="make",
        makes="makes",
        levers={
            "contact_cost": "cost of a call",
            "customer_value": "value of a customer",
            "save_rate": "save rate",
            "offer_cost": "cost of the offer",
            "take_up": "take-up by loyal customers",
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
        expectation="expected net loss",
        profit="net loss avoided",
        make="avoid a net loss of",
        makes="avoids a net loss of",
        levers={
            "default_loss": "loss on a default",
            "good_margin": "margin on a good loan",
            "outcome_rate": "default rate",
            "capacity": "ceiling on declines",
        },
    ),
}
