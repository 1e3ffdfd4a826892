"""A part of the report: whether it applies to a study, and its facts, tables and charts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from analysis.report.formatter import Formatter
from analysis.report.markdown import Markdown
from analysis.results import Results

type Facts = dict[str, Any]
"""Each fact's name -> its text, and each flag's, which starts with `is.` -> a truth value."""


@dataclass(frozen=True)
class FactGroup:
    names: list[str]
    describe: Callable[[Formatter], Facts | None]

    def __call__(self, fmt: Formatter) -> dict[str, str | bool]:
        """Each of `names` is there, if only as an empty fact or a false flag."""
        found = dict.fromkeys(self.names) | (self.describe(fmt) or {})
        return {n: bool(each) if n.startswith("is.") else each or "" for n, each in found.items()}


@dataclass(frozen=True)
class Section[Subject]:
    """Its methods decorate functions of the subject, which run only where there is one."""

    subject: Callable[[Results], Subject | None]
    """What the section is about, or None if it does not apply to the study."""

    def facts(
        self, names: str = ""
    ) -> Callable[[Callable[[Formatter, Subject], Facts]], FactGroup]:
        """`names` lists those that a study may lack, with spaces between them."""
        return lambda describe: FactGroup(names.split(), self._where_it_applies(describe))

    def table(self, make: Callable[..., Markdown | None]) -> Callable[..., Markdown | None]:
        """The table as a cell calls it: with the results."""
        applied = self._where_it_applies(make)
        return wraps(make)(lambda results, **given: applied(Formatter(results), **given))

    def drawing[Label](self, draw: Callable[..., list[Label]]) -> Callable[..., list[Label]]:
        """For `@chart`. Where the section does not apply, the chart stays empty."""
        applied = self._where_it_applies(draw)
        return wraps(draw)(lambda fmt, *canvas: applied(fmt, *canvas) or [])

    def _where_it_applies[T](self, function: Callable[..., T]) -> Callable[..., T | None]:
        def applied(fmt: Formatter, *others: Any, **named: Any) -> T | None:
            subject = self.subject(fmt.results)
            return None if subject is None else function(fmt, subject, *others, **named)

        return applied


ALWAYS = Section(lambda results: results)


def is_mix(results: Results) -> bool:
    return len(results.effects) > 1


def of_one_action[Subject](subject: Callable[[Results], Subject | None]) -> Section[Subject]:
    """A section that a study of several actions does without."""
    return Section(lambda results: None if is_mix(results) else subject(results))
