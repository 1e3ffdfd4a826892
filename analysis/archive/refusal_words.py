"""Whether an agent's words, or a heading, say that a customer must not be called again.

Barring one customer too many is the safe mistake, so a doubtful clause counts.
"""

import re

from analysis.files.spelling import fold_label, name_words, named_like

NOT = r"not|\w+n t|(?:do|does|wo|ca)nt|never|no|stop|quit|refus\w+|objects?|nunca|dejen? de"
BETWEEN = (
    r"wants?|wish\w*|like|need|bother|to|be|us|we|ever|any|more|further|longer|receive|get"
    r"|marketing|sales|quieren?|desea|que|le|la|me|se|mas|volver|vuelvan?|a|ser"
)
CALL = (
    r"call?s?|calling|callbacks?|contact(?:ing)?|phon(?:e|ing)|ring(?:ing)?|hear from"
    r"|be (?:called|contacted|phoned|rung)|llam\w+|contactar\w*"
)
OUTRIGHT = (
    r"dnc|d n c|donotcall|opt(?:ed|s)? ?outs?|unsubscribe\w*|black ?list\w*|suppression|robinson"
    r"|withdr\w+ (?:\w+ )?consent|consent (?:\w+ )?withdrawn|never again|leave \w+ alone"
    r"|(?:remove\w*|take\w*) (?:\w+ )?(?:from|off) (?:\w+ ){0,2}(?:list|database)|be taken off"
    r"|deceased|passed away|fallecid[oa]|erasure|spam complaint|(?:marked|reported) (?:as )?spam"
    r"|(?:delete|lose|remove) \w+ (?:number|details)|(?:sue|complain) if (?:\w+ ){0,2}call\w*"
)
REFUSAL = re.compile(rf"\b(?:(?:{NOT})(?: (?:{BETWEEN})){{0,5}} (?:{CALL})|{OUTRIGHT})\b")
ONLY_A_REPORT = re.compile(
    r"\b(?:(?<!we )(?:did|could) ?n[o ]?t (?:ask to )?(?:call|ring|phone|contact|opt)"
    r"|not (?:on )?(?:the )?dnc|no contact made|no call ?backs? yet"
    r"|^no (?:call|contact)$|no ring|not ringing)\b"
)
ONLY_FOR_NOW = re.compile(
    r" (?:\w+ ){0,2}(?:before|after|until|between|during|today|this week|\w{3,6}days?|at work"
    r"|landline|antes|despues|hoy)\b"
)
FOR_GOOD = r"further notice|after today|again|at all|ever|any ?more|or at"
CLAUSES = r"[,;!\n]|\.\s|\s[-–—]\s|\bbut\b"
REFUSING_HEADINGS = r"^(?:remove|stop|refus\w+)$"
CONSENTING_HEADINGS = (
    r"(?:ok to|okay to|can|can we|may|may we) (?:call|contact)|contactable|consent"
)
NO = ("no", "n", "false", "falso", "0")
NO_TICK = (*NO, "", "-", "n/a", "na", "☐", "clear", "not asked", "none")
OWN_REASON = re.compile(rf"(?i)^[\w /-]+? is (?:{'|'.join(NO)}|blank|-?\d[\d,.]*)\b")
"""A reason that the list itself gives, such as "opted out is no", which states no wish."""


def is_a_refusal(text: str) -> bool:
    """
    >>> [is_a_refusal(e) for e in ("angry, DON'T call!", "did not call", "don't call before 9")]
    [True, False, False]
    """
    for clause in map(name_words, re.split(CLAUSES, text)):
        clause = ONLY_A_REPORT.sub("", clause)
        for found in REFUSAL.finditer(clause):
            if not ONLY_FOR_NOW.match(clause, found.end()) or named_like(clause, FOR_GOOD):
                return True
    return False


def marks_refusals(heading: str) -> bool:
    is_a_step = named_like(heading, "checked|offered|screened")  # of the agent's, not a wish
    return not is_a_step and (is_a_refusal(heading) or named_like(heading, REFUSING_HEADINGS))


def refusing_cells(heading: str, cells: set[str]) -> set[str]:
    """Those of a column's cells that refuse: in words, by a tick, or by a no to being called."""
    if marks_refusals(heading):
        return {each for each in cells if fold_label(each) not in NO_TICK}
    is_a_reason = named_like(heading, r"^reason \d$")
    words = {each: OWN_REASON.sub("", each) if is_a_reason else each for each in cells}
    found = {each for each in cells if re.search(r"[^\W\d]", each) and is_a_refusal(words[each])}
    if named_like(heading, CONSENTING_HEADINGS):
        found |= {each for each in cells if fold_label(each) in (*NO, "withdrawn", "refused")}
    return found
