"""What can come of a call, as the team's sheet and `campaign.results` name it."""

from typing import Annotated

from pydantic import AfterValidator

REACHED, NO_ANSWER, TOOK, REFUSED = RESULTS = (
    "reached",
    "no answer",
    "took the offer",
    "do not call again",
)
NOT_DIALLED = "not dialled"
MEANINGS = (*RESULTS, NOT_DIALLED)


def _meaning(given: str) -> str:
    if (meaning := given.lower().replace("dialed", "dialled")) not in MEANINGS:
        raise ValueError(f"it is no result\nChoose from: {', '.join(MEANINGS)}.")
    return meaning


Meaning = Annotated[str, AfterValidator(_meaning)]
