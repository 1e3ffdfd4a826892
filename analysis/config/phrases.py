"""The phrases of tables, charts and reasons: the product's, with the analyst's laid over them."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from analysis.config.kinds import KINDS
from analysis.config.yaml_files import read_yaml
from analysis.errors import InputError, suggest
from analysis.files.shipped import ROOT

FILE = Path("sections", "phrases.yml")
PLACEHOLDER = re.compile(r"\{(\w+)\}")
LONGEST = 120


class Phrases:
    """
    >>> Phrases("lending", {})("tables.options.recall")
    'Defaulters caught'
    """

    def __init__(self, kind: str, own: Mapping[str, str], actions: Sequence[str] = ()) -> None:
        """`actions` are those that the study names. Several go by one word for them all."""
        self.kind, self.texts = kind, {**_shipped(), **own}
        self.words: dict[str, str] = {}
        words = self.under(f"kinds.{kind}.words")
        words = {"act": words["call"]} | words
        if actions and list(actions) != [KINDS[kind].action]:
            words |= self._words_for(actions)
        article = "an" if re.match("[aeiou]", words["call"].lstrip("“").lower()) else "a"
        words["a_call"] = f"{article} {words['call']}"
        self.words = words | {capital(name): capital(word) for name, word in words.items()}

    def of_action(self, name: str) -> Phrases:
        return Phrases(self.kind, self.texts, [name])

    def _words_for(self, actions: Sequence[str]) -> dict[str, str]:
        words = self.under("actions.several")
        if not actions[1:]:
            label = actions[0].replace("_", " ")
            other = {n: self(f"actions.other.{n}", name=label) for n in ("call", "calls")}
            words |= self.under(f"actions.known.{action_key(actions[0])}") or other
        self.words = words
        return words | self.under("actions.all")

    def __call__(self, key: str, /, **values: object) -> str:
        """The phrase with this dotted key, filled in with these values and the study's words."""
        known = self.words | values
        return PLACEHOLDER.sub(lambda name: str(known.get(name[1], name[0])), self.texts[key])

    def under(self, group: str) -> dict[str, str]:
        """The phrases of one group by the rest of their keys, with the words filled in."""
        keys = (key for key in self.texts if key.startswith(f"{group}."))
        return {key.removeprefix(f"{group}."): self(key) for key in keys}

    def assumption(self, key: str) -> str:
        """What the report calls a key of `economics`."""
        return self(f"kinds.{self.kind}.assumptions.{key}")


def own_phrases(home: Path, kind: str) -> dict[str, str]:
    """Those that the analyst has reworded, by their dotted keys. `home` is the study's folder."""
    if not (path := home / FILE).is_file():
        return {}
    shipped = _shipped()
    given = dict(_flattened(read_yaml(path) or {}, shipped))
    _require_known_keys(path, given, kind)
    own = {key: text for key, text in given.items() if text not in ("", shipped.get(key))}
    words = list(Phrases(kind, {}).words)
    for key, text in own.items():
        _require_fillable(
            path,
            key,
            text,
            [*PLACEHOLDER.findall(shipped[key]), *([] if ".words." in key else words)],
        )
    return own


def _require_known_keys(path: Path, given: dict[str, Any], kind: str) -> None:
    """A group's heading may stand with nothing under it."""
    shipped = _shipped()
    groups = {key[:n] for key in shipped for n, each in enumerate(key) if each == "."}
    for key, text in given.items():
        if key not in shipped and (text or key not in groups):
            ours = [e for e in shipped if e.startswith(f"kinds.{kind}.") or e[:6] != "kinds."]
            remedy = f"{suggest(key, ours)} A phrase with a comma needs quotes."
            raise InputError(path, f'there is no phrase "{key}"', remedy)


def _require_fillable(path: Path, key: str, text: Any, known: list[str]) -> None:
    if not isinstance(text, str) or len(text) > LONGEST:
        cause = f"{key} must be text of at most {LONGEST} characters"
        raise InputError(path, cause, "Put quotes round a phrase that starts with a brace.")
    rest = PLACEHOLDER.sub(lambda name: "" if name[1] in known else name[0], text)
    if stray := re.search(r"\{[^{}]*\}?|\}", rest):
        remedy = suggest(stray[0].strip("{} "), known) if known else "A word can have no braces."
        raise InputError(path, f"{key} has {stray[0]}, which cannot be filled in", remedy)


def action_key(name: str) -> str:
    """
    >>> action_key("E-mails"), action_key("SMS")
    ('email', 'sms')
    """
    return re.sub(r"[\W_]|(?<=[^m])s$", "", name.lower())


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


@cache
def _shipped() -> dict[str, str]:
    return dict(_flattened(read_yaml(ROOT / FILE)))


def _flattened(node: Any, leaves: Container[str] = (), key: str = "") -> Iterator[tuple[str, Any]]:
    if not isinstance(node, dict) or key in leaves:
        yield key, node
        return
    for name, each in node.items():
        yield from _flattened(each, leaves, f"{key}.{name}" if key else name)
