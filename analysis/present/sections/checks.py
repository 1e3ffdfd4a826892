"""What the figures assume, and all that was noticed in the data."""

from collections.abc import Iterator
from datetime import date

from analysis.customers.typed import ReadingNotes
from analysis.present import markup
from analysis.present.alerts import shift_name
from analysis.present.formats import Formatter, count, counted, percent, series
from analysis.present.page import Page, Passages
from analysis.present.sections.decision import stakes

MOST_NAMED = 8
FEW_LEAVERS = 200
ALWAYS_ASSUMED = (
    "The next period is like the one in the history.",
    "Every column is as it stood before the outcome’s window opened. No test can prove that; only "
    "the owner of the data can.",
)


def write(page: Page) -> Passages:
    say, results = page.say, page.results
    w, data, stated = say.words, results.data, results.settings.data
    heading = "The figures rest on a few stated assumptions"
    answer = (
        f"The history has {counted(data.customers, w.customer)}, of whom "
        f"{percent(data.outcome_rate)} {w.left}. Models were compared on {count(data.validation)} "
        f"of them, and the other {count(data.test)} had no say in the choice. The forecast rests "
        f"on "
        "them all, each scored by a model that never saw them."
    )
    if results.forecast.recommended.contacts:
        check = say.likely(results.forecast.on_test)
        answer += f" From those {count(data.test)} alone, it would be {check}."
    if stated.true_rate:
        answer += f" All are weighted to the true {w.rate} of {percent(stated.true_rate)}."
    if data.leavers < FEW_LEAVERS:
        answer += f" Few {w.left}, so trust the ranges more than the single figures."
    checks = [*_columns(say), *_drift(say), *_correction(say), *_list(say)]
    checks += _noticed(say, "the history", data.history, stated.history_date)
    checks += (
        _noticed(say, "today’s file", data.current, stated.current_date) if data.current else []
    )
    if data.training_limit:
        checks.append(
            f"Each model learnt from a random sample of at most {count(data.training_limit)} "
            f"{w.customers}. Calibration, the traits and these checks use random samples too. "
            "Everyone was scored, and counts in the profits."
        )
    return {
        "heading": heading,
        "answer": answer,
        "assumptions": markup.bullets([stakes(say), *w.limits, *ALWAYS_ASSUMED]),
        "luck": w.luck,
        "checks": markup.bullets(checks),
    }


def _columns(say: Formatter) -> Iterator[str]:
    notes = say.results.data.history
    for name, why in notes.suspects.items():
        yield f"**{say.quoted(name)} may give the outcome away:** {why}. The analyst allowed it."
    if too_good := say.results.data.too_good:
        names = series(list(map(say.quoted, too_good)), MOST_NAMED)
        yield f"**The models are all but perfect,** and lean on {names}. The analyst allowed that."
    elif say.results.data.columns and not notes.suspects:
        yield "No test found a column that gives the outcome away, alone or with others."
    if say.results.settings.data.scores:
        names = series(list(map(say.quoted, say.results.settings.data.scores)), MOST_NAMED)
        yield (
            f"Ready-made scores ({names}) are taken on trust. One that was built from these same "
            "outcomes looks better here than it will be."
        )
    if notes.excluded:
        yield (
            f"The models were kept from {counted(len(notes.excluded), 'column')}. The appendix "
            "says why."
        )


def _drift(say: Formatter) -> Iterator[str]:
    shifts = say.results.drift
    if say.results.list_facts is None:
        yield "There is no current file, so no list was drawn up and drift was not checked."
    elif shifts:
        moved = [
            f"{shift_name(say, s)} changes {percent(s.list_change)} of the list" for s in shifts
        ]
        yield f"Today’s file has moved from the history. The move in {series(moved, MOST_NAMED)}."
    else:
        yield "Neither the columns nor the model’s risks have moved between the history and today."


def _correction(say: Formatter) -> Iterator[str]:
    correction = say.results.correction
    if correction and correction.called:
        source = "measured" if correction.measured else "assumed, not measured,"
        yield (
            f"Our own calls may have changed the outcomes of the {count(correction.called)} called "
            f"last period. They are reweighted by the {source} save rate of "
            f"{percent(correction.save_rate)}, in training, calibration and the forecast."
        )


def _list(say: Formatter) -> Iterator[str]:
    facts = say.results.list_facts
    if facts and say.results.settings.campaign.do_not_call:
        yield (
            f"The do-not-{say.words.call} file bars {counted(facts.barred, say.words.customer)} "
            "from the list."
            + f" It also has {counted(facts.barred_unknown, 'id')} not in today’s file."
            * bool(facts.barred_unknown)
        )


def _noticed(say: Formatter, file: str, notes: ReadingNotes, stated: date | None) -> Iterator[str]:
    def named(counts: dict[str, int]) -> str:
        largest_first = sorted(counts, key=lambda name: (-counts[name], name))
        return series([f"{say.quoted(n)} ({count(counts[n])})" for n in largest_first], MOST_NAMED)

    if notes.no_outcome:
        yield f"In {file}, {counted(notes.no_outcome, 'row')} had no outcome and went unused."
    if notes.other_outcome:
        rows = counted(notes.other_outcome, "row")
        yield f"In {file}, {rows} had neither of the two outcomes and went unused."
    if notes.footer_rows:
        yield f"In {file}, {counted(notes.footer_rows, 'row')} of totals or notes went unused."
    if notes.copies:
        yield (
            f"In {file}, {counted(notes.copies, 'row')} repeated another. Copies stay on one "
            "side of every split."
        )
    if notes.blanks:
        yield f"In {file}, blanks were treated as information: {named(notes.blanks)}."
    if notes.filled_blanks:
        filled = named(notes.filled_blanks)
        yield f"In {file}, blank scores or amounts got the history’s median: {filled}."
    if notes.new_levels:
        yield f"In {file}, new values count as “other”: {named(notes.new_levels)}."
    if notes.coded:
        yield f"In {file}, far-out codes count as blank: {named(notes.coded)}."
    if notes.further_rows:
        yield (
            f"In {file}, {counted(notes.further_rows, 'row')} belong to someone who has another. "
            "A person stays on one side of every split."
            + " Each counts once, by their riskiest row."
            * say.results.settings.by_person
        )
    if notes.snapshot:
        # An inferred day is the date in some customer's row, so only a stated one is printed.
        day = stated.isoformat() if stated else "the day on which its records end"
        yield f"In {file}, dates became ages in days, counted from {day}."
