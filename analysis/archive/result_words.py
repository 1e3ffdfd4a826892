"""An agent's words for how a call went -> one of the results that the study counts."""

import re
from collections.abc import Mapping

from analysis.archive.refusal_words import is_a_refusal
from analysis.config.call_outcomes import NO_ANSWER, NOT_DIALLED, REACHED, REFUSED, TOOK
from analysis.errors import InputError
from analysis.files.spelling import MISSING_MARKS, fold_label, name_words

MESSAGE = r"(?:a )?(?:message|msg|voice ?mail|vm)"
NUMBER = r"(?:phone )?(?:number|no|num|line)"
OFFER = r"(?:the )?(?:offer|voucher)"
SPELLINGS = {
    NOT_DIALLED: r"not (?:yet )?(?:dial?led|called|tried|attempted)(?: yet)?|did ?n[o ]?t call"
    r"|skipped|not sent|unsent",
    NO_ANSWER: r"no ?(?:answer|ans|reply|response|contact)|unanswered|unavailable|unreachable"
    r"|not (?:reached|available|in|(?:at )?home)"
    r"|did ?n[o ]?t (?:answer|pick up)|rang out|ring no answer"
    rf"|(?:left )?{MESSAGE}(?: left| full)?|lv?m|answer(?:ing)? ?(?:machine|phone)"
    rf"|(?:line )?(?:busy|engaged)|(?:wrong|bad|invalid|dead|incorrect) {NUMBER}"
    rf"|(?:{NUMBER} )?(?:disconnected|unobtainable|(?:not in|out of) service)"
    r"|(?:hard |soft )?bounced?|undeliver(?:ed|able)"
    r"|no contesta|comunica|buz[oó]n(?: de voz)?|n[uú]mero (?:equivocado|err[oó]neo)",
    REACHED: r"sent|posted|delivered|(?:not )?(?:opened|clicked)|not (?:redeemed|used)|expired"
    r"|answered|spoke(?: (?:to|with) (?:the )?(?:customer|them|him|her))?|contacted"
    r"|call ?back(?: later| requested| tomorrow)?|(?:call|try) (?:again )?later|hung up"
    rf"|(?:not )?interested|declined(?: {OFFER})?|(?:refused|rejected) {OFFER}"
    rf"|{OFFER} (?:declined|refused|rejected)|contactad[oa]|volver a llamar|no (?:le )?interesa",
    TOOK: rf"(?:took|accepted) {OFFER}|{OFFER} (?:taken|accepted|used|redeemed)|redeemed",
}
"""From the least that can have happened to the most."""
CLAUSES = r"[,;/]|\s[-–—]\s"
BLANKS = {*MISSING_MARKS, "-"} - {"na", "n/a"}
"""To many teams, N/A is "no answer"."""


class Vocabulary:
    """The common words, and before them the team's own from `campaign.results`."""

    def __init__(self, own: Mapping[str, str]) -> None:
        self._own = {_key(words): meaning for words, meaning in own.items()}
        for words, meaning in own.items():
            if meaning != self._own[_key(words)] or _key(words) == REFUSED != meaning:
                cause = f'it gives "{words}" a second meaning'
                raise InputError("campaign.results", cause, "Take out that line.")

    def meaning(self, typed: str) -> str | None:
        """None if it is unclear. Of several clauses, the one in which most happened counts.

        >>> say = Vocabulary({"N/A": "no answer"}).meaning
        >>> say("Busy, call back"), say("reached - don't call"), say("n/a"), say("busy, angry")
        ('reached', 'do not call again', 'no answer', None)
        """
        if meaning := self._own.get(_key(typed)):
            return meaning
        if is_a_refusal(typed):
            return REFUSED
        if fold_label(typed) in BLANKS:
            return NOT_DIALLED
        found = {self._of_a_clause(each) for each in re.split(CLAUSES, typed) if each.strip()}
        return None if None in found else next((e for e in [*SPELLINGS][::-1] if e in found), None)

    def _of_a_clause(self, clause: str) -> str | None:
        words = _key(clause)
        common = (name for name, also in SPELLINGS.items() if re.fullmatch(f"{name}|{also}", words))
        return self._own.get(words) or next(common, None)


def _key(words: str) -> str:
    """A tick has no letters, and a spreadsheet's #N/A is not an agent's N/A."""
    label = fold_label(words)
    return label if label in BLANKS else name_words(words) or label
