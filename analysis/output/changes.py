"""Two summaries -> the few lines that tell a reviewer what changed, in business words."""

import re
from collections.abc import Iterator
from typing import Any

from analysis.config.kinds import KINDS
from analysis.config.phrases import Phrases, capital
from analysis.report.escape import plain_markdown
from analysis.report.formats import count, percent, series

Flat = dict[str, Any]
"""A summary with its keys joined by dots."""
MOST_SETTINGS = 4
FILES = {
    "history": "the history",
    "current": "today's customers",
    "orders": "the orders",
    "customers": "the file of customers",
    "do_not_call": "the opt-outs",
    "call_results": "the team's results",
    "dialling": "the team's results",
    "do_not_call_again": "the refusals",
    "previous": "the period followed up",
}
CODE = {
    "inputs.code": "the product",
    "inputs.estimators.": "your estimators",
    "versions.": "library versions",
}
CAVEATS = {
    "kind": "- **These are different kinds of study,** so their figures do not compare.",
    "format": "- **The method changed,** so a figure can move though nothing else did. The "
    "changelog says how.",
}
VERDICTS = {
    "above": "above the promise",
    "below": "below the promise",
    "as_promised": "as promised",
    "cannot_tell": "too uncertain to judge",
}
POINT = "operating_points.recommended."


def causes(old: Flat, new: Flat) -> Iterator[str]:
    """Whether the data, the settings or the code changed."""

    def moved(start: str) -> list[str]:
        return [key for key in new | old if key.startswith(start) and old.get(key) != new.get(key)]

    changed = {re.sub(r"^inputs\.|(_\d+)?(_list)?$", "", key) for key in moved("inputs.")}
    files = list(dict.fromkeys(name for key, name in FILES.items() if key in changed))
    settings = [key for key in moved("settings.") if _is_set(key, old) or _is_set(key, new)]
    code = [name for key, name in CODE.items() if moved(key)]
    yield f"- **Data:** {f'changed ({series(files)})' if files else 'the same'}."
    yield f"- **Settings:** {'changed' if settings else 'the same'}."
    for key in settings[:MOST_SETTINGS]:
        yield f"  - {_name(key)}: {_setting(old.get(key))} → {_setting(new.get(key))}"
    if more := settings[MOST_SETTINGS:]:
        yield f"  - and {len(more)} more"
    yield f"- **Code:** {f'changed ({series(code)})' if code else 'the same'}."
    if caveat := next(filter(moved, CAVEATS), None):
        yield CAVEATS[caveat]


def _name(key: str) -> str:
    """Of a setting, without the name of its block."""
    parts = key.split(".")
    return plain_markdown(capital(", ".join(parts[2:] or parts[1:]).replace("_", " ")))


def _is_set(key: str, summary: Flat) -> bool:
    """A setting that a release adds, and that is off, is no change."""
    return summary.get(key) not in (None, False)


def findings(old: Flat, new: Flat) -> Iterator[str]:
    """The figures of page one that read differently."""
    named = (key.split(".")[1] for key in old | new if key.startswith("actions."))
    actions = list(dict.fromkeys(named))
    before, after = _said(old, actions), _said(new, actions)
    for name in after | before:
        if before.get(name) != after.get(name):
            both = [each[name] for each in (before, after) if name in each]
            yield f"- {name}: {' → '.join(both)}{'' if name in after else ', and now not given'}"
    if old.get("list.sha256") != new.get("list.sha256"):
        yield "- The list of customers changed."


def _said(summary: Flat, actions: list[str]) -> dict[str, str]:
    """`actions` are those of both summaries, so that a figure has one name in both."""
    kind = summary.get("kind")
    kind = kind if kind in KINDS else "retention"
    w = Phrases(kind, {}, actions).words
    nouns = {e: plain_markdown(Phrases(kind, {}, [e]).words["calls"]) for e in actions}
    sign = plain_markdown(str(summary.get("settings.economics.currency", "")))

    def money(amount: float) -> str:
        return f"{'-' * (amount < 0)}{sign}{' ' * sign[-1:].isalpha()}{abs(amount):,.0f}"

    def likely(key: str, say: Any) -> Any:
        return lambda value: (
            f"{say(value)} (likely {say(summary[f'{key}_low'])} to {say(summary[f'{key}_high'])})"
        )

    figures: dict[str, tuple[str, Any]] = {
        plain_markdown(w["Calls"]): (f"{POINT}contacts", count),
        w["Profit"]: (f"{POINT}profit", likely(f"{POINT}profit", money)),
        **{capital(noun): (f"actions.{name}.contacts", count) for name, noun in nouns.items()},
        f"Share of the list who would {w['leave']}": (f"{POINT}precision", percent),
        w["Rate"]: ("forecast_outcome_rate", "{:.1%}".format),
        f"Past {w['customers']}": ("customers", count),
        "Chosen model": ("chosen_model", plain_markdown),
        "Its AUC": (f"models.{summary.get('chosen_model')}.validation.auc", "{:.2f}".format),
        "Last period": ("follow_up.verdict", lambda verdict: VERDICTS.get(verdict, "")),
        "Last period's result": (
            "follow_up.realised_profit",
            likely("follow_up.realised_profit", money),
        ),
        "All lists": ("follow_up.total.verdict", lambda verdict: VERDICTS.get(verdict, "")),
        "The result of all lists": (
            "follow_up.total.realised_profit",
            likely("follow_up.total.realised_profit", money),
        ),
    }
    for name, key in _measured_rates(summary, nouns, KINDS[kind].action).items():
        figures[name] = key, likely(key, percent)
    return {
        name: say(summary[key])
        for name, (key, say) in figures.items()
        if summary.get(key) is not None
    }


def _measured_rates(summary: Flat, nouns: dict[str, str], usual: str) -> dict[str, str]:
    """The name and the key of each action's. That of the `usual` one alone stands at the top."""
    keys = {name: f"follow_up.save_rates.{name}.save_rate" for name in nouns}
    if not any(each.startswith("follow_up.save_rates.") for each in summary):
        keys = {usual: "follow_up.save_rate"}
    if list(nouns) in ([], [usual]):
        return {"Measured save rate": keys[usual]}
    return {f"Measured save rate of {nouns[n]}": key for n, key in keys.items() if n in nouns}


def _setting(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.10g}"
    return "not set" if value is None else plain_markdown(str(value)[:60])
