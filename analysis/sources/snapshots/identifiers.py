"""Columns that say who a customer is, and not what they do. No model sees them."""

import numpy as np
import pandas as pd

from analysis.files.spelling import as_text, named_like
from analysis.files.table import filled

ID_NAMES = r"id|ids|uuid|guid|key|index|row|rownumber|unnamed|customerid|userid|cliente"
NUMBER_NAMES = (
    rf"^id|(?:{ID_NAMES}|no|nr|num|number|numero|ref|code|account|phone|telefono|mobile)(?: \d+)?$"
    r"|^(?:no|nr|num|numero|cod|codigo) (?:de )?(?:cuenta|socio|contrato|tarjeta)"
)
"""The last word says what a column is: `account` is an identifier, and `account_balance` not."""
AMOUNT_NAMES = (
    r"amount|amt|balance|income|salary|revenue|sales|spend\w*|value|price|total|limit|debt|assets"
    r"|turnover|savings|deposits?|worth|saldo|importe|ingresos|valor|bytes|points"
)
PERSONAL_NAMES = (
    r"^name$|^nombre\w*$|^contact name$|surname|forename|apellidos?|dni|nif|iban|ssn|passport"
    r"|(?:first|last|middle|given|family|full|user|customer|client|borrower|holder) ?name"
    r"|^(?:street|street address|home address|address|direccion)$"
)
EMAIL = r"[^@\s]@[^@\s]{1,255}\.\w"
ENOUGH_TO_TELL = 20


def identifier_reason(name: str, cells: pd.Series, numbers: np.ndarray | None) -> str | None:
    """Why this column identifies people, if it does. `numbers` is None for a text column."""
    if numbers is not None:
        return _numbering(name, numbers[~np.isnan(numbers)])
    text = as_text(cells)[filled(cells)]
    distinct = pd.Series(text.unique())
    if distinct.str.contains(EMAIL).sum() > len(distinct) / 4:
        return "e-mail addresses"
    if named_like(name, PERSONAL_NAMES) and len(distinct) > 2:
        return "names or other personal details"
    if len(text) >= ENOUGH_TO_TELL and len(distinct) > len(text) / 2:
        return "an identifier or free text: most values differ"
    return None


def _numbering(name: str, known: np.ndarray) -> str | None:
    if len(known) < ENOUGH_TO_TELL or (known % 1).any():
        return None
    distinct = len(np.unique(known))
    low, high = known.min(), known.max()
    if distinct == len(known) and high - low < 2 * len(known):
        return "a row number or serial number"
    if named_like(name, NUMBER_NAMES) and distinct > 0.9 * len(known):
        return "an identifier, by its name"
    is_one_length = low >= 10**6 and len(f"{low:.0f}") == len(f"{high:.0f}")
    if distinct == len(known) and is_one_length and not named_like(name, AMOUNT_NAMES):
        return "an identifier: long numbers, all different"
    return None
